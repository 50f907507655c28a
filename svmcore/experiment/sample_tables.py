"""The app's own data as DataFrames, for scripts and notebooks."""

import pandas as pd

from svmcore.experiment.sources import Example, Generated


def example_table(name: str) -> pd.DataFrame:
    """One of iris, wine, breast_cancer and digits, with its classes in the last column."""
    return Example(name).table.frame.copy()


def generated_table(shape: str, size: int, spread: float, gap: float, seed: int) -> pd.DataFrame:
    """The points that the sidebar generates from these numbers, with their class."""
    return Generated(shape, size, spread, gap, seed).table.frame.copy()
