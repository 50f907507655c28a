"""Lines of text cut into cells at a separator."""

import _csv
import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from svmcore.data.grid import Block
from svmcore.data.numbers import NUMBER
from svmcore.errors import DataError

WHITE_SPACE = " "
SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", WHITE_SPACE: "Spaces", "|": "Bar"}

# The lines, and the cells of each, that are enough to recognise a separator.
_SAMPLE_LINES = 60
_SAMPLE_CHARACTERS = 60_000
_SAMPLE_CELLS = 8
_DECLARATION = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_NUMBER = re.compile(NUMBER)
# How believable a cell is that still holds another separator. Prose has spaces and some commas.
_BELIEF = {"\t": 0.2, ";": 0.3, "|": 0.4, ",": 0.6, " ": 0.85, "": 0.9}


def declared_separator(first_line: str) -> str | None:
    """The separator named by Excel's "sep=;" line, if this is one."""
    declaration = _DECLARATION.fullmatch(first_line)
    return declaration[1] if declaration else None


def guess_separator(lines: list[str]) -> str:
    """The separator that gives rows of one width, made of believable cells."""
    if declared := declared_separator(lines[0]):
        return declared
    written = [line for line in lines if line.strip()]
    written = [line for line in written if not line.startswith(("#", "% ", "@"))] or written
    count = _SAMPLE_CHARACTERS // max(map(len, written[:_SAMPLE_LINES]), default=1)
    sample = written[: min(max(count, 5), _SAMPLE_LINES)]
    # Ties go to the first: a comma for a single column, and a tab before any white space.
    return max(SEPARATORS, key=lambda separator: _score(sample, separator))


def _score(lines: list[str], separator: str) -> float:
    if not any(separator in line for line in lines):
        return 0.0
    try:
        rows = list(_reader(lines, separator))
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


def split_rows(blocks: Iterable[list[str]], separator: str) -> Iterator[Block]:
    """Cut blocks of lines into rows. A quoted cell may run over several lines."""
    if len(separator) != 1 or separator in '"\r\n' or not separator.isascii():
        raise DataError("The separator must be one character, such as a comma. Choose another.")
    blocks = iter(blocks)
    first_line = 1
    for lines in blocks:
        if any('"' in line for line in lines):
            yield _split_quoted(lines, blocks, separator, first_line)
        else:
            yield split_plain(lines, separator), np.arange(first_line, first_line + len(lines))
        first_line += len(lines)


def split_plain(lines: list[str], separator: str) -> pa.ListArray:
    """Cut lines that have no quotes."""
    text = pa.array(lines, pa.string())
    if separator == WHITE_SPACE:
        return pc.ascii_split_whitespace(pc.ascii_trim_whitespace(text))
    return pc.split_pattern(text, separator)


def _split_quoted(
    lines: list[str], later: Iterator[list[str]], separator: str, first_line: int
) -> Block:
    """Cut one block. If it ends inside a quoted cell, `lines` grows by the next."""

    def feed() -> Iterator[str]:
        yield from lines
        for block in later:
            lines.extend(block)
            yield from block
        yield ""  # an open quote swallows this line too, and so shows itself

    reader = _reader(feed(), separator)
    rows, starts, start = [], [], 0
    try:
        while start < len(lines):
            rows.append(next(reader))
            starts.append(start)
            if reader.line_num > start + 1:
                # A stray quote swallows whole rows, and seldom closes at the end of a cell.
                list(_reader(lines[start : reader.line_num], separator, strict=True))
            start = reader.line_num
    except csv.Error:
        raise DataError(
            f"A quotation mark on line {first_line + start} is never closed, or its cell is over "
            f"{csv.field_size_limit():,} characters long. Correct that line."
        ) from None
    return pa.array(rows, pa.list_(pa.string())), first_line + np.array(starts)


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> _csv.Reader:
    if separator == WHITE_SPACE:
        lines = (line.replace("\t", " ").strip() for line in lines)
    ended = (line + "\n" for line in lines)
    return csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=strict)
