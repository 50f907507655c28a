"""The Predict page's tabs."""
