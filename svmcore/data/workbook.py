"""Excel workbooks (.xlsx), measured before they are opened."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import IO

import numpy as np
import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from svmcore.data import limits
from svmcore.data.assembly import assemble
from svmcore.data.classes import number_text
from svmcore.data.grid import Block, build_grid
from svmcore.data.table import Note, ReadOptions, Table
from svmcore.data.wording import counted, quoted
from svmcore.errors import DataError

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_BLOCK_CELLS = 50_000
_SCAN_BYTES = 1 << 20
# A cell that holds something, with the letters and digits of its place if it gives one.
_CELL = re.compile(rb"<(?:\w+:)?c(?:\s[^<>]*?\br\s*=\s*[\"']([A-Za-z]*)(\d*)|\b)[^<>]*(?<!/)>")
_ROW = re.compile(rb"<(?:\w+:)?row(?:\s[^<>]*?\br\s*=\s*[\"'](\d+)|\b)")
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
        _measure(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            names = tuple(book.sheet_names)
            index, sheet = _choose_sheet(book, options.sheet)
        if sheet.start is None:
            raise DataError(f"The sheet {quoted(names[index])} is empty. Choose another.")
        grid = build_grid(_blocks(sheet, options.decimal or "."))
    except (DataError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    # Damage shows as errors of zipfile, zlib or calamine, or as a Rust panic, a BaseException.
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


def _measure(data: bytes) -> None:
    """Refuse a workbook that would take too much memory, unpacking only a little at a time."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise DataError(
                "This is a zip archive, or a document other than an .xlsx workbook. "
                "Unpack it, or save the data as CSV or .xlsx."
            )
        if sum(part.file_size for part in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
            raise DataError(
                f"The workbook unpacks to more than {limits.MAX_UNPACKED_BYTES // limits.MEGABYTE}"
                " MB, which is the limit. Save the sheet you need as CSV."
            )
        # Reading each part to its end also proves the sizes above, by its checksum.
        for part in archive.infolist():
            with archive.open(part) as stream:
                rows, columns = _extent(stream)
            if rows * columns > limits.MAX_SHEET_CELLS:
                raise DataError(
                    f"A sheet spans {rows:,} rows by {columns:,} columns, and the limit is "
                    f"{limits.MAX_SHEET_CELLS:,} cells. Delete stray cells far from the table, "
                    "or save the sheet as CSV."
                )


def _extent(stream: IO[bytes]) -> tuple[int, int]:
    """The rectangle that a sheet's cells span, which is what calamine allocates."""
    rows = columns = unplaced_rows = unplaced_cells = 0
    rest = b""
    while chunk := stream.read(_SCAN_BYTES):
        text = rest + chunk
        cut = text.rfind(b"<") if len(chunk) == _SCAN_BYTES else -1
        text, rest = (text, b"") if cut < 0 else (text[:cut], text[cut:])
        places = _CELL.findall(text)
        letters = {letters for letters, _ in places}
        numbers = {digits for _, digits in places}
        if b"" in numbers:
            # A cell without a place follows the one before it, and so does a row.
            row_numbers = _ROW.findall(text)
            numbers.update(row_numbers)
            unplaced_rows += row_numbers.count(b"")
            widest = max(len(_CELL.findall(row)) for row in text.split(b"row>"))
            unplaced_cells = max(unplaced_cells, widest)
        rows = max(rows, *(int(digits or 0) for digits in numbers), 0)
        columns = max(columns, *map(_column_number, letters), 0)
    return rows + unplaced_rows, columns + unplaced_cells


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26, AA is 27."""
    return sum((letter - ord("A") + 1) * 26**i for i, letter in enumerate(letters.upper()[::-1]))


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
    rows = sheet.to_python(nrows=max(_SMALLEST_TABLE[0], _BLOCK_CELLS // 50 // sheet.width))
    counts = [
        sum(isinstance(cell, int | float) for cell in column) for column in zip(*rows, strict=True)
    ]
    return 2 * max(counts) > len(rows)


def _blocks(sheet: CalamineSheet, decimal: str) -> Iterator[Block]:
    rows = sheet.iter_rows(preserve_errors=True)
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
