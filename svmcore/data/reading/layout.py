"""Which rows of a grid are data, and what the columns are called."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from svmcore.data import limits
from svmcore.data.cells import Cells, Note, ReadOptions, matches, unique_names
from svmcore.data.reading.grid import Grid
from svmcore.data.reading.header import Top, header_cells, read_top
from svmcore.data.reading.interruptions import check_column_order, interruptions
from svmcore.errors import DataError
from svmcore.wording import counted, on_lines, quoted

# With more overlong rows than this, the fault is not in a few lines but in how the file was cut.
_OVERLONG_SHARE = 0.1
# The rows offered as the header: this many from the top, and the first cells of each.
_FIRST_ROWS = 30
_FIRST_CELLS = 12


def cut_table(grid: Grid, options: ReadOptions, every_row: bool) -> tuple[Cells, list[int]]:
    """The data rows, without titles, comments, totals and the like, and their columns' positions.

    With `every_row`, a row that could be either is data.
    """
    top = read_top(grid, options, every_row)
    # Stored links always say whether there is a header, and must open as they were made.
    if every_row or options.header is None:
        check_column_order(grid, top)
    data, notes = _data_rows(grid, top, every_row)
    names = _names(grid, top)
    # Without names, only the model can tell whether an empty column at the edge is a feature.
    edges = every_row and not top.header
    width = top.width if edges else max(len(names), min(top.width, int(grid.extents[data].max())))
    if (overlong := data & (grid.extents > width)).any():
        notes.append(_overlong_note(grid, overlong, width, int(data.sum())))
    rows = np.flatnonzero(data & ~overlong)
    if (short := data & (grid.widths < width)).any():
        what = f"Filled {counted(int(short.sum()), 'row')} of fewer than {width} cells with gaps"
        notes.append(Note.at(grid.lines[short], f"{what} at the end"))
    limits.check_size(len(rows), width, len(rows) * width)

    line = int(grid.lines[top.start]) if top.header else None
    names += [""] * (width - len(names))
    positions, naming_notes = _columns(grid, rows, names, line, edges)
    places = list(positions.values())
    columns = dict(zip(positions, grid.columns(places, rows), strict=True))
    empty = _empty_lines(grid, top, np.flatnonzero(data), width, options.sheet is not None)
    cells = Cells(
        pd.DataFrame(columns, copy=False),
        grid.lines[rows],
        "text",
        replace(options, header=top.header),
        (*grid.notes(empty if every_row else empty[:0]), *notes, *naming_notes),
        has_header=top.header,
        header_line=line,
        first_rows=_first_rows(grid, int(rows[0])),
        empty_lines=tuple(empty.tolist()),
        overlong_rows={
            int(grid.lines[row]): _folded(grid, row, places, options.separator or " ")
            for row in np.flatnonzero(overlong).tolist()
        },
    )
    return cells, places


def _first_rows(grid: Grid, first_data_row: int) -> dict[int, tuple[str, ...]]:
    """Those at the very top, and those just above the data."""
    shown = range(min(len(grid), max(_FIRST_ROWS, first_data_row + 1)))
    return {
        int(grid.lines[row]): tuple(grid.row(row, _FIRST_CELLS))
        for row in (*shown[:_FIRST_ROWS], *shown[_FIRST_ROWS:][-_FIRST_ROWS:])
    }


def _folded(grid: Grid, row: int, places: list[int], separator: str) -> tuple[str, ...]:
    """An overlong row, with all that remains of it in the last column."""
    cells = grid.written_row(row).to_pylist()
    return (*(cells[at] for at in places[:-1]), separator.join(cells[places[-1] :]))


def _data_rows(grid: Grid, top: Top, every_row: bool) -> tuple[NDArray[np.bool_], list[Note]]:
    position = np.arange(len(grid))
    data = np.ones(len(grid), dtype=bool)
    data[top.start] = not top.header
    notes = []
    if top.doubtful:
        what = (
            "Took the first row as the header; if it is data, say that there is none"
            if top.header
            else "Took the first row as data; if it names the columns, choose it as the header"
        )
        notes.append(Note.at(grid.lines[[top.start]], what))
    for skipped, kind in (
        (position < top.start, "above the table"),
        *interruptions(grid, top, every_row),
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
    return data, notes


def _empty_lines(
    grid: Grid, top: Top, data: NDArray[np.intp], width: int, in_sheet: bool
) -> NDArray[np.int64]:
    """The lines of the data rows that have no filled cell."""
    lines, last = grid.empty_lines, grid.lines[data[-1]]
    # A blank line is spacing, unless it lies within a table that has one column to leave empty.
    within = (lines > grid.lines[top.start]) & (lines < last)
    is_row = (grid.empty_widths > 1) | ((width == 1) & (within | (grid.empty_widths == 1)))
    # Text with neither a header nor a title may start with a gap. A sheet may start anywhere.
    bare = top.first_data_row == 0 and not in_sheet
    lines = lines[is_row & (bare | (lines > grid.lines[max(top.start, top.first_data_row - 1)]))]
    # Empty rows above a total or a footnote only set it off, and Excel can save a million more.
    count = len(data) + len(lines)
    if data[-1] < len(grid) - 1 or count > min(limits.MAX_ROWS, limits.MAX_CELLS // width):
        return lines[lines < last]
    return lines


def _columns(
    grid: Grid, rows: NDArray[np.intp], names: list[str], header_line: int | None, edges: bool
) -> tuple[dict[str, int], list[Note]]:
    """Leave out columns with no name and no cells; without a header, only those at the edge."""
    if header_line is None:
        # In a row or two, an empty first cell is more likely a gap than a margin.
        margin = grid.indents[rows].min() if len(rows) > 2 and not edges else 0
        kept = list(range(margin, len(names)))
    else:
        kept = [
            at
            for at, name in enumerate(names)
            if name or not matches(grid.column(at, rows), "").all()
        ]
    notes = []
    if dropped := len(names) - len(kept):
        notes.append(Note(f"Left out {counted(dropped, 'column')} with no name and no cells."))
    positions = dict(zip(unique_names(names[at] for at in kept), kept, strict=True))
    for name, at in positions.items():
        if header_line is not None and name != (old := names[at]):
            what = f"Renamed a second {quoted(old)}." if old else "Named a column that had no name."
            notes.append(Note(what, header_line, name))
    return positions, notes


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
