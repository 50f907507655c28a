"""Where a table starts below its titles, and whether its first row names the columns."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svmcore.data.columns import NUMBER_GAPS
from svmcore.data.grid import Grid, as_mask, matches

# The top of a file that is looked at. A wide table needs fewer rows to show its shape.
_SAMPLE_ROWS = 120
_FEWEST_SAMPLE_ROWS = 12
_SAMPLE_CELLS = 4000
# For telling names from values, anything of this shape is a value: 1,5 or $3 or 2024-01-31.
_VALUE = r"[-+−('$€£¥ ]*[.,]?[0-9０-９][-+0-9０-９.,:/'’ \xa0eET%)$€£]*|[0-9.,-]+ \S{1,5}"
# A cell that starts a comment; "#N/A" and its like do not.
COMMENT = r"(?s)(?:#(?:$|[^A-Z]|[A-Z][a-z])|// |% |@[A-Za-z]+ ).*|@(?i:data)"


@dataclass(frozen=True, eq=False)
class Top:
    """The first rows of a grid, understood."""

    start: int  # the row of the header, or the first data row if there is none
    header: bool
    first_data_row: int  # rows between the header and this hold units or the like
    width: int  # the usual length of a row
    numeric: NDArray[np.bool_]  # which columns hold values rather than words


def read_top(grid: Grid, header: bool | None) -> Top:
    """Find the start of the table. `header` is the user's word on the first row, if given."""
    sample = _Sample(grid)
    start = sample.clear_header()
    if start is None:
        start = next((row for row in sample.rows if not sample.is_title(row)), 0)
    if header is None:
        header = sample.is_header(start)
    first = start + header
    while header and first < len(sample.rows) - 1 and sample.is_subheading(first):
        first += 1
    return Top(start, header, first, sample.width, sample.numeric)


