"""Whether a training file's 1.234 is about one or about a thousand, by file and by column."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from svmcore.data import numbers
from svmcore.data.cells import Cells, matches, text_columns
from svmcore.data.schema.column_types import Number
from svmcore.data.schema.written import Written

# The cells, spread over the table, that are asked which decimal mark it uses.
_SAMPLE_CELLS = 10_000
_SAMPLE_COLUMNS = 100
# With fewer cells than this, all may end in 0 by chance.
_FEWEST_ROUND = 4


@dataclass(frozen=True)
class DecimalMark:
    """The file's decimal mark, and how far to trust it."""

    decimal: str
    shown: bool = False  # by cells that can be read in one way only
    chosen: bool = False  # by the user, so that no column may differ
    doubtful: bool = False  # it is not shown, and files with this separator use either

    def settles(self, cells: pa.Array) -> bool:
        """Whether these bare numbers can be taken as they stand, unlike 1.234 by itself."""
        return self.shown or not numbers.contains(cells, self.decimal)

    @property
    def plain(self) -> Number:
        """The type of a column that it settles."""
        return Number(self.decimal if self.shown or self.decimal == "," else None, "", self.chosen)


def file_mark(cells: Cells, chosen: str | None) -> DecimalMark:
    if chosen is not None:
        return DecimalMark(chosen, shown=True, chosen=True)
    if not (text := text_columns(cells.frame)):
        return DecimalMark(".")
    names = [text[at] for at in _spread(len(text), _SAMPLE_COLUMNS)]
    rows = _spread(len(cells.frame), _SAMPLE_CELLS // len(names))
    sample = pa.concat_arrays([Written.of(cells, name).take(rows).to_parse for name in names])
    if evident := numbers.evident_decimal(sample):
        return DecimalMark(evident, shown=True)
    # Spreadsheets write semicolons where the comma is the decimal mark.
    separator = cells.options.separator
    comma = separator == ";" and matches(sample, r"-?\d+,\d+").any()
    return DecimalMark("," if comma else ".", doubtful=separator in (";", "\t"))


def column_mark(cells: pa.Array, mark: DecimalMark) -> tuple[str, NDArray[np.bool_]]:
    """With the cells for which it is only a guess."""
    if evident := mark.decimal if mark.chosen else numbers.evident_decimal(cells):
        return evident, np.zeros(len(cells), dtype=bool)
    ambiguous = numbers.is_ambiguous(cells)
    if mark.shown or not ambiguous.any():
        return mark.decimal, ambiguous
    marked = cells.filter(ambiguous)
    written = "." if numbers.contains(marked, ".") else ","
    # Three decimals that all end in 0 would have been written as two: these are round amounts.
    all_round = len(marked) >= _FEWEST_ROUND and matches(marked, r"\D*\d+\.\d\d0\D*").all()
    if (mark.doubtful and all_round) or _are_thousands(marked, cells.filter(~ambiguous), written):
        return numbers.other_mark(written), ambiguous
    return mark.decimal, ambiguous


def _are_thousands(marked: pa.Array, others: pa.Array, written: str) -> bool:
    """Beside 300 and 926, 1.465 is over a thousand. Beside 2 and 3 it is not."""
    small = np.median(np.abs(numbers.written_numbers(marked, written, strict=False).values))
    whole = np.abs(numbers.written_numbers(others, written, strict=False).values)
    whole = whole[(whole > 0) & (whole < 1000)]
    # On a logarithmic scale, √1000 times the small reading is halfway to the large one.
    return len(whole) > 0 and bool(np.median(whole) >= max(100, np.sqrt(1000) * small))


def _spread(count: int, most: int) -> NDArray[np.intp]:
    """Up to `most` positions, at irregular steps so that no rhythm in the rows hides a value."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.RandomState(0).choice(count, most, replace=False))
