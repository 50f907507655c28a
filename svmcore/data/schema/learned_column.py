"""A training column once it has a type, with a note of each change to its cells."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svmcore.data.cells import Note, as_mask
from svmcore.data.gaps import without
from svmcore.data.schema.column_types import ColumnType
from svmcore.wording import counted, quoted_list


@dataclass(frozen=True, eq=False)
class LearnedColumn:
    type: ColumnType
    values: NDArray[np.float64] | NDArray[np.int64] | pd.Series
    notes: list[Note]
    verbatim: pd.Series | None = None  # the cells' own text, if `values` has lost some of it
    guessed: str | None = None  # a cell such as 19.125, if nothing showed what its point means


def verbatim(cells: pa.Array) -> pd.Series:
    return pd.Series(without(cells, as_mask(pc.equal(cells, ""))), dtype="str")


def gap_notes(
    gaps: NDArray[np.bool_], lines: NDArray[np.int64], name: str, cells: pa.Array | None = None
) -> list[Note]:
    if not gaps.any():
        return []
    marks = [] if cells is None else list(filter(None, pc.unique(cells.filter(gaps)).to_pylist()))
    what = f"Found {counted(int(gaps.sum()), 'gap')}"
    return [Note.at(lines[gaps], f"{what}, marked {quoted_list(marks)}" if marks else what, name)]


def conversion_note(
    chosen: NDArray[np.bool_], lines: NDArray[np.int64], name: str, example: str, advice: str = ""
) -> Note:
    """`example` tells how the first of the chosen cells was read."""
    others = int(chosen.sum()) - 1
    likewise = f", and {counted(others, 'more cell')} likewise" if others else ""
    return Note.at(lines[chosen], f"Read {example}{likewise}{advice}", name)
