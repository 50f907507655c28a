"""Controls, charts, tables and downloads that more than one page uses."""
