"""Tables as CSV that a spreadsheet opens properly and cannot run."""

import io

import pandas as pd
from pandas.api.types import is_numeric_dtype

from svmcore.data.table import unique_names

_FORMULA = r"\s*[=+\-@]|[\t\r]"
_NUMBER = r"[+\-]?[0-9]+(\.[0-9]+)?"  # a class called -1 or +1 is harmless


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
    safe = frame.copy(deep=False)
    for name, dtype in frame.dtypes.items():
        if isinstance(dtype, pd.CategoricalDtype):
            guarded = _guarded(dtype.categories.to_series(), guard)
            if guarded.tolist() != dtype.categories.tolist():
                safe[name] = _guarded(frame[name], guard)
        elif not is_numeric_dtype(dtype):
            safe[name] = _guarded(frame[name], guard)
    safe.columns = unique_names(_guarded(frame.columns.to_series(), guard))
    return safe


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the byte-order mark by which Excel recognises it."""
    buffer = io.BytesIO()
    disarm(frame).to_csv(buffer, index=False, encoding="utf-8-sig", lineterminator="\r\n")
    return buffer.getvalue()


def _guarded(cells: pd.Series, guard: str) -> pd.Series:
    text = cells.astype("str")
    risky = text.str.match(_FORMULA) & ~text.str.fullmatch(_NUMBER)
    return text.mask(risky, guard + text) if risky.any() else text
