"""A file's cells as they were written, before any column has a type."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svmcore.data import limits
from svmcore.errors import DataError
from svmcore.wording import on_lines, quoted

Format = Literal["text", "workbook", "libsvm", "arff", "parquet", "matlab", "frame"]
T = TypeVar("T")

# Enough cells for Arrow to work in bulk, and too few to matter as Python objects.
BATCH_CELLS = 50_000
# The likeliest cause, where a table of one column is refused.
ONE_COLUMN = (
    "The file was read as one column. If it has more, set its separator, or split it with a "
    "spreadsheet's Text to Columns."
)

# White space, with its no-break and zero-width kinds, stray byte-order marks and DOS's end mark.
_PADDING = " \t\r\n\f\v\x1a\xa0\u2009\u200b\u202f\u3000\ufeff"


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means "guess", or in a result "does not apply"."""

    encoding: str | None = None
    separator: str | None = None  # " " stands for any run of white space
    decimal: str | None = None
    header: bool | None = None  # whether the table's first row names the columns
    sheet: int | None = None  # counted from 0
    header_line: int | None = None  # counted from 1; ignored if `header` is False
    # The columns whose type the user corrected: a position from 0, and a key of schema.KINDS.
    types: tuple[tuple[int, str], ...] = ()


@dataclass(frozen=True)
class Note:
    """Something skipped or converted, in plain text. For a group, `line` is the first place."""

    message: str
    line: int | None = None
    column: str | None = None

    @classmethod
    def at(
        cls, lines: NDArray[np.int64] | list[int], what: str, column: str | None = None
    ) -> "Note":
        """One note for the same thing on several lines."""
        return cls(f"{what} ({on_lines(lines)}).", int(lines[0]), column)

    def __str__(self) -> str:
        return self.message if self.column is None else f"{quoted(self.column)}: {self.message}"


@dataclass(frozen=True, eq=False)
class Cells:
    """The data rows of a file, under unique column names.

    A column of `frame` is text exactly as written, with "" for an empty cell. It is numbers, with
    NaN for an empty cell, only where the format itself stores numbers.
    """

    frame: pd.DataFrame
    lines: NDArray[np.int64]  # each row's line in the file, counted from 1
    format: Format
    options: ReadOptions = field(default_factory=ReadOptions)  # as understood
    notes: tuple[Note, ...] = ()
    has_header: bool = True  # the names are the file's or its format's, not "column 1" and so on
    header_line: int | None = None  # where it was found, in a text file or sheet
    sheets: tuple[str, ...] = ()
    label: str | None = None  # the column that the format declares to be the label
    nominal: tuple[str, ...] = ()  # the columns that the format declares to be categories
    # For a workbook's column that mixes numbers with text: each real number, and NaN at the other
    # cells. No decimal mark applies to these; `frame` shows them with a point.
    stored_numbers: Mapping[str, NDArray[np.float64]] = field(default_factory=dict)
    # The first rows of a text file or sheet by line, titles included, to choose a header among.
    first_rows: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    # Two kinds of data row have nothing to learn from, and are not in `frame`: see `every_row`.
    empty_lines: tuple[int, ...] = ()
    overlong_rows: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # by line

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "Cells":
        """Wrap a ready frame without copying its numbers. Its lines are its row numbers."""
        frame = frame.reset_index(drop=True).set_axis(unique_names(frame.columns), axis=1)
        for name, dtype in frame.dtypes.items():
            if dtype.kind not in "iuf" or not isinstance(dtype, np.dtype):
                column = frame[name].infer_objects()
                if column.dtype.kind not in "iuf":
                    column = _as_text(column)
                elif not isinstance(column.dtype, np.dtype):
                    column = column.astype(np.float64)
                frame[name] = column
        return cls(frame, np.arange(1, len(frame) + 1), "frame")

    def noting(self, *notes: Note) -> "Cells":
        """With these notes before the others."""
        return replace(self, notes=(*notes, *self.notes))

    def every_row(self) -> "Cells":
        """These cells with the empty and the overlong rows back in their places.

        An overlong row's last column holds all that remained of it. Its cells may be under the
        wrong names, so it must not be read as data.
        """
        if not self.empty_lines and not self.overlong_rows:
            return self
        lines = np.union1d(self.lines, [*self.empty_lines, *self.overlong_rows])
        limits.check_size(len(lines), cells=len(lines) * (self.frame.shape[1] - 1))
        text = text_columns(self.frame)
        frame = self.frame.set_axis(self.lines).reindex(lines).fillna(dict.fromkeys(text, ""))
        if self.overlong_rows:
            frame.loc[list(self.overlong_rows), text] = list(self.overlong_rows.values())
        stored = {
            name: pd.Series(numbers, self.lines).reindex(lines).to_numpy()
            for name, numbers in self.stored_numbers.items()
        }
        return replace(self, frame=frame.reset_index(drop=True), lines=lines, stored_numbers=stored)


def _as_text(column: pd.Series) -> pd.Series:
    try:
        return column.astype("str").fillna("")
    except UnicodeError:
        raise DataError(f"{quoted(column.name)} holds binary data. Drop that column.") from None


def text_columns(frame: pd.DataFrame) -> list[str]:
    """The names of the columns that do not hold numbers."""
    return frame.columns[[dtype.kind not in "iuf" for dtype in frame.dtypes]].tolist()


def in_groups(columns: Sequence[T], rows: int) -> Iterator[Sequence[T]]:
    """A call to Arrow for each short column of a wide table would cost more than its work."""
    size = max(1, BATCH_CELLS // max(rows, 1))
    return (columns[start : start + size] for start in range(0, len(columns), size))


def unnamed(position: int) -> str:
    """The name of a column that has none."""
    return f"column {position + 1}"


def unique_names(names: Iterable[object]) -> list[str]:
    """Names as text, with blanks filled in and repeats numbered: a, a (2), column 3."""
    wanted = [str(name) or unnamed(position) for position, name in enumerate(names)]
    taken = set(wanted)
    copies: dict[str, int] = {}
    result = []
    for name in wanted:
        unique = name
        if name in copies:
            while unique in taken:
                copies[name] += 1
                unique = f"{name} ({copies[name]})"
            taken.add(unique)
        copies.setdefault(name, 1)
        result.append(unique)
    return result


def trimmed(cells: pa.Array) -> pa.Array:
    """Cells without the white space around them."""
    return pc.utf8_trim(cells, _PADDING)


def matches(cells: pa.Array, pattern: str) -> NDArray[np.bool_]:
    """Which cells match a regular expression from end to end. A null does not."""
    return as_mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def as_mask(flags: pa.Array) -> NDArray[np.bool_]:
    """Arrow's booleans as NumPy's, with False for null."""
    return (flags.fill_null(False) if flags.null_count else flags).to_numpy(zero_copy_only=False)
