"""The one way in for a file: delimited text, an Excel workbook or LIBSVM text."""

import os
import re
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import IO

from svmcore.data import limits
from svmcore.data.assembly import assemble
from svmcore.data.delimited import SEPARATORS, guess_separator, split_rows
from svmcore.data.grid import build_grid
from svmcore.data.libsvm import is_libsvm, read_libsvm
from svmcore.data.numbers import DECIMALS
from svmcore.data.table import Note, ReadOptions, Table
from svmcore.data.text import ENCODINGS, guess_encoding, line_blocks
from svmcore.data.workbook import is_workbook, read_workbook
from svmcore.errors import DataError

__all__ = ["DECIMALS", "ENCODINGS", "SEPARATORS", "read_table"]

Source = str | os.PathLike[str] | IO[bytes]

_GUESS_EVERYTHING = ReadOptions()
# Nobody reads more notes than this, and a wide table can have several for each column.
_MOST_NOTES = 500
_OTHER_FORMATS = {
    "JSON": re.compile(r'\s*(\[\s*)*(\{\s*("[^"]*"\s*:|$)|\[\s*$|\[\s*\[)'),
    "HTML or XML": re.compile(r"\s*<(\?xml|!doctype|html|table)", re.IGNORECASE),
    "rich text": re.compile(r"\{\\rtf"),
}


def read_table(source: Source, options: ReadOptions = _GUESS_EVERYTHING) -> Table:
    """Read a path or a binary file, whatever its name, guessing the options that are None.

    Raises DataError, which names the cause, if there is no table or it is past a limit.
    """
    table = _read(source, options)
    if (extra := len(table.notes) - _MOST_NOTES) > 0:
        rest = Note(f"There are {extra:,} more notes like these, on later columns.")
        return replace(table, notes=(*table.notes[:_MOST_NOTES], rest))
    return table


def _contents(source: Source) -> bytes:
    try:
        if isinstance(source, str | os.PathLike):
            with Path(source).open("rb") as file:
                return _contents(file)
        if source.seekable():
            # An upload is read again whenever an option changes, so start from its beginning.
            size = source.seek(0, os.SEEK_END)
            source.seek(0)
            _check_bytes(size)
        data = source.read(limits.MAX_BYTES + 1)
    except OSError as error:
        raise DataError(f"The file cannot be opened: {error.strerror or error}.") from error
    if not isinstance(data, bytes):
        raise DataError('The file is open as text. Open it as bytes, with mode "rb".')
    _check_bytes(len(data))
    if not data:
        raise DataError("The file is empty. Choose one with a row for each example.")
    return data


def _check_bytes(size: int) -> None:
    if size > limits.MAX_BYTES:
        raise DataError(
            f"The file is larger than {limits.MAX_MEGABYTES} MB, which is the limit. "
            "Keep fewer rows or columns."
        )


def _read(source: Source, options: ReadOptions) -> Table:
    data = _contents(source)
    if is_workbook(data):
        return read_workbook(data, options)
    encoding = options.encoding or guess_encoding(data)
    later = line_blocks(data, encoding)
    del data  # so that the bytes are freed once they are cut into cells
    opening = next(later, [""])
    blocks = chain([opening], later)
    if options.separator is None:
        for name, pattern in _OTHER_FORMATS.items():
            if pattern.match(opening[0][:1000]):
                raise DataError(f"This is {name}, not a table. Save the data as CSV or .xlsx.")
        if is_libsvm(opening):
            return read_libsvm(blocks, encoding)

    notes = []
    if options.encoding is None and not encoding.startswith("utf"):
        advice = "If letters look wrong, choose another encoding."
        notes.append(Note(f"Read the text as {ENCODINGS[encoding]}. {advice}"))
    separator = options.separator or guess_separator(opening)
    understood = replace(options, encoding=encoding, separator=separator, sheet=None)
    strays: list[int] = []
    grid = build_grid(split_rows(blocks, separator, strays))
    if strays:
        notes.append(Note.at(strays, "Kept quotation marks that do not enclose a whole cell"))
    return assemble(grid, understood, "text", notes)
