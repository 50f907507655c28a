"""What reading a file will take, estimated in a moment and without reading it."""

import re
import struct
import zlib
from contextlib import suppress
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq

from svmcore.data import limits
from svmcore.data.reading.formats import binary_format, zip_parts
from svmcore.data.reading.libsvm import is_libsvm
from svmcore.data.reading.text import BATCH_CHARACTERS
from svmcore.errors import DataError

# Text is held as the file, as the grid and as the frame; a cell has an offset in the last two.
_TEXT_COPIES = 3
_BYTES_PER_TEXT_CELL = 12
_BYTES_PER_COLUMN = 3500  # what pandas and Arrow keep about a column of text
_BYTES_PER_NUMBER = 8
# calamine holds a list of a sheet's cells and then a rectangle of them, before we hold their text.
_BYTES_PER_SHEET_CELL = 70
# The least that a cell takes in a workbook's XML, and in an .xls file.
_XML_PER_CELL, _XLS_PER_CELL = 25, 6
# A MATLAB file's header, the type of a compressed variable, and enough of one to show its shape.
_MATLAB_HEADER, _MATLAB_COMPRESSED, _MATLAB_GLANCE = 128, 15, 1000
_MOST_VARIABLES = 1000
# The process that unpacks a binary format, with its library loaded.
_UNPACKER_BYTES = 50 * limits.MEGABYTE


@dataclass(frozen=True)
class Cost:
    """Both are rough, and seldom too low."""

    cells: int  # in the table
    memory: int  # bytes at the peak of `read_cells`
    text_columns: int = 0  # of delimited text, each of which is still to be typed


def reading_cost(data: bytes | memoryview) -> Cost:
    """The cost of a file, even one that is damaged or will be refused."""
    try:
        format = binary_format(data)
    except DataError:
        return Cost(0, len(data))
    if format is None:
        return _text_cost(data)
    size = len(data)
    if format == "workbook":
        packed = sum(part.file_size for part in zip_parts(data))
        size = packed or size
        cells = min(size // (_XML_PER_CELL if packed else _XLS_PER_CELL), limits.MAX_SHEET_CELLS)
        return Cost(cells, _UNPACKER_BYTES + 2 * len(data) + _BYTES_PER_SHEET_CELL * cells)
    cells = _largest_variable(data) if format == "matlab" else 0
    if format == "parquet":
        with suppress(pa.ArrowException, OSError, ValueError):
            about = pq.read_metadata(pa.BufferReader(data))
            cells = max(about.num_rows * about.num_columns, 0)
    cells = min(cells, limits.MAX_CELLS)
    # Both processes hold the file and the table.
    return Cost(cells, _UNPACKER_BYTES + 2 * (size + _BYTES_PER_NUMBER * cells))


def _largest_variable(data: bytes | memoryview) -> int:
    """The cells of a MATLAB file's largest matrix. SciPy is not asked, since it can crash."""
    order = "<" if data[_MATLAB_HEADER - 2 : _MATLAB_HEADER] == b"IM" else ">"
    at, largest = _MATLAB_HEADER, 0
    with suppress(struct.error, zlib.error):  # the end of the file, or damage
        for _ in range(_MOST_VARIABLES):
            kind, size = struct.unpack_from(f"{order}II", data, at)
            start = bytes(data[at : at + _MATLAB_GLANCE])
            if kind == _MATLAB_COMPRESSED:
                start = zlib.decompressobj().decompress(start[8:], _MATLAB_GLANCE)
            rows, columns = struct.unpack_from(f"{order}32xII", start)
            at, largest = at + 8 + size, max(largest, rows * columns)
    return largest


def _text_cost(data: bytes | memoryview) -> Cost:
    text, scale = _ascii(data[:BATCH_CHARACTERS]), max(len(data) / BATCH_CHARACTERS, 1)
    lines = text.splitlines()
    if is_libsvm(lines):
        # Every row gets every feature, however few it names.
        width = max(map(int, re.findall(r"\b(\d{1,9}):", text)), default=0)
        cells = min(int(scale * len(lines) * width), limits.MAX_CELLS)
        return Cost(cells, _TEXT_COPIES * len(data) + _BYTES_PER_NUMBER * cells)
    # A wide table starts with its names, which may be much longer than its cells.
    densest = max(map(_cell_count, (text, _ascii(data[-BATCH_CHARACTERS:]))))
    cells = min(int(scale * densest), limits.MAX_CELLS)
    columns = min(_cell_count(text) // max(len(lines), 1), limits.MAX_COLUMNS)
    table = _BYTES_PER_TEXT_CELL * cells + _BYTES_PER_COLUMN * columns
    return Cost(cells, _TEXT_COPIES * len(data) + table, columns)


def _ascii(data: bytes | memoryview) -> str:
    """Separators and digits are the same bytes in every encoding, bar the zeros of UTF-16."""
    return bytes(data).replace(b"\0", b"").decode("ascii", "ignore")


def _cell_count(text: str) -> int:
    separators = max(map(text.count, ",;\t|"))
    return separators + len(text.splitlines()) if separators else len(text.split())
