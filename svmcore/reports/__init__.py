"""Results as text, tables and files to take away."""
