"""Excel workbooks (.xlsx), read as the same cells of text that a CSV file would hold."""

import datetime
import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from svmcore.data.assembly import assemble
from svmcore.data.classes import number_text
from svmcore.data.grid import Block, build_grid
from svmcore.data.table import Note, ReadOptions, Table
from svmcore.data.workbook_size import check_workbook_size
from svmcore.errors import DataError
from svmcore.wording import counted, quoted

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
# Cells become Python objects this many at a time.
_BLOCK_CELLS = 50_000
# Enough of a sheet to tell data from a cover page.
_GLANCE_CELLS = 1000
# A sheet of notes beside the data is smaller than this: a header and two rows, two columns wide.
_SMALLEST_TABLE = (3, 2)


def is_workbook(data: bytes) -> bool:
    """Whether the bytes start as a workbook of any age does."""
    return data.startswith((_ZIP, _OLD_OFFICE))


def read_workbook(data: bytes, options: ReadOptions) -> Table:
    """The chosen sheet, or else the first visible one that holds a table of numbers."""
    if data.startswith(_OLD_OFFICE):
        raise DataError(
            "This is an old Office file (such as .xls), or one with a password. "
            "Save it as .xlsx without a password, or as CSV."
        )
    try:
        check_workbook_size(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            names = tuple(book.sheet_names)
            index, sheet = _choose_sheet(book, options.sheet)
        if sheet.start is None:
            raise DataError(f"The sheet {quoted(names[index])} is empty. Choose another.")
        grid = build_grid(_blocks(sheet, options.decimal or "."))
    except (DataError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    # Damage shows as errors of zipfile, expat or calamine, or as a Rust panic (no Exception).
    except BaseException as error:
        raise DataError(
            "The workbook is damaged and cannot be opened. Save it again as .xlsx or CSV."
        ) from error
    del sheet
    notes = []
    if len(names) > 1 and options.sheet is None:
        notes.append(Note(f"Read {quoted(names[index])}, one of {counted(len(names), 'sheet')}."))
    understood = ReadOptions(decimal=options.decimal, header=options.header, sheet=index)
    return replace(assemble(grid, understood, "workbook", notes), sheets=names)


def _choose_sheet(book: CalamineWorkbook, chosen: int | None) -> tuple[int, CalamineSheet]:
    count = len(book.sheet_names)
    if chosen is None:
        ranks = {}
        for index, about in enumerate(book.sheets_metadata):
            sheet = book.get_sheet_by_index(index, load_merged_cells=False)
            visible = about.visible == SheetVisibleEnum.Visible
            if visible and _holds_table(sheet):
                return index, sheet
            ranks[index] = (visible and sheet.height > 0, sheet.height * sheet.width)
        chosen = max(ranks, key=ranks.__getitem__, default=0)
    if not 0 <= chosen < count:
        raise DataError(f"The workbook has {counted(count, 'sheet')}. Choose one of them.")
    return chosen, book.get_sheet_by_index(chosen, load_merged_cells=False)


def _holds_table(sheet: CalamineSheet) -> bool:
    """Whether some column holds several numbers, as covers and lists of notes do not."""
    if sheet.height < _SMALLEST_TABLE[0] or sheet.width < _SMALLEST_TABLE[1]:
        return False
    rows = sheet.to_python(nrows=max(_SMALLEST_TABLE[0], _GLANCE_CELLS // sheet.width))
    counts = [
        sum(isinstance(cell, int | float) for cell in column) for column in zip(*rows, strict=True)
    ]
    return 2 * max(counts) > len(rows)


def _blocks(sheet: CalamineSheet, decimal: str) -> Iterator[Block]:
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    line = 1
    while block := list(islice(rows, max(1, _BLOCK_CELLS // sheet.width))):
        text = [[_text(cell, decimal) for cell in row] for row in block]
        yield pa.array(text, pa.list_(pa.string())), np.arange(line, line + len(block))
        line += len(block)


def _text(cell: object, decimal: str) -> str:
    """A cell as Excel would write it to CSV, with every digit."""
    if isinstance(cell, float):
        return number_text(cell).replace(".", decimal)
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell)
