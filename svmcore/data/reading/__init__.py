"""From a file to its cells. Each format has a module, and `formats` tells them apart."""

import os
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import IO

from svmcore.data import limits
from svmcore.data.cells import Cells, Note, ReadOptions
from svmcore.data.reading.arff import read_arff
from svmcore.data.reading.delimited import SEPARATORS, read_delimited
from svmcore.data.reading.formats import binary_format, text_format
from svmcore.data.reading.grid import EMPTY_FILE
from svmcore.data.reading.libsvm import read_libsvm
from svmcore.data.reading.matlab import read_matlab
from svmcore.data.reading.parquet import read_parquet
from svmcore.data.reading.text import ENCODINGS, guess_encoding, line_batches
from svmcore.data.reading.workbook import read_workbook
from svmcore.errors import DataError

__all__ = ["ENCODINGS", "SEPARATORS", "Source", "read_cells"]

Source = str | os.PathLike[str] | IO[bytes]

_GUESS_EVERYTHING = ReadOptions()


def read_cells(
    source: Source, options: ReadOptions = _GUESS_EVERYTHING, *, every_row: bool = False
) -> Cells:
    """Read a path or a binary file, whatever its name, guessing the options that are None.

    `every_row` is for a file to score: it keeps each row that may be data, even an empty one.
    Raises DataError, which names the cause, if there is no table or it is past a limit.
    """
    cells = _read(_contents(source), options, every_row)
    cells = replace(
        cells, options=replace(cells.options, decimal=options.decimal, types=options.types)
    )
    return cells.every_row() if every_row else cells


def _read(data: bytes, options: ReadOptions, every_row: bool) -> Cells:
    match binary_format(data):
        case "workbook":
            return read_workbook(data, options, every_row)
        case "parquet":
            return read_parquet(data)
        case "matlab":
            return read_matlab(data)

    encoding = options.encoding or guess_encoding(data)
    later = line_batches(data, encoding)
    del data  # so that the bytes are freed once they are cut into cells
    opening = next(later, [""])
    # Choosing a separator is the user's way to say that this is a plain table after all.
    match "text" if options.separator else text_format(opening):
        case "arff":
            cells = read_arff(chain(opening, chain.from_iterable(later)))
        case "libsvm":
            cells = read_libsvm(chain([opening], later))
        case _:
            cells = read_delimited(opening, later, options, every_row)
    notes = cells.notes
    if options.encoding is None and not encoding.startswith("utf"):
        advice = "If letters look wrong, choose another encoding."
        notes = (Note(f"Read the text as {ENCODINGS[encoding]}. {advice}"), *notes)
    return replace(cells, options=replace(cells.options, encoding=encoding), notes=notes)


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
        raise DataError(EMPTY_FILE)
    return data


def _check_bytes(size: int) -> None:
    if size > limits.MAX_BYTES:
        raise DataError(
            f"The file is larger than {limits.MAX_MEGABYTES} MB, which is the limit. "
            "Keep fewer rows or columns."
        )
