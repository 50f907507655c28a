"""From a file to its cells. Each format has a module, and `formats` tells them apart."""

import os
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import IO, TypeAlias

import pandas as pd

from svmcore.data import limits
from svmcore.data.cells import Cells, Note, ReadOptions
from svmcore.data.numbers import DECIMALS, are_integers
from svmcore.data.reading.arff import read_arff
from svmcore.data.reading.delimited import read_delimited
from svmcore.data.reading.formats import binary_format, text_format
from svmcore.data.reading.grid import EMPTY_FILE
from svmcore.data.reading.libsvm import read_libsvm
from svmcore.data.reading.matlab import read_matlab
from svmcore.data.reading.parquet import read_parquet
from svmcore.data.reading.separator import SEPARATORS
from svmcore.data.reading.text import ENCODINGS, guess_encoding, line_batches
from svmcore.data.reading.workbook import read_workbook
from svmcore.errors import DataError

__all__ = ["ENCODINGS", "SEPARATORS", "TableSource", "read_cells"]

FileSource: TypeAlias = str | os.PathLike[str] | IO[bytes]
TableSource: TypeAlias = FileSource | pd.DataFrame

_GUESS_EVERYTHING = ReadOptions()


def read_cells(
    source: TableSource, options: ReadOptions = _GUESS_EVERYTHING, *, every_row: bool = False
) -> Cells:
    """Read a path, a binary file or a DataFrame, guessing the options that are None.

    `every_row` is for a file to score: it keeps each row that may be data, even an empty one.
    Raises DataError, which names the cause, if there is no table or it is past a limit.
    """
    if options.decimal not in (None, *DECIMALS):
        raise DataError("The decimal mark must be a point or a comma.")
    if isinstance(source, pd.DataFrame):
        cells = _read_frame(source)
    else:
        cells = _read(_contents(source), options, every_row)
    cells = replace(
        cells, options=replace(cells.options, decimal=options.decimal, types=options.types)
    )
    if every_row:
        cells = cells.every_row()
    if cells.format in ("workbook", "parquet", "arff"):
        cells = replace(cells, frame=_with_integers(cells.frame, despite_gaps=every_row))
    return cells


def _read_frame(frame: pd.DataFrame) -> Cells:
    """One whose columns are only numbered has no header."""
    if frame.empty:
        raise DataError("The table is empty. Give one with a row for each example.")
    limits.check_size(len(frame), frame.shape[1], frame.size)
    cells = Cells.of(frame)
    categorical = [isinstance(dtype, pd.CategoricalDtype) for dtype in frame.dtypes]
    return replace(
        cells,
        has_header=not frame.columns.equals(pd.RangeIndex(frame.shape[1])),
        nominal=tuple(cells.frame.columns[categorical]),
    )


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
    if options.encoding is None and not encoding.startswith("utf"):
        advice = "If letters look wrong, choose another encoding."
        cells = cells.noting(Note(f"Read the text as {ENCODINGS[encoding]}. {advice}"))
    return replace(cells, options=replace(cells.options, encoding=encoding))


def _contents(source: FileSource) -> bytes:
    if not isinstance(source, str | os.PathLike) and not hasattr(source, "read"):
        raise TypeError(f"Expected a path, a binary file or a DataFrame, not {type(source)}.")
    try:
        if isinstance(source, str | os.PathLike):
            with Path(source).open("rb") as file:
                return _contents(file)
        if source.seekable():
            # An upload is read again whenever an option changes, so start from its beginning.
            size = source.seek(0, os.SEEK_END)
            source.seek(0)
            limits.check_bytes(size)
        data = source.read(limits.MAX_BYTES + 1)
    except OSError as error:
        name = error.filename or "The file"
        raise DataError(f"{name} cannot be opened: {error.strerror or error}.") from error
    if not isinstance(data, bytes):
        raise DataError('The file is open as text. Open it as bytes, with mode "rb".')
    limits.check_bytes(len(data))
    if not data:
        raise DataError(EMPTY_FILE)
    return data


def _with_integers(frame: pd.DataFrame, despite_gaps: bool) -> pd.DataFrame:
    """With whole numbers as integers, so that an account number is never written as 4.477e+11."""
    types = {}
    for name, column in frame.select_dtypes("float").items():
        if are_integers(column.dropna().to_numpy()):
            if not column.hasnans:
                types[name] = "int64"
            elif despite_gaps:
                types[name] = "Int64"
    return frame.astype(types)
