import csv
import io

import numpy as np
import pandas as pd

from svmcore.data.spreadsheet import beside, to_csv


def test_csv_has_a_byte_order_mark_and_no_live_formula():
    cells = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "-1", "+1", "県内", None]
    frame = pd.DataFrame({"=name": cells, "kind": pd.Categorical(cells), "x": -np.arange(10) / 2})
    content = to_csv(frame)
    header, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    assert content.startswith(b"\xef\xbb\xbf")
    assert header == ["'=name", "kind", "x"]
    expected = [f"'{cell}" for cell in cells[:6]] + ["-1", "+1", "県内", ""]
    assert [row[0] for row in rows] == [row[1] for row in rows] == expected
    assert [float(row[2]) for row in rows] == frame["x"].tolist()


def test_names_that_differ_only_by_the_guard_stay_apart():
    header = to_csv(pd.DataFrame({"=a": [1], "'=a": [2]})).decode("utf-8-sig").splitlines()[0]
    assert len(set(header.split(","))) == 2


def test_the_users_columns_keep_their_names():
    theirs = pd.DataFrame({"y": [5], "y (model)": [6]}, index=[9])
    joined = beside(pd.DataFrame({"y": [1]}), theirs)
    assert joined.to_dict("records") == [{"y (model) (model)": 1, "y": 5, "y (model)": 6}]
