"""Which rows of a grid are data, and what the columns are called."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from svmcore.data import limits
from svmcore.data.columns import NUMBER_GAPS
from svmcore.data.grid import Grid, as_mask, matches
from svmcore.data.header import COMMENT, Top, header_cells, read_top
from svmcore.data.table import Note, ReadOptions
from svmcore.errors import DataError
from svmcore.wording import counted, on_lines, quoted

_TOTAL = (
    r"(?i)(?:(?:grand |sub-?)?totals?|sum|mean|average|summe|gesamt|totale|somme|итого|合計|合计)"
    r" ?:?"
)
_RULE = r"[-=_+:| ]{3,}"
# A summary is looked for this close to the end.
_LAST_ROWS = 5
# With more overlong rows than this, the fault is not in a few lines but in how the file was cut.
_OVERLONG_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class Layout:
    """The table inside a grid."""

    names: list[str]  # as written, and "" where there is none
    rows: NDArray[np.intp]
    header: bool
    header_line: int
    notes: list[Note]


def find_layout(grid: Grid, options: ReadOptions) -> Layout:
    """Separate the data rows from titles, comments, totals and the like, noting each of those."""
    top = read_top(grid, options)
    names = _names(grid, top)
    position = np.arange(len(grid))
    data = np.ones(len(grid), dtype=bool)
    data[top.start] = not top.header
    notes = []
    if top.doubtful:
        what = "Took the first row as the header; if it is data, say that there is none"
        notes.append(Note.at(grid.lines[[top.start]], what))
    for skipped, kind in (
        (position < top.start, "above the table"),
        *_interruptions(grid, top),
        (position < top.first_data_row, "of units or further names"),
    ):
        if (rows := np.flatnonzero(skipped & data)).size:
            what = f"Skipped {counted(len(rows), 'row')} {kind}, starting"
            text = " ".join(grid.row(int(rows[0]))).strip()
            notes.append(Note.at(grid.lines[rows], f"{what} {quoted(text)}"))
            data[rows] = False
    if not data.any():
        raise DataError(
            "The file has a header but no rows of data. If its first row is data, say that it has "
            "no header."
        )

    width = max(len(names), min(top.width, int(grid.extents[data].max())))
    if (overlong := data & (grid.extents > width)).any():
        notes.append(_overlong_note(grid, overlong, width, int(data.sum())))
        data &= ~overlong
    if (short := data & (grid.widths < width)).any():
        what = f"Filled {counted(int(short.sum()), 'row')} of fewer than {width} cells with gaps"
        notes.append(Note.at(grid.lines[short], f"{what} at the end"))
    rows = np.flatnonzero(data)
    limits.check_size(len(rows), width, len(rows) * width)
    return Layout(
        names + [""] * (width - len(names)), rows, top.header, int(grid.lines[top.start]), notes
    )


def _names(grid: Grid, top: Top) -> list[str]:
    if not top.header:
        return []
    names = header_cells(grid, top.start, top.width)
    # R writes no name above its row names.
    body = np.arange(top.first_data_row, len(grid))
    one_short = grid.widths[top.start] == top.width - 1 and len(body) > 1
    if one_short and (grid.extents[body] == top.width).all():
        first = grid.column(0, body)
        if len(pc.unique(first)) == len(first) and not matches(first, r".*\d[.,]\d.*").any():
            names = ["", *names]
    return [" ".join(name.split()) if "\n" in name else name for name in names]


def _interruptions(grid: Grid, top: Top) -> list[tuple[NDArray[np.bool_], str]]:
    """Rows among or below the data that are not data, by kind."""
    leads = grid.leads()
    position = np.arange(len(grid))
    numeric = np.append(top.numeric, False)[np.minimum(grid.indents, len(top.numeric))]
    wordy = ~as_mask(pc.is_in(leads, NUMBER_GAPS)) & ~matches(leads, r"[-+.,\deE]+")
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
            totals[row] = sum(cell[:1].isalpha() for cell in grid.row(row)) == 1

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


def _overlong_note(grid: Grid, overlong: NDArray[np.bool_], width: int, rows: int) -> Note:
    """Nothing says which cell of an overlong row is the extra one, so it cannot be read."""
    count, lines = int(overlong.sum()), grid.lines[overlong]
    if count == rows or count > max(1, _OVERLONG_SHARE * rows):
        raise DataError(
            f"The table has {counted(width, 'column')}, but there are more cells on "
            f"{on_lines(lines)}. Check the separator, and put quotes around cells that contain it."
        )
    what = f"Skipped {counted(count, 'row')} with more than {counted(width, 'cell')}"
    return Note.at(lines, f"{what}; a cell that contains the separator needs quotes")
