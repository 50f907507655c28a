"""A table as it was read, with how it was understood and what was changed on the way."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from svmcore.wording import on_lines, quoted

Format = Literal["text", "workbook", "libsvm", "frame"]


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means "guess", or in a result "does not apply"."""

    encoding: str | None = None
    separator: str | None = None  # " " stands for any run of white space
    decimal: str | None = None
    header: bool | None = None
    sheet: int | None = None  # counted from 0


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
class Table:
    """Every data row and every real column of a file.

    `frame` has numeric and str columns with unique names, and NaN in the gaps. `lines` holds each
    row's line in the file, counted from 1. `verbatim` keeps the file's own text for the number
    columns that lost something in conversion, such as a unit or an unreadable cell.
    """

    frame: pd.DataFrame
    notes: tuple[Note, ...]
    lines: NDArray[np.int64]
    options: ReadOptions
    format: Format
    sheets: tuple[str, ...] = ()
    verbatim: Mapping[str, pd.Series] = field(default_factory=dict)

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "Table":
        """Wrap a ready frame without copying its numbers. Its lines are its row numbers."""
        frame = frame.reset_index(drop=True)
        names = unique_names(frame.columns)
        if names != list(frame.columns):
            frame.columns = names
        for name, dtype in zip(names, frame.dtypes, strict=True):
            if dtype.kind not in "iuf":
                frame[name] = frame[name].infer_objects()
                if frame[name].dtype.kind not in "iuf":
                    frame[name] = frame[name].astype("str")
            elif not isinstance(dtype, np.dtype):
                frame[name] = frame[name].astype(np.float64)
        return cls(frame, (), np.arange(1, len(frame) + 1), ReadOptions(), "frame")

    def as_written(self) -> pd.DataFrame:
        """The frame to hand back to the user: `verbatim` columns keep their own text."""
        frame = self.frame.copy(deep=False)
        for name, text in self.verbatim.items():
            frame[name] = text
        return frame


def is_numeric(column: pd.Series) -> bool:
    """Whether a column holds numbers. Any other column holds categories."""
    return column.dtype.kind in "iuf"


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
