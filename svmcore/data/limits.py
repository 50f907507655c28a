"""How much data is accepted. The defaults suit a host with about 700 MB for all its visitors."""

import os

from svmcore.errors import DataError

_PREFIX = "MARGIN_LAB_"


def _setting(name: str, default: int) -> int:
    text = os.environ.get(_PREFIX + name, str(default)).replace("_", "").strip()
    if not text.isdecimal() or int(text) == 0:
        raise ValueError(f"{_PREFIX}{name} must be a positive whole number, not {text!r}.")
    return int(text)


# Streamlit's uploader counts in these units, so both refuse the same files.
MEGABYTE = 1024 * 1024

_USUAL_MEGABYTES, _USUAL_CELLS = 50, 20_000_000

MAX_MEGABYTES = _setting("MAX_MEGABYTES", _USUAL_MEGABYTES)
MAX_BYTES = MAX_MEGABYTES * MEGABYTE
MAX_ROWS = _setting("MAX_ROWS", 200_000)
# Each column has a fixed cost in pandas and on screen, however few rows there are.
MAX_COLUMNS = _setting("MAX_COLUMNS", 25_000)
# 160 MB as float64. It holds for the table as read, and again after one-hot encoding.
MAX_CELLS = _setting("MAX_CELLS", _USUAL_CELLS)
# One-vs-one fits 435 models for 30 classes.
MAX_CLASSES = _setting("MAX_CLASSES", 30)
# The app stops any one fit or search after this long. The library has no such limit.
MAX_SECONDS = _setting("MAX_SECONDS", 120)
# For the whole server, in millions of bytes. Raising the limit on a file raises it in step.
MEMORY_MEGABYTES = _setting(
    "MEMORY_MEGABYTES",
    int(690 * max(1, MAX_MEGABYTES / _USUAL_MEGABYTES, MAX_CELLS / _USUAL_CELLS)),
)

# Titles, headers and totals are allowed for while a file is read; the exact check comes after.
SPARE_ROWS = 1000
# A hundred characters for each column that is allowed.
LONGEST_LINE = 100 * max(MAX_COLUMNS, 10_000)
# Excel can save a million empty rows below a table. Far more than that is no table.
_LINES_PER_ROW = 10

# A sheet is loaded whole, at several times the memory that a cell of a text file takes.
MAX_UNPACKED_BYTES = 2 * MAX_BYTES
MAX_SHEET_CELLS = MAX_CELLS // 5


def check_bytes(size: int) -> None:
    """Refuse a file that is too large."""
    if size > MAX_BYTES:
        raise DataError(
            f"The file is larger than {MAX_MEGABYTES} MB, which is the limit. "
            "Keep fewer rows or columns."
        )


def check_size(rows: int, columns: int = 1, cells: int = 0) -> None:
    """Refuse a table that is past a limit. The counts may be those seen so far."""
    if rows > MAX_ROWS:
        raise DataError(
            f"The table has more than {MAX_ROWS:,} rows, which is the limit. "
            "Use a random sample of its rows."
        )
    if columns > MAX_COLUMNS:
        raise DataError(
            f"The table has at least {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Keep fewer columns."
        )
    if cells > MAX_CELLS:
        raise DataError(
            f"The table has more than {MAX_CELLS:,} cells, which is the limit. "
            "Keep fewer rows or columns."
        )


def check_line(number: int, length: int) -> None:
    """Refuse a text that goes on and on without rows, or without line ends."""
    if number > _LINES_PER_ROW * (MAX_ROWS + SPARE_ROWS):
        raise DataError(
            f"The file has at least {number:,} lines, most of them empty. Delete those."
        )
    if length >= LONGEST_LINE:
        raise DataError(
            f"Line {number} is over {LONGEST_LINE:,} characters long. "
            f"A table has one row on each line, and up to {MAX_COLUMNS:,} columns."
        )


def check_unpacked(size: int) -> None:
    """Refuse a compressed file that holds too much. The size may be that seen so far."""
    if size > MAX_UNPACKED_BYTES:
        raise DataError(
            f"The file unpacks to more than {MAX_UNPACKED_BYTES // MEGABYTE} MB, "
            "which is the limit. Save the table that you need as CSV."
        )
