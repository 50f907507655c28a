"""Workbooks (.xlsx, .xls and .ods), read by calamine."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svmcore.data import limits
from svmcore.data.cells import Cells, Note, ReadOptions, matches, trimmed, unnamed
from svmcore.data.classes import number_text
from svmcore.data.reading.formats import zip_parts
from svmcore.data.reading.grid import Row, build_grid, in_batches
from svmcore.data.reading.layout import cut_table
from svmcore.data.reading.unpacker import Merge
from svmcore.data.reading.unpacking import unpacked
from svmcore.errors import DataError
from svmcore.wording import counted, quoted, quoted_list

SheetRow = list[str | float]


def read_workbook(data: bytes, options: ReadOptions, every_row: bool) -> Cells:
    """The chosen sheet, or else the first visible one that holds a table of numbers."""
    limits.check_unpacked(sum(part.file_size for part in zip_parts(data)))
    with unpacked("workbook", data, options.sheet) as messages:
        names = tuple(next(messages))
        if options.sheet not in (None, *range(len(names))):
            sheets = f"{counted(len(names), 'sheet')}: {quoted_list(names)}"
            raise DataError(f"The workbook has {sheets}. Choose one by its number.")
        index, start, end, merges = next(messages)
        if start is None:
            raise DataError(f"The sheet {quoted(names[index])} is empty. Choose another.")
        _check_span(end[0] + 1, end[1] + 1)
        # calamine leaves out the empty columns on the left, but not the empty rows at the top.
        is_number = np.zeros((end[0] + 1, end[1] + 1 - start[1]), dtype=bool)
        merged: list[int] = []
        rows = _unmerged(chain.from_iterable(messages), merges, start[1], merged)
        grid = build_grid(in_batches(_as_text(rows, is_number)))

    notes = []
    if len(names) > 1 and options.sheet is None:
        notes.append(Note(f"Read {quoted(names[index])}, one of {counted(len(names), 'sheet')}."))
    if merged:
        notes.append(Note.at(merged, "Gave a merged cell's value to each cell that it covers"))
    understood = replace(options, encoding=None, separator=None, sheet=index)
    cells, places = cut_table(grid, understood, every_row)
    cells = replace(cells.noting(*notes), format="workbook", sheets=names)
    cells = _with_numbers(cells, is_number[cells.lines - 1][:, places])
    return _with_margin(cells, start[1]) if every_row and not cells.has_header else cells


def _with_margin(cells: Cells, margin: int) -> Cells:
    """From column A on. Without names, only a model can tell if an empty column is a feature."""
    names = {name: unnamed(at) for at, name in enumerate(cells.frame, margin)}
    empty = pd.DataFrame("", cells.frame.index, [unnamed(at) for at in range(margin)], "str")
    frame = pd.concat([empty, cells.frame.rename(columns=names)], axis=1)
    stored = {names[name]: numbers for name, numbers in cells.stored_numbers.items()}
    return replace(cells, frame=frame, stored_numbers=stored)


def _check_span(rows: int, columns: int) -> None:
    if rows * columns > limits.MAX_SHEET_CELLS:
        raise DataError(
            f"The sheet spans {rows:,} rows by {columns:,} columns, and the limit is "
            f"{limits.MAX_SHEET_CELLS:,} cells. Delete stray cells far from the table, or save "
            "the sheet as CSV."
        )


def _unmerged(
    rows: Iterable[SheetRow], merges: list[Merge], margin: int, merged: list[int]
) -> Iterator[SheetRow]:
    """Repeat a merged cell's value wherever Excel shows it, adding those lines to `merged`."""
    starting: dict[int, dict[int, tuple[int, int]]] = defaultdict(dict)
    for (top, left), (bottom, right) in merges:
        starting[top][left - margin] = bottom, right - margin
    covered: dict[int, tuple[int, str | float]] = {}  # by column: down to which row, and with what
    for number, row in enumerate(rows):
        if number in starting:
            alone, reached = len(row) - row.count("") == 1, -1
            for left, (bottom, right) in sorted(starting.pop(number).items()):
                # A title or a footnote across the table stays one cell.
                if reached < left < len(row) and row[left] != "" and not (alone and right > left):
                    reached = min(right, len(row) - 1)
                    covered |= dict.fromkeys(range(left, reached + 1), (bottom, row[left]))
        if covered:
            if gaps := [column for column in covered if row[column] == ""]:
                merged.append(number + 1)
            for column in gaps:
                row[column] = covered[column][1]
            covered = {column: span for column, span in covered.items() if span[0] > number}
        yield row


def _as_text(rows: Iterable[SheetRow], is_number: NDArray[np.bool_]) -> Iterator[Row]:
    """The rows as a CSV file would hold them, marking in `is_number` which cells were numbers."""
    size = 0
    for number, row in enumerate(rows):
        is_number[number] = [type(cell) is float for cell in row]
        text = [cell if isinstance(cell, str) else number_text(cell) for cell in row]
        # A workbook stores a text once, however many cells show it.
        size += sum(map(len, text))
        limits.check_unpacked(size)
        yield number + 1, text


def _with_numbers(cells: Cells, is_number: NDArray[np.bool_]) -> Cells:
    """Give back as numbers the cells that the workbook stored as numbers."""
    columns, stored = dict(cells.frame.items()), {}
    for name, numeric in zip(cells.frame, is_number.T, strict=True):
        if numeric.any():
            text = pa.array(columns[name])
            numbers = pc.if_else(numeric, text, "nan").cast(pa.float64()).to_numpy()
            if matches(trimmed(text.filter(~numeric)), "").all():
                columns[name] = numbers
            else:
                stored[name] = numbers
    return replace(cells, frame=pd.DataFrame(columns, copy=False), stored_numbers=stored)
