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

MAX_MEGABYTES = _setting("MAX_MEGABYTES", 50)
MAX_BYTES = MAX_MEGABYTES * MEGABYTE
MAX_ROWS = _setting("MAX_ROWS", 200_000)
# Each column has a fixed cost in pandas and on screen, however few rows there are.
MAX_COLUMNS = _setting("MAX_COLUMNS", 25_000)
# 160 MB as float64. It holds for the table as read, and again after one-hot encoding.
MAX_CELLS = _setting("MAX_CELLS", 20_000_000)
# One-vs-one fits 435 models for 30 classes.
MAX_CLASSES = _setting("MAX_CLASSES", 30)
# The app stops any one fit or search after this long. The library has no such limit.
MAX_SECONDS = _setting("MAX_SECONDS", 120)

# A sheet is loaded whole, at several times the memory that a cell of a text file takes.
MAX_UNPACKED_BYTES = 2 * MAX_BYTES
MAX_SHEET_CELLS = MAX_CELLS // 5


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
