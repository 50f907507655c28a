"""Tables as CSV that a spreadsheet opens properly and cannot run."""

import codecs
import io
import re

import pandas as pd
import pyarrow as pa
from pandas.api.types import is_numeric_dtype
from pyarrow import csv

from svmcore.data.cells import unique_names

# Japanese and Chinese spreadsheets take the full-width signs for the plain ones.
_SIGNS = r"=+\-@＝＋－＠"
# Where the list separator is a semicolon, a spreadsheet ignores this file's quotes. It then starts
# a new cell after any of these.
_BREAKS = r";\t\r\n"
# A lone sign or a signed number, however it is written, cannot run. A class may be called -1.
_HARMLESS = r"[+\-＋－][$€£¥]?(\d*[.,]?\d[\d.,' ]*([eE][+\-]?\d+)?\s?[%$€£¥]?)?"
_FORMULA = re.compile(
    rf"\A(?=[\t\r])|(?<![^{_BREAKS}])(?!{_HARMLESS}(?![^{_BREAKS}]))"
    rf"""(?=(?:[^\S{_BREAKS}]|")*[{_SIGNS}])"""
)
# Coarser tests in the syntax that Arrow has, which spare nearly every cell the exact one.
_SUSPECT = rf"^[\t\r]|(?:^|[{_BREAKS}])[^0-9A-Za-z]*[{_SIGNS}]"
_PLAIN_NUMBER = r"[+\-][0-9]+[.,]?[0-9]*"
# Arrow turns this many cells into text at a time. Its own 1,024 rows are too many of a wide table.
_BATCH_CELLS = 500_000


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
    """The frame with `guard` before all that a spreadsheet would evaluate, in names and cells."""

    def guarded(cell: object) -> object:
        return _FORMULA.sub(guard, cell) if isinstance(cell, str) else cell

    safe = frame.copy(deep=False)
    names = [name for name, dtype in frame.dtypes.items() if not is_numeric_dtype(dtype)]
    texts = {name: frame[name].astype("str") for name in names}
    if formulas := _formulas(list(texts.values())):
        for name, text in texts.items():
            if not formulas.isdisjoint(text.unique()):
                safe[name] = text.map(guarded)
    safe.columns = unique_names(map(guarded, frame.columns))
    return safe


def _formulas(columns: list[pd.Series]) -> set[str]:
    """All columns are searched at once, since there may be thousands."""
    if not columns:
        return set()
    cells = pd.concat(columns, ignore_index=True)
    suspects = cells[cells.str.contains(_SUSPECT) & ~cells.str.fullmatch(_PLAIN_NUMBER)]
    return set(filter(_FORMULA.search, suspects.unique()))


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the byte-order mark by which Excel recognises it."""
    buffer = io.BytesIO()
    buffer.write(codecs.BOM_UTF8)
    table = pa.Table.from_pandas(disarm(frame), preserve_index=False, nthreads=1)
    rows = max(1, _BATCH_CELLS // max(table.num_columns, 1))
    csv.write_csv(table, buffer, csv.WriteOptions(eol="\r\n", batch_size=rows))
    return buffer.getvalue()
