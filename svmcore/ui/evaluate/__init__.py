"""The Evaluate page's tabs and downloads."""
