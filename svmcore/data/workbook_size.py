"""What a workbook would cost to open, found without opening it.

calamine loads a sheet as one dense rectangle, with a copy of the text in every cell. A small file
can therefore ask for more memory than there is, and that ends the process instead of raising.
"""

import copy
import io
import re
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from xml.parsers import expat

import numpy as np

from svmcore.data import limits
from svmcore.errors import DataError

_CHUNK_BYTES = 1 << 20
_SHEET_MARK = b"sheetData"
_DIGITS = "0123456789"
_SHARED_STRINGS = re.compile(r".*sharedStrings[^/]*", re.IGNORECASE)


def check_workbook_size(data: bytes) -> None:
    """Refuse a workbook that is past a limit, unpacking only a little of it at a time."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise DataError(
                "This is a zip archive, or a document other than an .xlsx workbook. "
                "Unpack it, or save the data as CSV or .xlsx."
            )
        parts = archive.infolist()
        _check_unpacked(sum(part.file_size for part in parts))
        sheets, unpacked = {}, 0
        for part in parts:
            tail = b""
            for chunk in _chunks(archive, part):
                unpacked += len(chunk)
                _check_unpacked(unpacked)
                if _SHEET_MARK in tail + chunk:
                    sheets[part.header_offset] = part
                tail = chunk[-len(_SHEET_MARK) :]

        text_sizes: list[int] = []
        for part in parts:
            if _SHARED_STRINGS.fullmatch(part.filename):
                text_sizes += _text_sizes(_chunks(archive, part))
        for part in sheets.values():
            _SheetGauge(text_sizes).measure(_chunks(archive, part))


def _check_unpacked(size: int) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        raise DataError(
            f"The workbook unpacks to more than {limits.MAX_UNPACKED_BYTES // limits.MEGABYTE} MB, "
            "which is the limit. Save the sheet that you need as CSV."
        )


def _chunks(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[bytes]:
    """A part's bytes to their real end, whatever size the archive claims for it."""
    part = copy.copy(part)
    part.file_size = limits.MAX_UNPACKED_BYTES + 1
    with archive.open(part) as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            yield chunk


def _text_sizes(chunks: Iterator[bytes]) -> list[int]:
    """Roughly how long each of the texts is that cells refer to by number."""
    parser, starts = expat.ParserCreate(), []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag.rpartition(":")[2] == "si":
            starts.append(parser.CurrentByteIndex)
        elif "uniqueCount" in attributes:
            # calamine reserves room for as many texts as the file says it has.
            _check_unpacked(int(attributes["uniqueCount"]) * len("<si/>"))

    parser.StartElementHandler = start
    size = 0
    for chunk in chunks:
        parser.Parse(chunk)
        size += len(chunk)
    return np.diff([*starts, size]).tolist()


class _SheetGauge:
    """Follows a sheet's cells. A row or cell that gives no place comes after the one before."""

    def __init__(self, text_sizes: list[int]) -> None:
        self._text_sizes = text_sizes
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._start
        self._row = self._column = self._rows = self._columns = self._values = self._text = 0

    def measure(self, chunks: Iterator[bytes]) -> None:
        for chunk in chunks:
            self._parser.Parse(chunk)
            _check_unpacked(self._text)
            if max(self._rows * self._columns, self._values) > limits.MAX_SHEET_CELLS:
                raise DataError(
                    f"A sheet spans at least {self._rows:,} rows by {self._columns:,} columns, and "
                    f"the limit is {limits.MAX_SHEET_CELLS:,} cells. Delete stray cells far from "
                    "the table, or save the sheet as CSV."
                )

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        if tag == "c":
            shared = attributes.get("t") == "s"
            self._parser.CharacterDataHandler = self._count_text if shared else None
            if place := attributes.get("r"):
                letters = place.rstrip(_DIGITS)
                self._row, self._column = int(place[len(letters) :]), _column_number(letters)
            else:
                self._column += 1
        elif tag in ("v", "is"):  # a cell that is only formatted has neither, and costs nothing
            self._values += 1
            if self._row > self._rows:
                self._rows = self._row
            if self._column > self._columns:
                self._columns = self._column
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0

    def _count_text(self, number: str) -> None:
        if number.strip().isdecimal() and int(number) < len(self._text_sizes):
            self._text += self._text_sizes[int(number)]


@lru_cache(maxsize=1024)
def _column_number(letters: str) -> int:
    """A is 1, Z is 26, AA is 27."""
    if not (letters.isascii() and letters.isalpha() and len(letters) <= len("XFD")):
        raise ValueError("not a column of a sheet")
    return sum(
        (ord(letter) - ord("A") + 1) * 26**i for i, letter in enumerate(letters.upper()[::-1])
    )
