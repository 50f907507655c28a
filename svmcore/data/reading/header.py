"""Where a table starts below its titles, and whether its first row names the columns."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from svmcore.data.cells import ReadOptions, matches, trimmed
from svmcore.data.gaps import is_gap
from svmcore.data.reading.grid import WHITE_SPACE, Grid
from svmcore.errors import DataError

# The top of a file that is looked at. A wide table needs fewer rows to show its shape.
_SAMPLE_ROWS = 120
_FEWEST_SAMPLE_ROWS = 12
_SAMPLE_CELLS = 4000
# For telling names from values, anything of this shape is a value: 1,5 or $3 or 2024-01-31.
_VALUE = r"[-+−('$€£¥ ]*[.,]?[0-9０-９][-+0-9０-９.,:/'’ \xa0eET%)$€£]*|[0-9.,-]+ \S{1,5}"
# If fewer full rows than this hold a value, the others are data too, and not names above it.
_LEAST_VALUED_SHARE = 0.2
_YEAR = re.compile(r"(19|20)[0-9][0-9]")
_PLAIN = re.compile(r"-?[0-9]{1,9}([.,][0-9]+)?")
# Columns hold bare numbers if this share of their cells do. Others may be "NA" or have an exponent.
_BARE_SHARE = 0.8
# Years that name columns are at most a census apart.
_LONGEST_YEAR_STEP = 10
# What stands below a name to describe it: a bracket, a sign, a common unit or a type.
_UNIT = re.compile(
    r"(?i)[(\[].*|.*[%‰°$€£¥/²³µμ].*|[kcmnd]?[mgls]|[km][vawjb]|[kmgh]?(?:pa|hz|wh|cal|mol|bar)"
    r"|mmhg|pp[mb]|[rb]pm|h|min|sec|(?:year|month|day|hour|unit|lb)s?|in|ft|deg|eur|usd|gbp|chf"
    r"|(?:int|float)\d*|integer|double|real|num(?:eric|ber)?|continuous"
)
# Below its names, a survey's export has the questions, and Qualtrics then has their keys.
_QUESTION = re.compile(r"(?s).* .*\?.*|(?:Open-Ended )?Response")
_QUESTION_KEY = '{"ImportId":'
# A cell that starts a comment; "#N/A" and its like do not.
COMMENT = r"(?s)(?:#(?:$|[^A-Z]|[A-Z][a-z])|// |% |@[A-Za-z]+ ).*|@(?i:data)"


@dataclass(frozen=True, eq=False)
class Top:
    """The first rows of a grid, understood."""

    start: int  # the row of the header, or the first data row if there is none
    header: bool
    doubtful: bool  # `header` was guessed, and could well be wrong
    first_data_row: int  # rows between the header and this hold units or the like
    width: int  # the usual length of a row
    numeric: NDArray[np.bool_]  # which columns hold values rather than words


def read_top(grid: Grid, options: ReadOptions, every_row: bool) -> Top:
    """Find the start of the table, taking the user's word on the header if it is given."""
    header = options.header
    above = 0
    if options.header_line is not None and header is not False:
        above, header = _row_on_line(grid, options.header_line), True
        sample, start = _Sample(grid.from_row(above)), 0
    else:
        sample = _Sample(grid)
        start = sample.start(spaced=options.separator == WHITE_SPACE)
    doubtful = False
    if header is None:
        header = bool(sample.is_header(start))
        doubtful = sample.could_be_data(start) if header else sample.could_be_names(start)
    first = start + header
    while header and first < len(sample.rows) - 1 and sample.is_subheading(first, every_row):
        first += 1
    return Top(above + start, header, doubtful, above + first, sample.width, sample.numeric)


def _row_on_line(grid: Grid, line: int) -> int:
    if line not in grid.lines:
        raise DataError(f"No row starts on line {line}. Choose another line as the header.")
    return int(np.searchsorted(grid.lines, line))