class _Sample:
    """The first rows as a rectangle, with each cell known as a value, a word or a gap."""

    def __init__(self, grid: Grid) -> None:
        fitting = int(np.searchsorted(grid.starts, _SAMPLE_CELLS))
        count = min(len(grid), _SAMPLE_ROWS, max(fitting, _FEWEST_SAMPLE_ROWS))
        self.grid, self.rows = grid, range(count)
        inside = np.arange(grid.extents[:count].max()) < grid.extents[:count, None]
        flat = grid.cells[: inside.sum()]
        self.cells = np.full(inside.shape, "", dtype=object)
        self.cells[inside] = flat.to_numpy(zero_copy_only=False)
        self.values, gaps = np.zeros_like(inside), ~inside
        self.values[inside] = matches(flat, _VALUE)
        gaps[inside] = as_mask(pc.is_in(flat, NUMBER_GAPS))
        self.words = ~self.values & ~gaps
        self.comments = matches(pa.array(self.cells[:, 0], pa.string()), COMMENT)
        if self.comments.all():
            self.comments[:] = False

        # A few full rows outweigh many "key, value" lines above them.
        widths = Counter(grid.widths[:count][~self.comments].tolist())
        self.width = max(widths, key=lambda w: (w > 1, widths[w] * min(w, 5)))
        body = ~self.comments & (grid.widths[:count] == self.width)
        if (valued := body & self.values.any(axis=1)).any():
            body = valued
        self.numeric = self.values[body].sum(axis=0) > self.words[body].sum(axis=0)
        self.usually_filled = float(np.percentile(grid.filled[:count][body], 75))

    def clear_header(self) -> int | None:
        """The best row of names that stands over the values, above the first full data row."""
        grid, best, best_score = self.grid, None, (0, False, False)
        for row in self.rows if self.numeric.any() else ():
            values, words = self._over_numbers(row)
            full = 4 * grid.filled[row] >= 3 * self.usually_filled
            if values > words and full and not self.comments[row]:
                break
            names = [name for name in uncommented(grid.row(row)) if name]
            width = grid.widths[row] - (self.cells[row, 0] == "#" and grid.widths[row] > self.width)
            if self.comments[row] and width != self.width:
                continue
            fits = len(names) <= self.width and 2 * len(names) > self.usually_filled
            if fits and words > values and not self._recurring(row):
                # Group names above a header repeat, and a title is often set off by an empty line.
                adjoins = row + 1 < len(grid) and grid.lines[row + 1] == grid.lines[row] + 1
                score = (len(set(names)), not self.comments[row], bool(adjoins))
                if score > best_score:
                    best, best_score = row, score
        return best

    def is_title(self, row: int) -> bool:
        """Whether a row above the table is prose rather than a header or data."""
        grid = self.grid
        if self.comments[row]:
            return bool(grid.widths[row] != self.width or grid.filled[row] < self.usually_filled)
        if 2 * grid.filled[row] > self.usually_filled:
            # Cut at its spaces, a sentence can be longer than a row.
            return bool(grid.filled[row] > self.width + 1 and self._is_followed_by_names(row))
        short = grid.widths[row] < self.width
        lead = grid.indents[row]
        margin = lead <= grid.indents[: len(self.rows)].min()
        return bool(self.words[row, lead] and (short or (margin and not self._recurring(row))))

    def is_header(self, row: int) -> bool:
        """Whether a row differs in kind from those below it."""
        if row == len(self.rows) - 1:
            return not self.values[row].any()
        values, words = self._over_numbers(row)
        recurring = self._recurring(row)
        if not self.numeric.any():
            return 2 * recurring < self.grid.filled[row] and recurring < 2
        if recurring:
            return words > values + recurring
        if words and words + self._novel(row) >= values:
            return True
        return self._is_numbered(row, named=bool(words or self._novel(row)))

    def is_subheading(self, row: int) -> bool:
        """Whether a row below the header holds units or more names, and no data."""
        values, words = self._over_numbers(row)
        most = words > 1 or 2 * words >= self.numeric.sum() > 0
        return bool(most and not values and not self._recurring(row))

    def _over_numbers(self, row: int) -> tuple[int, int]:
        """How many values, and how many words, a row has in the columns of values."""
        return int(self.values[row, self.numeric].sum()), int(self.words[row, self.numeric].sum())

    def _is_followed_by_names(self, row: int) -> bool:
        return not self.values[row].any() or not self.values[row + 1 : row + 2].any()

    def _below(self, row: int) -> NDArray[np.object_]:
        """The later rows, except repeats of this one, as where two files were joined."""
        later = self.cells[row + 1 :]
        repeats = (later == self.cells[row]).all(axis=1)
        return later if self.values[row].any() or not self.numeric.any() else later[~repeats]

    def _recurring(self, row: int) -> int:
        """How many of a row's words come again below, as categories do and names do not."""
        again = (self._below(row) == self.cells[row]).any(axis=0)
        return int((again & self.words[row] & ~self.numeric).sum())

    def _novel(self, row: int) -> int:
        """How many of a row's cells stand over a column of categories without being one."""
        below = self._below(row)
        return sum(
            2 * len(set(below[:, column])) <= len(below)
            and self.cells[row, column] not in below[:, column]
            for column in np.flatnonzero(~self.numeric & (self.words[row] | self.values[row]))
        )

    def _is_numbered(self, row: int, named: bool) -> bool:
        """Whether a row counts the columns (0, 1, 2) or, beside a name, rises like wavelengths."""
        cells = self.cells[row, self.values[row]].tolist()
        try:
            steps = np.diff([float(cell.replace(",", ".")) for cell in cells])
        except ValueError:
            return named  # dates
        if named:
            return len(steps) > 0 and bool((steps > 0).all() or (steps < 0).all())
        counting = cells == [str(position) for position in range(len(cells))]
        # Among whole numbers, a short 0, 1, 2 is as likely to be data.
        fractions = any("." in cell or "," in cell for cell in self.cells[row + 1])
        complete = not self.words[row].any()
        return counting and complete and len(cells) >= (3 if fractions else 5)


def uncommented(cells: list[str]) -> list[str]:
    """A header's cells without the "# " that NumPy and others put before them."""
    return [cells[0].removeprefix("# ").lstrip(), *cells[1:]]
