"""How good a model is on rows that it has not seen, and why it answers as it does."""
