"""The ways in which files say that a cell has no value."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svmcore.data.cells import as_mask, matches
from svmcore.data.numbers import contains

MARKERS = ("", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "?", r"\N")
# These are gaps among numbers only. Elsewhere "None", "-" or "Na" can be a category.
_AMONG_NUMBERS = ("None", "none", "na", "n.a.", "NAN", "Null", "missing", "-", "--", "–", "—", ".")
# A spreadsheet's errors in any language: #DIV/0!, #NAME?, #¡VALOR!, and "not available".
_ERROR = r"#[¡¿]?\p{Lu}[\p{Lu}/0._ ]*[!?]|#(?:N/[ABD]|NV|Н/Д|GETTING_DATA)|(?:Err|Fehler) ?:5\d\d"

_IN_TEXT = pa.array(MARKERS)
_IN_NUMBERS = pa.array(MARKERS + _AMONG_NUMBERS)


def is_gap(cells: pa.Array, among_numbers: bool = True) -> NDArray[np.bool_]:
    """Which of these trimmed cells mean "no value"."""
    marked = as_mask(pc.is_in(cells, _IN_NUMBERS if among_numbers else _IN_TEXT))
    # Compiling the pattern takes far longer than searching a short column for its signs.
    if contains(cells, "#") or contains(cells, ":5"):
        return marked | matches(cells, _ERROR)
    return marked


def without(cells: pa.Array, gaps: NDArray[np.bool_]) -> pa.Array:
    """The cells with a null in each of the gaps."""
    return pc.if_else(gaps, pa.scalar(None, cells.type), cells) if gaps.any() else cells
