import datetime
import decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from svmcore.errors import DataError
from tests.data.reading.files import parquet, written


def test_columns_of_every_type(read):
    columns = {
        "n": pa.array([1, 2], pa.uint8()),
        "gap": [1, None],
        "price": [decimal.Decimal("1.25"), decimal.Decimal(2)],
        "account": [2**60 + 1, None],
        "flag": [True, False],
        "day": [datetime.date(2024, 1, 31), None],
        "kind": pa.array(["007", None]).dictionary_encode(),
        "tags": [[1], [2, 3]],
    }
    cells = read(parquet(columns))
    np.testing.assert_array_equal(cells.frame.iloc[:, :3], [[1, 1, 1.25], [2, np.nan, 2]])
    assert cells.frame.iloc[:, 3:].to_numpy().tolist() == [
        [str(2**60 + 1), "TRUE", "2024-01-31", "007"],
        ["", "FALSE", "", ""],
    ]
    assert "“tags”" in cells.notes[0].message


def test_a_pandas_index_comes_first(read):
    frame = pd.DataFrame({"x": [1.5, 2], "kind": ["a", "b"]}, index=[7, 3])
    assert list(read(written(frame.to_parquet)).frame) == ["column 1", "x", "kind"]


def test_one_long_text_in_every_row_is_refused(read):
    column = pa.DictionaryArray.from_arrays(np.zeros(20_000, np.int8), ["x" * 100_000])
    with pytest.raises(DataError, match="unpacks to more"):
        read(parquet({"text": column}, store_schema=False))


def test_a_file_cut_short_or_without_rows_is_refused(read):
    with pytest.raises(DataError, match="Parquet file is damaged"):
        read(parquet({"x": [1, 2]})[:-20])
    with pytest.raises(DataError, match="empty"):
        read(parquet({"x": pa.array([], pa.int64())}))
