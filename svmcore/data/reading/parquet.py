"""Parquet files, read by Arrow."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from svmcore.data import limits
from svmcore.data.cells import Cells, Note, unique_names
from svmcore.data.reading.grid import EMPTY_FILE
from svmcore.data.reading.unpacking import unpacked
from svmcore.errors import DataError
from svmcore.wording import quoted_list

# What pandas calls an index that had no name.
_UNNAMED_INDEX = "__index_level_"
# Whole numbers up to here survive the trip through float64.
_LARGEST_WHOLE = 2**53


def read_parquet(data: bytes) -> Cells:
    """Every column that holds one value a row. A pandas index comes first, as it would in CSV."""
    columns, left_out, text_size = [], [], 0
    with unpacked("parquet", data) as messages:
        rows, width = next(messages)
        limits.check_size(rows, width, rows * width)
        index = next(messages)
        for name, column in messages:
            try:
                values = _values(column)
            except pa.ArrowException:
                left_out.append(name)
                continue
            columns.append((name, values))
            text_size += 0 if isinstance(values, np.ndarray) else column.nbytes
            limits.check_unpacked(text_size)
    if not columns and left_out:
        raise DataError("The Parquet file holds only lists or binary data. Save a flat table.")
    if not columns or not len(columns[0][1]):
        raise DataError(EMPTY_FILE)
    columns.sort(key=lambda column: column[0] not in index)
    names = unique_names("" if name.startswith(_UNNAMED_INDEX) else name for name, _ in columns)
    frame = pd.DataFrame(dict(zip(names, (v for _, v in columns), strict=True)), copy=False)
    what = f"Left out {quoted_list(left_out)}: lists, records and binary data cannot be read."
    notes = (Note(what),) if left_out else ()
    return Cells(frame, np.arange(1, len(frame) + 1), "parquet", notes=notes)


def _values(column: pa.Array) -> Any:
    """NumPy's numbers or pandas' text. Raises ArrowException for what can be neither."""
    if pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
        return column.cast(pa.float64()).to_numpy(zero_copy_only=False)
    if pa.types.is_integer(column.type):
        ends = pc.min_max(column).as_py().values()
        if all(abs(end or 0) <= _LARGEST_WHOLE for end in ends):
            return column.cast(pa.int64()).to_numpy(zero_copy_only=False)
    if pa.types.is_boolean(column.type):
        column = pc.if_else(column, "TRUE", "FALSE")
    return pd.array(column.cast(pa.large_string()).fill_null(""), "str")
