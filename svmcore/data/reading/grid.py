"""The cells of a text file or a sheet, before anything is known about its header."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pandas.api.extensions import ExtensionArray
from sklearn.utils import gen_batches

from svmcore.data import limits
from svmcore.data.cells import BATCH_CELLS, Note, in_groups, trimmed
from svmcore.errors import DataError
from svmcore.wording import counted

WHITE_SPACE = " "  # as a separator, any run of it
EMPTY_FILE = "The file is empty. Choose one with a row for each example."

Row = tuple[int, list[str]]  # the line on which it starts, and its cells
Batch = tuple[NDArray[np.int64], pa.ListArray]  # the same for several rows

# Arrow finds a cell by a 32-bit offset, however far the limits are raised.
_MOST_TEXT = 2**31 - 1


@dataclass(frozen=True, eq=False)
class Grid:
    """Rows of any length, none of them empty, stored end to end."""

    cells: pa.Array  # as written, without each row's empty tail, and then one last empty cell
    # These have one entry a row.
    starts: NDArray[np.int64]  # where the row begins in `cells`
    extents: NDArray[np.int64]  # its length up to the last filled cell
    widths: NDArray[np.int64]  # its length as written
    filled: NDArray[np.int64]  # how many of its cells are not empty
    indents: NDArray[np.int64]  # the position of its first filled cell
    lines: NDArray[np.int64]
    padded: NDArray[np.bool_]  # whether it has spaces around a cell
    # The rows that are left out for being empty.
    empty_lines: NDArray[np.int64]
    empty_widths: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.starts)

    def from_row(self, first: int) -> "Grid":
        """The grid without the rows above this one."""
        by_row = ("starts", "extents", "widths", "filled", "indents", "lines", "padded")
        return replace(self, **{name: getattr(self, name)[first:] for name in by_row})

    def written_row(self, row: int) -> pa.Array:
        """One row's cells as written."""
        return self.cells.slice(self.starts[row], self.extents[row])

    def row(self, row: int, most: int | None = None) -> list[str]:
        """One row's cells, trimmed."""
        return trimmed(self.written_row(row)[:most]).to_pylist()

    def columns(self, places: Sequence[int], rows: NDArray[np.intp]) -> Iterator[ExtensionArray]:
        """The cells of these columns in these rows, as written."""
        starts, extents = self.starts[rows], self.extents[rows]
        for group in in_groups(places, len(rows)):
            at = np.array(group)[:, None]
            wanted = np.where(at < extents, starts + at, len(self.cells) - 1)
            cells = pd.array(self.cells.take(wanted.ravel()), "str")
            yield from (cells[column] for column in gen_batches(len(cells), len(rows)))

    def column(self, place: int, rows: NDArray[np.intp]) -> pa.Array:
        """One column's cells in these rows, trimmed."""
        return trimmed(pa.array(next(self.columns([place], rows))))

    def leads(self) -> pa.Array:
        """Each row's first filled cell, trimmed."""
        return trimmed(self.cells.take(self.starts + self.indents))

    def notes(self, kept: NDArray[np.int64]) -> list[Note]:
        """What to say of the spaces, and of the empty rows but those on the lines in `kept`."""
        return [
            Note.at(lines, f"{what} {counted(len(lines), noun)}")
            for lines, what, noun in (
                (np.setdiff1d(self.empty_lines, kept), "Skipped", "empty row"),
                (self.lines[self.padded], "Removed spaces around cells in", "row"),
            )
            if len(lines)
        ]


def build_grid(batches: Iterable[Batch]) -> Grid:
    """Gather rows, refusing a table as soon as it passes a limit."""
    pieces, shapes = [], []
    row_count = cell_count = 0
    for lines, rows in batches:
        cells, shape = _measure(rows, lines)
        pieces.append(cells)
        shapes.append(shape)
        extents = shape["extents"]
        row_count, cell_count = row_count + int((extents > 0).sum()), cell_count + len(cells)
        limits.check_size(
            row_count - limits.SPARE_ROWS, int(extents.max()), cell_count - limits.MAX_COLUMNS
        )
    if row_count == 0:
        raise DataError(EMPTY_FILE)
    if sum(piece.nbytes for piece in pieces) > _MOST_TEXT:
        raise DataError("The table holds over 2 GB of text. Keep fewer rows or columns.")
    cells = pa.concat_arrays([*pieces, pa.array([""])])
    del pieces
    # Arrow would keep their memory for itself, on top of what the table is about to take.
    pa.default_memory_pool().release_unused()
    every = {name: np.concatenate([shape[name] for shape in shapes]) for name in shapes[0]}
    used = every["extents"] > 0
    kept = {name: values[used] for name, values in every.items()}
    return Grid(
        cells,
        starts=np.cumsum(kept["extents"]) - kept["extents"],
        empty_lines=every["lines"][~used],
        empty_widths=every["widths"][~used],
        **kept,
    )


def in_batches(rows: Iterable[Row]) -> Iterator[Batch]:
    """Rows in groups of about equal size."""
    lines, batch, size = [], [], 0
    for line, row in rows:
        lines.append(line)
        batch.append(row)
        if (size := size + len(row) + 1) >= BATCH_CELLS:
            yield np.array(lines), pa.array(batch, pa.list_(pa.string()))
            lines, batch, size = [], [], 0
    if batch:
        yield np.array(lines), pa.array(batch, pa.list_(pa.string()))


def _measure(
    rows: pa.ListArray, lines: NDArray[np.int64]
) -> tuple[pa.Array, dict[str, np.ndarray]]:
    """The cells to keep, and the fields of Grid that have an entry for each row."""
    cells = rows.flatten()
    lengths = pc.binary_length(trimmed(cells)).to_numpy()
    bounds = rows.offsets.to_numpy().astype(np.int64)
    starts, widths = bounds[:-1], np.diff(bounds)
    shortened = np.flatnonzero(lengths < pc.binary_length(cells).to_numpy())
    padded = np.diff(np.searchsorted(shortened, bounds)) > 0

    # Where the filled cells are, and how many of them come before each row.
    places = np.append(np.flatnonzero(lengths), 0)
    before = np.searchsorted(places[:-1], bounds)
    filled = np.diff(before)
    extents = np.where(filled > 0, places[before[1:] - 1] - starts + 1, 0)
    indents = places[before[:-1]] - starts
    if (extents < widths).any():
        cells = cells.filter(np.arange(len(cells)) < np.repeat(starts + extents, widths))
    shape = {"extents": extents, "widths": widths, "filled": filled, "indents": indents}
    return cells, shape | {"lines": lines, "padded": padded}
