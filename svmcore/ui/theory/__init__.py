"""The Theory page's tabs."""
