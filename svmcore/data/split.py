"""Which rows must be held out together, or after which others, for a score to be fair."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.tseries.api import guess_datetime_format

from svmcore.data.classes import is_numeric
from svmcore.errors import DataError
from svmcore.wording import quoted

KINDS = ("rows", "group", "time")
# A column's date formats are taken from this many of its cells, since one may fit several.
_FORMAT_CELLS = 50


@dataclass(frozen=True)
class Split:
    """Rows at random, each group of `column` together, or the later rows by `column`."""

    kind: str = "rows"
    column: str | None = None

    def __post_init__(self) -> None:
        if self.kind not in KINDS or (self.column is None) != (self.kind == "rows"):
            raise DataError("Rows are held out at random, by a group column or by a time column.")


AT_RANDOM = Split()


def repeats(column: pd.Series) -> bool:
    return not column.dropna().is_unique


def group_numbers(column: pd.Series) -> NDArray[np.intp]:
    """From 0, and equal within a group. A row with a gap is a group by itself."""
    numbers, values = pd.factorize(column)
    gaps = numbers < 0
    numbers[gaps] = len(values) + np.arange(gaps.sum())
    return numbers


def time_order(column: pd.Series) -> NDArray[np.intp]:
    """Each row's place among the column's different times, from 0, or −1 at a gap.

    Numbers are taken as they are. Raises DataError unless text is dates with only one order.
    """
    if is_numeric(column):
        return pd.factorize(column, sort=True)[0]
    codes, texts = pd.factorize(column)
    readings = [pd.to_datetime(texts, format=f, errors="coerce", utc=True) for f in _formats(texts)]
    orders = {tuple(pd.factorize(times, sort=True)[0]) for times in readings if not times.hasnans}
    if not orders:
        unread = texts[min(readings, key=lambda times: times.isna().sum()).isna()][0]
        raise DataError(
            f"{quoted(column.name)} cannot order the rows, since {quoted(unread)} is neither a "
            "number nor a date like the others. Write its dates as 2024-12-31, or choose another."
        )
    if len(orders) > 1:
        raise DataError(
            f"The dates in {quoted(column.name)} fall in another order if the day comes first than "
            "if the month does, and nothing says which. Write them as 2024-12-31."
        )
    return np.array([*orders.pop(), -1])[codes]


def _formats(texts: pd.Index) -> set[str]:
    """Every way in which these might be dates. A year in front is followed by the month."""
    cells = texts[:: len(texts) // _FORMAT_CELLS + 1]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pandas warns where a cell allows only the other order
        guesses = {guess_datetime_format(c, dayfirst) for c in cells for dayfirst in (False, True)}
    # pandas guesses no format with a two-digit year, which is how spreadsheets often save dates.
    guesses |= {"%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%m-%y", "%d-%b-%y", "%b-%y"}
    return {
        guess
        for guess in guesses
        if guess and "y" in guess.lower() and not (guess[:2] == "%Y" and guess[3:5] == "%d")
    } | {"ISO8601"}
