"""The cells of a file as text, before anything is known about headers or types."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svmcore.data import limits
from svmcore.data.table import Note
from svmcore.errors import DataError
from svmcore.wording import counted

# Some rows, as an Arrow list of strings each, and the line on which each starts.
Block = tuple[pa.ListArray, NDArray[np.int64]]

# White space, with its no-break and zero-width kinds, stray byte-order marks and DOS's end mark.
_PADDING = " \t\r\n\f\v\x1a\xa0\u2009\u200b\u202f\u3000\ufeff"
# Headers, titles and totals do not count against the limits, which are checked exactly later.
_SPARE_ROWS = 1000
# Excel can save a million empty rows below a table. Far more than that is no table.
_LINES_PER_ROW = 10
# Arrow finds a cell by a 32-bit offset, however far the limits are raised.
_MOST_TEXT = 2**31 - 1


@dataclass(frozen=True, eq=False)
class Grid:
    """Rows of any length, none of them empty, stored end to end. Arrays have one entry a row."""

    cells: pa.Array  # trimmed, and without each row's empty tail
    starts: NDArray[np.int64]  # where the row begins in `cells`
    extents: NDArray[np.int64]  # its length up to the last filled cell
    widths: NDArray[np.int64]  # its length as written
    filled: NDArray[np.int64]  # how many of its cells are not empty
    indents: NDArray[np.int64]  # the position of its first filled cell
    lines: NDArray[np.int64]
    notes: tuple[Note, ...]

    def __len__(self) -> int:
        return len(self.starts)

    def row(self, row: int) -> list[str]:
        """One row's cells."""
        return self.cells.slice(self.starts[row], self.extents[row]).to_pylist()

    def column(self, position: int, rows: NDArray[np.intp]) -> pa.Array:
        """One column's cells in these rows."""
        inside = position < self.extents[rows]
        # The very last cell is an empty one, which stands in for all that lie past a row's end.
        return self.cells.take(np.where(inside, self.starts[rows] + position, len(self.cells) - 1))

    def leads(self) -> pa.Array:
        """Each row's first filled cell."""
        return self.cells.take(self.starts + self.indents)


def build_grid(blocks: Iterable[Block]) -> Grid:
    """Gather blocks of rows, refusing a table as soon as it passes a limit."""
    # These two grow in place; joining Arrow arrays at the end would hold every cell twice.
    text, offsets = bytearray(), bytearray(np.int32(0).tobytes())
    shapes, blank, padded = [], [], []
    row_count = cell_count = 0
    for rows, lines in blocks:
        cells, shape, was_padded = _trimmed(rows)
        used = shape[0] > 0
        shapes.append(np.vstack([shape, lines])[:, used])
        blank.append(lines[~used])
        padded.append(lines[used & was_padded])
        row_count += int(used.sum())
        cell_count += len(cells)
        limits.check_size(
            row_count - _SPARE_ROWS, int(shape[0].max()), cell_count - limits.MAX_COLUMNS
        )
        check_lines(int(lines[-1]))
        if len(cells):
            ends = np.cumsum(pc.binary_length(cells).to_numpy(), dtype=np.int32)
            if len(text) + int(ends[-1]) > _MOST_TEXT:
                raise DataError("The table holds over 2 GB of text. Keep fewer rows or columns.")
            offsets += (ends + np.int32(len(text))).tobytes()
            text += memoryview(cells.buffers()[2])[: ends[-1]]
    if row_count == 0:
        raise DataError("The file is empty. Choose one with a row for each example.")

    offsets += np.int32(len(text)).tobytes()
    cells = pa.StringArray.from_buffers(cell_count + 1, pa.py_buffer(offsets), pa.py_buffer(text))
    extents, widths, filled, indents, lines = np.hstack(shapes)
    notes = []
    if (empty := np.concatenate(blank)).size:
        notes.append(Note.at(empty, f"Skipped {counted(len(empty), 'empty row')}"))
    if (spaced := np.concatenate(padded)).size:
        notes.append(
            Note.at(spaced, f"Removed spaces around cells in {counted(len(spaced), 'row')}")
        )
    starts = np.cumsum(extents) - extents
    return Grid(cells, starts, extents, widths, filled, indents, lines, tuple(notes))


def check_lines(count: int) -> None:
    """Refuse a file that goes on and on without rows."""
    if count > _LINES_PER_ROW * (limits.MAX_ROWS + _SPARE_ROWS):
        raise DataError(f"The file has over {count:,} lines, most of them empty. Delete those.")


def matches(cells: pa.Array, pattern: str) -> NDArray[np.bool_]:
    """Which cells match a regular expression from end to end. A null does not."""
    return as_mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def as_mask(flags: pa.Array) -> NDArray[np.bool_]:
    """Arrow's booleans as NumPy's, with False for null."""
    return (flags.fill_null(False) if flags.null_count else flags).to_numpy(zero_copy_only=False)


def _trimmed(rows: pa.ListArray) -> tuple[pa.Array, NDArray[np.int64], NDArray[np.bool_]]:
    """The cells to keep; each row's extent, width, filled count and indent; which were padded."""
    written = rows.flatten()
    cells = pc.utf8_trim(written, _PADDING)
    lengths = pc.binary_length(cells).to_numpy()
    bounds = rows.offsets.to_numpy().astype(np.int64)
    starts, widths = bounds[:-1], np.diff(bounds)

    places = np.append(np.flatnonzero(lengths), 0)
    before = np.searchsorted(places[:-1], bounds)
    filled = np.diff(before)
    extents = np.where(filled > 0, places[before[1:] - 1] - starts + 1, 0)
    indents = places[before[:-1]] - starts
    if (extents < widths).any():
        cells = cells.filter(np.arange(len(cells)) < np.repeat(starts + extents, widths))

    shortened = np.flatnonzero(lengths < pc.binary_length(written).to_numpy())
    padded = np.diff(np.searchsorted(shortened, bounds)) > 0
    return cells, np.vstack([extents, widths, filled, indents]), padded
