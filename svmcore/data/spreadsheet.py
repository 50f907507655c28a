"""Tables as CSV that a spreadsheet opens properly and cannot run."""

import codecs
import io
import re

import pandas as pd
import pyarrow as pa
from pandas.api.types import is_numeric_dtype
from pyarrow import csv

from svmcore.data.table import unique_names

# What starts a formula, unless the whole cell is a number, as a class called -1 or +1 is.
_FORMULA = re.compile(r"(?![+\-]?[0-9]+(\.[0-9]+)?\Z)(\s*[=+\-@]|[\t\r])")


def beside(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """Our columns, then the user's. Theirs keep their names; a clash renames ours."""
    names = {}
    for name in ours.columns:
        names[name] = name
        while names[name] in theirs.columns:
            names[name] += " (model)"
    parts = [ours.rename(columns=names), theirs]
    return pd.concat([part.reset_index(drop=True) for part in parts], axis=1)


def disarm(frame: pd.DataFrame, guard: str = "'") -> pd.DataFrame:
    """The frame with `guard` before each name and cell that a spreadsheet would evaluate."""

    def guarded(cell: object) -> object:
        return guard + cell if isinstance(cell, str) and _FORMULA.match(cell) else cell

    safe = frame.copy(deep=False)
    for name, dtype in frame.dtypes.items():
        if not is_numeric_dtype(dtype) and any(guarded(v) is not v for v in frame[name].unique()):
            safe[name] = frame[name].astype("str").map(guarded)
    safe.columns = unique_names(map(guarded, frame.columns))
    return safe


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the byte-order mark by which Excel recognises it."""
    buffer = io.BytesIO()
    buffer.write(codecs.BOM_UTF8)
    table = pa.Table.from_pandas(disarm(frame), preserve_index=False, nthreads=1)
    csv.write_csv(table, buffer, csv.WriteOptions(eol="\r\n"))
    return buffer.getvalue()
