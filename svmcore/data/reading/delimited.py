"""Delimited text: CSV and its relatives."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, dropwhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from svmcore.data import limits
from svmcore.data.cells import Cells, Note, ReadOptions
from svmcore.data.numbers import NUMBER
from svmcore.data.reading.grid import WHITE_SPACE, Batch, Row, build_grid, in_batches
from svmcore.data.reading.layout import cut_table
from svmcore.errors import DataError

SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", WHITE_SPACE: "Spaces", "|": "Bar"}

# The lines, and the cells of each, that are enough to recognise a separator.
_SAMPLE_LINES = 60
_SAMPLE_CHARACTERS = 60_000
_SAMPLE_CELLS = 8
# Excel's way to name the separator, on a line of its own.
_DECLARATION = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_STRAY_QUOTES = "Kept quotation marks that do not enclose a whole cell"
_NUMBER = re.compile(NUMBER)
_SPACED_NUMBERS = re.compile(r"(?<!\S)[-+]?[\d.,]+ +[-+]?[\d.,]+(?!\S)")
# How believable a cell is that still holds another separator. Prose has spaces and some commas.
_BELIEF = {"\t": 0.2, ";": 0.3, "|": 0.4, ",": 0.6, " ": 0.85, "": 0.9}


def read_delimited(
    opening: list[str], later: Iterator[list[str]], options: ReadOptions, every_row: bool
) -> Cells:
    """The table in a first batch of lines and the later ones."""
    separator = options.separator or _guess_separator([line.rstrip("\n") for line in opening])
    if len(separator) != 1 or separator in '"\r\n' or not separator.isascii():
        raise DataError("The separator must be one character, such as a comma. Choose another.")
    # Spaces before a cell are the user's own, unless they hide the quotation mark that opens it.
    skip_spaces = separator == WHITE_SPACE or bool(
        re.search(f'(?m)(?:^|{re.escape(separator)}) +"', "".join(opening))
    )
    strays: list[int] = []
    grid = build_grid(_split(chain([opening], later), separator, skip_spaces, strays))
    cells, _ = cut_table(grid, replace(options, separator=separator, sheet=None), every_row)
    return cells.noting(Note.at(strays, _STRAY_QUOTES)) if strays else cells


def _guess_separator(lines: list[str]) -> str:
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
    return max(candidates, key=lambda separator: _score(sample, separator))


def _is_tabbed(lines: list[str]) -> bool:
    """Whether tabs part cells such as "Shop 3", whose spaces would cut just as evenly."""
    tabbed = [line for line in lines if "\t" in line.strip()]
    spaced = sum(bool(re.search(r"\S \S", line)) for line in tabbed)
    return 2 * spaced > len(lines) and not all(map(_SPACED_NUMBERS.search, tabbed))


def _is_one_column(lines: list[str]) -> bool:
    """Whether this is a single name above numbers such as 1,5."""
    named = len(lines) > 1 and re.fullmatch(r"[^\W\d]\w*", lines[0]) is not None
    numbers = named and all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in lines[1:])
    return numbers and any("," in line for line in lines)


def _score(lines: list[str], separator: str) -> float:
    if not any(separator in line for line in lines):
        return 0.0
    try:
        rows = list(_reader(lines, separator, skip_spaces=True, strict=False))
    except csv.Error:
        return 0.0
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
    # A cell that holds the separator itself was quoted, which is how it should be.
    return next(belief for mark, belief in _BELIEF.items() if mark != separator and mark in cell)


def _split(
    batches: Iterator[list[str]], separator: str, skip_spaces: bool, strays: list[int]
) -> Iterator[Batch]:
    """Cut lines into rows, adding to `strays` the lines whose quotes do not pair up."""
    number = 1  # the line on which the next row starts
    waiting, taken = deque[str](), list[str]()  # the lines not yet cut, and those of that row

    def feed() -> Iterator[str]:
        size = 0
        while size <= limits.LONGEST_LINE:
            if taken and not waiting:  # a quoted cell runs on into the next batch
                waiting.extend(next(batches, ()))
            if not waiting:
                return
            line = waiting.popleft()
            size = size + len(line) if taken else 0
            taken.append(line)
            yield line

    def quoted_rows() -> Iterator[Row]:
        nonlocal number
        while waiting:
            try:
                for row in _reader(feed(), separator, skip_spaces):
                    yield number, row
                    number += len(taken)
                    taken.clear()
            except csv.Error:
                # A stray quote swallowed these lines. The last of several may open a proper cell.
                if len(taken) > 1:
                    waiting.appendleft(taken.pop())
                for line in taken:
                    row = _split_leniently(line.rstrip("\n"), separator)
                    if any(cell.lstrip().startswith('"') for cell in row):
                        strays.append(number)
                    yield number, row
                    number += 1
                taken.clear()

    for lines in batches:
        if (rows := _split_at_once(lines, separator, skip_spaces)) is not None:
            yield number + np.arange(len(lines)), rows
            number += len(lines)
        else:
            waiting.extend(lines)
            yield from in_batches(quoted_rows())


def _split_at_once(lines: list[str], separator: str, skip_spaces: bool) -> pa.ListArray | None:
    """The quick way, unless a cell has a line break or a stray quote."""
    if '"' not in "".join(lines):  # Arrow is three times as quick as the csv module
        return split_plain(lines, separator)
    with suppress(csv.Error):
        if len(rows := list(_reader(lines, separator, skip_spaces))) == len(lines):
            return pa.array(rows, pa.list_(pa.string()))
    return None


def split_plain(lines: list[str], separator: str) -> pa.ListArray:
    """Cut lines that have no quotes."""
    text = pa.array(lines, pa.string())
    if separator == WHITE_SPACE:
        return pc.ascii_split_whitespace(pc.ascii_trim_whitespace(text))
    return pc.split_pattern(pc.ascii_rtrim(text, "\n"), separator)


def _split_leniently(line: str, separator: str) -> list[str]:
    """Cut one line, where quotes count only if they enclose a whole cell."""
    if separator == WHITE_SPACE:
        line, cell = line.strip(), r'(?:^|\s+)(?:"((?:[^"]|"")*+)"(?!\S)|(\S*))'
    else:
        mark = re.escape(separator)
        line, cell = separator + line, rf'{mark}(?: *"((?:[^"]|"")*+)" *(?={mark}|$)|([^{mark}]*))'
    return [bare or inner.replace('""', '"') for inner, bare in re.findall(cell, line)]


def _reader(
    lines: Iterable[str], separator: str, skip_spaces: bool, strict: bool = True
) -> Iterator[list[str]]:
    # The csv module knows runs of spaces, but not tabs among them or spaces that end a line.
    if separator == WHITE_SPACE:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=skip_spaces, strict=strict)
