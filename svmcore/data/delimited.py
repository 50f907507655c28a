"""Lines of text cut into cells at a separator."""

import _csv
import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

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
    if _is_one_column(sample):
        return ";"
    # Ties go to the first: a comma for a single column, and a tab before any white space.
    return max(SEPARATORS, key=lambda separator: _score(sample, separator))


def _is_one_column(lines: list[str]) -> bool:
    """Whether this is a single name above numbers such as 1,5."""
    named = len(lines) > 1 and re.fullmatch(r"[^\W\d]\w*", lines[0]) is not None
    numbers = named and all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in lines[1:])
    return numbers and any("," in line for line in lines)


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


def split_rows(blocks: Iterable[list[str]], separator: str, strays: list[int]) -> Iterator[Block]:
    """Cut blocks of lines into rows, adding to `strays` the lines whose quotes do not pair up."""
    if len(separator) != 1 or separator in '"\r\n' or not separator.isascii():
        raise DataError("The separator must be one character, such as a comma. Choose another.")
    first_line = 1
    unfinished: list[str] = []  # the start of a row whose quoted cell runs on into the next block
    for block in chain(blocks, [[]]):
        lines = unfinished + block
        if any('"' in line for line in lines):
            rows, starts, odd, done = _split_quoted(
                lines, separator, len(unfinished) if block else len(lines)
            )
            strays += [first_line + start for start in odd]
        else:
            rows, starts, done = split_plain(lines, separator), list(range(len(lines))), len(lines)
        if starts:
            yield rows, first_line + np.array(starts)
        first_line, unfinished = first_line + done, lines[done:]


def split_plain(lines: list[str], separator: str) -> pa.ListArray:
    """Cut lines that have no quotes."""
    text = pa.array(lines, pa.string())
    if separator == WHITE_SPACE:
        return pc.ascii_split_whitespace(pc.ascii_trim_whitespace(text))
    return pc.split_pattern(text, separator)


def _split_quoted(
    lines: list[str], separator: str, overdue: int
) -> tuple[pa.ListArray, list[int], list[int], int]:
    """The rows, where each starts, which of those have stray quotes, and how many lines are done.

    A row still open at the end is left for the next block, unless it starts before `overdue`.
    """
    rows, starts, strays, done = [], [], [], 0
    while done < len(lines):
        offset = done
        reader = _reader(map(lines.__getitem__, range(done, len(lines))), separator, strict=True)
        try:
            for row in reader:
                rows.append(row)
                starts.append(done)
                done = offset + reader.line_num
        except csv.Error:
            reached = offset + reader.line_num
            if reached == len(lines) and done >= overdue:
                break
            # A stray quote swallowed these lines. The one where it ended may open a proper cell.
            for line in lines[done : max(done + 1, reached - 1)]:
                rows.append(_split_leniently(line, separator))
                starts.append(done)
                if any(cell.lstrip().startswith('"') for cell in rows[-1]):
                    strays.append(done)
                done += 1
    return pa.array(rows, pa.list_(pa.string())), starts, strays, done


def _split_leniently(line: str, separator: str) -> list[str]:
    """Cut one line, where quotes count only if they enclose a whole cell."""
    if separator == WHITE_SPACE:
        line, cell = line.strip(), r'(?:^|\s+)(?:"((?:[^"]|"")*+)"(?!\S)|(\S*))'
    else:
        mark = re.escape(separator)
        line, cell = separator + line, rf'{mark}(?: *"((?:[^"]|"")*+)" *(?={mark}|$)|([^{mark}]*))'
    return [bare or inner.replace('""', '"') for inner, bare in re.findall(cell, line)]


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> _csv.Reader:
    if separator == WHITE_SPACE:
        lines = (line.replace("\t", " ").strip() for line in lines)
    ended = (line + "\n" for line in lines)
    return csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=strict)
