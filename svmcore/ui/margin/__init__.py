"""The Margin page: the plot, the editor and the panels below them."""
