"""The app's plot, α table and derivation, for a model that was fitted in Python."""

from svmcore.notebook.views import Derivation, alpha_table, derivation, plot

__all__ = ["Derivation", "alpha_table", "derivation", "plot"]
