"""Which mark parts the cells of delimited text."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import dropwhile, takewhile

from svmcore.data.numbers import NUMBER
from svmcore.data.reading.grid import WHITE_SPACE

SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", WHITE_SPACE: "Spaces", "|": "Bar"}

# The lines, and the cells of each, that are enough to recognise a separator.
_SAMPLE_LINES = 60
_SAMPLE_CHARACTERS = 60_000
_SAMPLE_CELLS = 8
# Excel's way to name the separator, on a line of its own.
_DECLARATION = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_NUMBER = re.compile(NUMBER)
_SPACED_NUMBERS = re.compile(r"(?<!\S)[-+]?[\d.,]+ +[-+]?[\d.,]+(?!\S)")
# How believable a cell is that still holds another separator, or the quotes around another cell.
# Nobody types a tab into a cell, so one outweighs the good cell beside it.
_BELIEF = {"\t": -1.0, '"': 0.2, ";": 0.3, "|": 0.4, ",": 0.6, " ": 0.85, "": 0.9}


def guess_separator(lines: list[str]) -> str:
    """The separator that gives rows of one width, made of believable cells."""
    if declared := _DECLARATION.fullmatch(lines[0]):
        return declared[1]
    written = [line for line in lines if line.strip()]
    # Only the opening comments: further down, "#1001" may as well be an order's number.
    written = list(dropwhile(lambda line: line.startswith(("#", "% ", "@")), written)) or written
    count = _SAMPLE_CHARACTERS // max(map(len, written[:_SAMPLE_LINES]), default=1)
    sample = written[: min(max(count, 5), _SAMPLE_LINES)]
    if _is_one_column(sample):
        return ";"
    candidates = [mark for mark in SEPARATORS if mark != WHITE_SPACE or not _is_tabbed(sample)]
    # Ties go to the first: a comma for a single column, and a tab before any white space.
    best = max(candidates, key=lambda separator: _score(sample, separator))
    # Every row may hold a list such as a;b. Then the names above show the real separator.
    marks = {best, "\t"} if best == WHITE_SPACE else {best}
    if above := list(takewhile(marks.isdisjoint, sample)):
        table = sample[len(above) - 1 :]
        for mark in candidates:
            if mark != WHITE_SPACE and _parts_names(table[0], mark) and _cuts_evenly(table, mark):
                return mark
    return best


def _parts_names(line: str, mark: str) -> bool:
    """Whether the line holds the mark, other than as a title does: "Paint, by size" or "2,5 mg"."""
    return re.search(rf"{re.escape(mark)}[^ \d]", line) is not None


def _cuts_evenly(lines: list[str], separator: str) -> bool:
    return len(lines) > 1 and len({len(row) for row in _rows(lines, separator)}) == 1


def _rows(lines: list[str], separator: str) -> list[list[str]]:
    try:
        return list(csv_rows(lines, separator, skip_spaces=True, strict=False))
    except csv.Error:
        return []


def _is_tabbed(lines: list[str]) -> bool:
    """Whether tabs part the cells, though spaces cut a title or "Shop 3" just as evenly."""
    tabbed = [line for line in lines if "\t" in line.strip()]
    if 2 * len(tabbed) <= len(lines) or all(map(_SPACED_NUMBERS.search, tabbed)):
        return False
    # A row of names with only tabs between them leaves any spaces above it to a title.
    top, below = tabbed[0].split(), set(" ".join(tabbed[1:]).split())
    names = not any(cell in below or _NUMBER.fullmatch(cell) for cell in top)
    named = names and " " not in tabbed[0] and _cuts_evenly(tabbed, "\t")
    return named or 2 * sum(bool(re.search(r"\S \S", line)) for line in tabbed) > len(lines)


def _is_one_column(lines: list[str]) -> bool:
    """Whether this is a single name above numbers such as 1,5."""
    named = len(lines) > 1 and re.fullmatch(r"[^\W\d]\w*", lines[0]) is not None
    numbers = named and all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in lines[1:])
    return numbers and any("," in line for line in lines)


def _score(lines: list[str], separator: str) -> float:
    if not any(separator in line for line in lines):
        return 0.0
    rows = _rows(lines, separator)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.0
    width, agreeing = widths.most_common(1)[0]
    if separator == WHITE_SPACE:
        if 2 * agreeing <= len(rows):
            return 0.0
        regularity = agreeing / len(rows)
    else:
        # Ragged rows count for something: these marks, unlike spaces, are seldom there by chance.
        regularity = (agreeing + widths.total()) / (2 * len(rows))
    cells = [cell.strip() for row in rows if len(row) == width for cell in row[:_SAMPLE_CELLS]]
    return regularity * sum(_belief(cell, separator) for cell in cells) / len(cells)


def _belief(cell: str, separator: str) -> float:
    if not cell or _NUMBER.fullmatch(cell):
        return 1.0
    cell = cell.replace(", ", " ", 1)  # as in "Ross, Ann", and unlike a row of "1, 2, 3"
    cell = re.sub(r'(?<=\d)"', "", cell)  # inches
    # A cell that holds the separator itself was quoted, which is how it should be.
    return next(belief for mark, belief in _BELIEF.items() if mark != separator and mark in cell)


def csv_rows(
    lines: Iterable[str], separator: str, skip_spaces: bool, strict: bool = True
) -> Iterator[list[str]]:
    # The csv module knows runs of spaces, but not tabs among them or spaces that end a line.
    if separator == WHITE_SPACE:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=skip_spaces, strict=strict)
