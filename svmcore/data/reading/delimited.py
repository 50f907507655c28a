"""Delimited text: CSV and its relatives."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from svmcore.data import limits
from svmcore.data.cells import Cells, Note, ReadOptions
from svmcore.data.reading.grid import WHITE_SPACE, Batch, Row, build_grid, in_batches
from svmcore.data.reading.layout import cut_table
from svmcore.data.reading.separator import csv_rows, guess_separator
from svmcore.errors import DataError

_STRAY_QUOTES = "Kept quotation marks that do not enclose a whole cell"


def read_delimited(
    opening: list[str], later: Iterator[list[str]], options: ReadOptions, every_row: bool
) -> Cells:
    """The table in a first batch of lines and the later ones."""
    separator = options.separator or guess_separator([line.rstrip("\n") for line in opening])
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
                for row in csv_rows(feed(), separator, skip_spaces):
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
        if len(rows := list(csv_rows(lines, separator, skip_spaces))) == len(lines):
            return pa.array(rows, pa.list_(pa.string()))
    return None


def split_plain(lines: list[str], separator: str) -> pa.ListArray:
    """Cut lines that have no quotes."""
    text = pa.array(lines, pa.string())
    if separator == WHITE_SPACE:
        return pc.ascii_split_whitespace(pc.ascii_trim_whitespace(text))
    rows = pc.split_pattern(pc.ascii_rtrim(text, "\n"), separator)
    # As in the csv module, a blank line has no cell, where "" has an empty one.
    return (
        pc.if_else(pc.equal(text, "\n"), pa.scalar([], rows.type), rows) if "\n" in lines else rows
    )


def _split_leniently(line: str, separator: str) -> list[str]:
    """Cut one line, where quotes count only if they enclose a whole cell."""
    if separator == WHITE_SPACE:
        line, cell = line.strip(), r'(?:^|\s+)(?:"((?:[^"]|"")*+)"(?!\S)|(\S*))'
    else:
        mark = re.escape(separator)
        line, cell = separator + line, rf'{mark}(?: *"((?:[^"]|"")*+)" *(?={mark}|$)|([^{mark}]*))'
    return [bare or inner.replace('""', '"') for inner, bare in re.findall(cell, line)]
