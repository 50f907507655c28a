"""One column's cells as text, on their way to a type."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svmcore.data.cells import Cells, Note, as_mask, trimmed
from svmcore.data.classes import class_text, is_numeric
from svmcore.data.gaps import is_gap, without
from svmcore.wording import counted, quoted, quoted_list


@dataclass(frozen=True, eq=False)
class Written:
    name: str
    raw: pa.Array
    lines: NDArray[np.int64]
    # A workbook's real numbers among its text, which no decimal mark applies to; NaN elsewhere.
    stored: NDArray[np.float64] | None = None

    @classmethod
    def of(cls, cells: Cells, name: str) -> Self:
        column = cells.frame[name]
        raw = pa.array((class_text(column).fillna("") if is_numeric(column) else column).array)
        if isinstance(raw, pa.ChunkedArray):
            raw = raw.combine_chunks()
        return cls(name, raw, cells.lines, cells.stored_numbers.get(name))

    def take(self, rows: NDArray[np.intp]) -> Self:
        stored = None if self.stored is None else self.stored[rows]
        return type(self)(self.name, self.raw.take(rows), self.lines[rows], stored)

    @cached_property
    def text(self) -> pa.Array:
        """Without the spaces and single quotation marks around each cell."""
        text = trimmed(self.raw)
        if pc.any(pc.starts_with(text, "'")).as_py():
            return pc.replace_substring_regex(text, r"^'([^']*)'$", r"\1")
        return text

    @cached_property
    def tally(self) -> tuple[pa.Array, NDArray[np.int64]]:
        """The different texts, and how many cells hold each."""
        spellings, sizes = pc.value_counts(self.text).flatten()
        return spellings, sizes.to_numpy()

    @cached_property
    def to_parse(self) -> pa.Array:
        """The text, with a null in place of each gap and each stored number."""
        stored = False if self.stored is None else ~np.isnan(self.stored)
        return without(self.text, is_gap(self.text) | stored)

    def verbatim(self) -> pd.Series:
        """The text, with NaN for an empty cell."""
        return pd.Series(without(self.text, as_mask(pc.equal(self.text, ""))), dtype="str")

    def first(self, rows: NDArray[np.bool_]) -> str:
        """The text in the first of these rows."""
        return self.text[int(rows.argmax())].as_py()

    def spellings(self, rows: NDArray[np.bool_]) -> list[str]:
        """The different texts in these rows."""
        return pc.unique(self.text.filter(rows)).to_pylist()

    def note(self, rows: NDArray[np.bool_], what: str) -> Note:
        return Note.at(self.lines[rows], what, self.name)

    def gap_notes(self, gaps: NDArray[np.bool_]) -> list[Note]:
        return [gap_note(self.lines[gaps], self.name, self.spellings(gaps))] if gaps.any() else []

    def conversion_note(self, rows: NDArray[np.bool_], result: str, advice: str = "") -> Note:
        """`result` is what the first of these cells was read as."""
        others = int(rows.sum()) - 1
        likewise = f", and {counted(others, 'more cell')} likewise" if others else ""
        return self.note(rows, f"Read {quoted(self.first(rows))} as {result}{likewise}{advice}")


def gap_note(lines: NDArray[np.int64], name: str, spellings: Iterable[str] = ()) -> Note:
    what, marks = f"Found {counted(len(lines), 'gap')}", list(filter(None, spellings))
    return Note.at(lines, f"{what}, marked {quoted_list(marks)}" if marks else what, name)
