"""Rows among or below the data that are not data: comments, totals, footnotes and the like."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svmcore.data.cells import as_mask, matches
from svmcore.data.gaps import is_gap
from svmcore.data.reading.grid import Grid
from svmcore.data.reading.header import COMMENT, Top
from svmcore.errors import DataError

_TOTAL = (
    r"(?i)(?:(?:grand |sub-?)?totals?|sum|mean|average|summe|gesamt|totale|somme|итого|合計|合计)"
    r" ?:?"
)
_RULE = r"[-=_+:| ]{3,}"
# A summary is looked for this close to the end.
_LAST_ROWS = 5


def interruptions(grid: Grid, top: Top, every_row: bool) -> list[tuple[NDArray[np.bool_], str]]:
    """Which rows are of each kind, with the kind's name for a note.

    With `every_row`, a row of the table's width is data unless it stands at the end.
    """
    leads = grid.leads()
    position = np.arange(len(grid))
    numeric = np.append(top.numeric, False)[np.minimum(grid.indents, len(top.numeric))]
    wordy = ~is_gap(leads) & ~matches(leads, r"[-+.,\deE]+")
    if not wordy[top.start + top.header :].any() and not matches(leads, _RULE).any():
        return []
    lone = wordy & (grid.filled == 1) & (grid.indents == grid.indents.min()) & (top.width > 1)
    comments = matches(leads, COMMENT) & (grid.indents == 0)
    comments &= (lone & matches(leads, r"(?s).* .*")) | numeric | (grid.widths != top.width)

    # Beside empty cells, a word is a remark only if it cannot be that column's value.
    last_full = position[grid.filled > 1].max(initial=0)
    footnote = (position > last_full) & matches(leads, r"(?s).*(?:: | .* ).*")
    remarks = lone & ((grid.widths == 1) | (top.width > 2) & (numeric | footnote))

    totals = matches(leads, _TOTAL)
    if totals.any():
        at_end = position > last_full - _LAST_ROWS
        once = len(pc.unique(leads.filter(totals))) == totals.sum()
        totals &= numeric | (at_end & once & totals[last_full] & top.numeric.any())
        # A firm may be called Total, but then its row has other words too.
        for row in np.flatnonzero(totals & ~numeric).tolist():
            totals[row] = len({cell for cell in grid.row(row) if cell[:1].isalpha()}) == 1

    if every_row:
        in_doubt = grid.widths == top.width
        comments &= ~in_doubt | (lone & matches(leads, r"(?s).* .*"))
        remarks &= ~in_doubt | footnote
        # Among words, "Average" may as well be a grade between "Poor" and "Good".
        graded = matches(leads, "(?i)average") & ~numeric & (grid.filled == top.width)
        totals &= (position >= last_full) & ~graded

    repeats = np.zeros(len(grid), dtype=bool)
    if top.header and top.width > 1:
        names = grid.row(top.start)
        for row in np.flatnonzero(as_mask(pc.equal(leads, leads[top.start]))).tolist():
            repeats[row] = grid.row(row) == names
    rules = matches(leads, _RULE)
    for row in np.flatnonzero(rules).tolist():
        rules[row] = re.fullmatch(_RULE, "".join(grid.row(row))) is not None
    return [
        (comments, "of comment"),
        (repeats, "repeating the header"),
        (rules, "of dashes"),
        (totals, "of totals"),
        (remarks, "of text"),
    ]


def check_column_order(grid: Grid, top: Top) -> None:
    """Refuse joined files whose columns differ in order, and so would be under the wrong names."""
    if not top.header or not top.numeric.any():
        return
    names = grid.row(top.start)
    # Under names such as 0, 1, 2, a row of data may hold the same cells.
    words = pa.array([name for name in names if name[:1].isalpha()], pa.string())
    rows = np.flatnonzero(as_mask(pc.is_in(grid.leads(), words)))
    if not rows.size:
        return
    # A first column may hold the others' names all the way down, but a column of numbers does not.
    named = pc.is_in(grid.column(int(top.numeric.argmax()), rows), pa.array(names))
    for row in rows[as_mask(named)].tolist():
        if row >= top.first_data_row and (own := grid.row(row)) != names and set(own) == set(names):
            raise DataError(
                f"Line {grid.lines[row]} repeats the header with its columns in another order. "
                "Put the columns below it in the first header's order."
            )