class _Sample:
    """The first rows as a rectangle, with each cell known as a value, a word or a gap."""

    def __init__(self, grid: Grid) -> None:
        fitting = int(np.searchsorted(grid.starts, grid.starts[0] + _SAMPLE_CELLS))
        count = min(len(grid), _SAMPLE_ROWS, max(fitting, _FEWEST_SAMPLE_ROWS))
        self.grid, self.rows = grid, range(count)
        inside = np.arange(grid.extents[:count].max()) < grid.extents[:count, None]
        flat = trimmed(grid.cells.slice(grid.starts[0], inside.sum()))
        self.cells = np.full(inside.shape, "", dtype=object)
        self.cells[inside] = flat.to_numpy(zero_copy_only=False)
        self.values, gaps = np.zeros_like(inside), ~inside
        self.values[inside] = matches(flat, _VALUE)
        gaps[inside] = is_gap(flat)
        self.words = ~self.values & ~gaps
        self.comments = matches(pa.array(self.cells[:, 0], pa.string()), COMMENT)
        if self.comments.all():
            self.comments[:] = False

        # A few full rows outweigh many "key, value" lines above them.
        widths = Counter(grid.widths[:count][~self.comments].tolist())
        self.width = max(widths, key=lambda w: (w > 1, widths[w] * min(w, 5)))
        body = ~self.comments & (grid.widths[:count] == self.width)
        if (valued := body & self.values.any(axis=1)).any():
            full = body & (grid.filled[:count] >= grid.filled[:count][valued].min())
            body = valued if valued.sum() >= _LEAST_VALUED_SHARE * full.sum() else body
        self.numeric = self.values[body].sum(axis=0) > self.words[body].sum(axis=0)
        self.usually_filled = float(np.percentile(grid.filled[:count][body], 75))

    def start(self, spaced: bool) -> int:
        """The table's first row, whether it holds names or data."""
        if (header := self._clear_header()) is not None:
            return header
        return next((row for row in self.rows if not self._is_title(row, spaced)), 0)

    def _clear_header(self) -> int | None:
        """The best row of names that stands over the values, above the first full data row."""
        grid, best, best_score = self.grid, None, (0, False, False)
        for row in self.rows if self.numeric.any() else ():
            values, words = self._over_numbers(row)
            full = 4 * grid.filled[row] >= 3 * self.usually_filled
            if values > words and full and not self.comments[row]:
                break
            cells = header_cells(grid, row, self.width)
            if self.comments[row] and (len(cells) != self.width or self.cells[row, 0][0] != "#"):
                continue
            names = [name for name in cells if name]
            fits = len(names) <= self.width and 2 * len(names) > self.usually_filled
            if fits and words > values and not self._recurring(row):
                # Group names above a header repeat, and a title is often set off by an empty line.
                adjoins = row + 1 < len(grid) and grid.lines[row + 1] == grid.lines[row] + 1
                score = (len(set(names)), not self.comments[row], bool(adjoins))
                tied = score == best_score
                if best is None or score > best_score or (tied and self._is_under_title(row, best)):
                    best, best_score = row, score
        return best

    def _is_under_title(self, row: int, title: int) -> bool:
        """Whether a full row of words holds the names, and an earlier one only a title.

        The other way round, it would hold units, or descriptions that are longer than names.
        """
        above, own = self.grid.row(title), self.grid.row(row)
        if self._holds_units(row) or len("".join(own)) >= len("".join(above)):
            return False
        return " " in above[0] or bool((self.words[row] & ~self.numeric).any())

    def _holds_units(self, row: int) -> bool:
        words = self.cells[row, self.words[row] & self.numeric]
        return 2 * sum(bool(_UNIT.fullmatch(word)) for word in words) >= max(len(words), 1)

    def _is_title(self, row: int, spaced: bool) -> bool:
        """Whether a row above the table is prose rather than a header or data."""
        grid = self.grid
        if self.comments[row]:
            full = grid.widths[row] == self.width and grid.filled[row] >= self.usually_filled
            return not full or not self.values[row].any()
        if 2 * grid.filled[row] > self.usually_filled:
            # Cut at its spaces, a sentence can be longer than a row.
            return bool(
                spaced
                and grid.filled[row] > self.width
                and self.words[row].sum() > self.values[row].sum()
            )
        short = grid.widths[row] < self.width
        lead = grid.indents[row]
        margin = lead <= grid.indents[: len(self.rows)].min()
        return bool(self.words[row, lead] and (short or (margin and not self._recurring(row))))

    def is_header(self, row: int) -> bool:
        """Whether a row differs in kind from those below it."""
        names = [cell for cell in self.grid.row(row) if cell]
        if not self.numeric.any() and len(set(names)) < len(names):
            return False  # yes, no, no
        if row == len(self.rows) - 1:
            return not self.values[row].any()
        values, words = self._over_numbers(row)
        recurring = self._recurring(row)
        if not self.numeric.any():
            return 2 * recurring < self.grid.filled[row] and recurring < 2
        if recurring:
            # A name may be one of its own values, as in "smoker" over smoker and non-smoker.
            return words > values and words + self._novel(row) > values + recurring
        if words and words + self._novel(row) >= values:
            return True
        # pandas and R leave the name of their row numbers empty.
        indexed, novel = not self.cells[row, 0], self._novel(row)
        if indexed and novel and not values:
            return True
        if (indexed or novel or words) and self._has_odd_values(row):
            return True
        return self._is_years(row) or self._is_numbered(row, named=words > 0)

    def could_be_data(self, row: int) -> bool:
        return bool(self.values[row].any() or not self._over_numbers(row)[1])

    def could_be_names(self, row: int) -> bool:
        return row < len(self.rows) - 1 and self._novel(row) > 0

    def is_subheading(self, row: int, every_row: bool) -> bool:
        """Whether a row below the header holds units or more names, and no data."""
        values, words = self._over_numbers(row)
        if not every_row and set(self.grid.row(row)) <= {"", "-"}:
            return True  # each number is said to have no unit
        # Training sets such rows aside by their label. Stored links count on finding them there.
        if every_row and self._is_of_survey(row):
            return True
        if values or not words or self._recurring(row):
            return False
        # One word could be a bad cell in a row of data, unless the rest of the row is empty.
        if words == 1 and any(
            cell[0] not in "([" for cell in self.cells[row, self.words[row] & ~self.numeric]
        ):
            return False
        # Names differ from each other, as "unknown, unknown" in a row of data does not.
        names = set(self.cells[row, self.words[row] & self.numeric])
        return self._holds_units(row) or (len(names) == words and not every_row)

    def _is_of_survey(self, row: int) -> bool:
        """Whether a row has questions where numbers belong, or is Qualtrics' second or third."""
        if any(cell.startswith(_QUESTION_KEY) for cell in self.cells[row : row + 2, 0]):
            return True
        asks = any(map(_QUESTION.fullmatch, self.cells[row, self.numeric]))
        return asks and not self._over_numbers(row)[0] and not self._recurring(row)

    def _over_numbers(self, row: int) -> tuple[int, int]:
        """How many values, and how many words, a row has in the columns of values."""
        return int(self.values[row, self.numeric].sum()), int(self.words[row, self.numeric].sum())

    def _below(self, row: int) -> NDArray[np.object_]:
        """The later rows. Below names, more rows of names are left out, as in joined files."""
        later = self.cells[row + 1 :]
        if self.values[row].any() or not self.numeric.any():
            return later
        values, words = (kind[row + 1 :, self.numeric] for kind in (self.values, self.words))
        return later[values.any(axis=1) | ~words.any(axis=1)]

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

    def _has_odd_values(self, row: int) -> bool:
        """Whether a row's values are unlike those below: 0, 1, 2, or "400 nm" over bare numbers."""
        own, *below = self.cells[row:, self.values[row]].tolist()
        if len(own) < 2 or own in below:
            return False
        if own == [str(number) for number in range(len(own))]:
            return True
        bare = [bool(_PLAIN.fullmatch(cell)) for cell in np.ravel(below) if cell]
        return sum(bare) > _BARE_SHARE * len(bare) and not any(map(_PLAIN.fullmatch, own))

    def _is_years(self, row: int) -> bool:
        """Whether a row's values are all years, above columns that hold none."""
        own, *below = self.cells[row:, self.values[row]]
        if not len(own) or not all(map(_YEAR.fullmatch, own)):
            return False
        steps = np.abs(self._steps(row))
        close = len(steps) > 0 and ((steps > 0) & (steps <= _LONGEST_YEAR_STEP)).all()
        return (close or self._novel(row) > 0) and not any(map(_YEAR.fullmatch, np.ravel(below)))

    def _is_numbered(self, row: int, named: bool) -> bool:
        """Whether a row's values are column numbers, or years or wavelengths beside a name."""
        steps, below = self._steps(row), self._steps(row + 1)
        if len(steps) == 0 or not ((steps > 0).all() or (steps < 0).all()):
            return False
        if named:
            return True
        if not _is_even(steps) or _is_even(below):
            return False
        if self.words[row].any():
            years = all(_YEAR.fullmatch(cell) for cell in self.cells[row, self.values[row]])
            return years or self._novel(row) > 0
        cells = self.grid.row(row)
        # Among whole numbers, a short 0, 1, 2 is as likely to be data.
        fewest = 5 if (below == np.floor(below)).all() else 3
        return len(cells) >= fewest and cells == [str(number) for number in range(len(cells))]

    def _steps(self, row: int) -> NDArray[np.float64]:
        """The differences between a row's neighbouring plain numbers."""
        cells = self.cells[row, self.values[row]]
        return np.diff([float(c.replace(",", ".")) for c in cells if _PLAIN.fullmatch(c)])


def _is_even(steps: NDArray[np.float64]) -> bool:
    return len(steps) > 1 and bool(np.allclose(steps, steps[0]))


def header_cells(grid: Grid, row: int, width: int) -> list[str]:
    """A row's cells without the "# " that NumPy and others put before a header."""
    first, *rest = grid.row(row)
    if first == "#" and len(rest) == width:
        return rest
    return [first.removeprefix("# ").lstrip(), *rest]
