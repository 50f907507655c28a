import csv
import io

import numpy as np
import pandas as pd
import pytest

from svmcore.data.spreadsheet import beside, disarm, to_csv


def test_csv_has_a_byte_order_mark_and_no_live_formula():
    cells = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "-1", "+1", "県内", None]
    frame = pd.DataFrame({"=name": cells, "kind": pd.Categorical(cells), "x": -np.arange(10) / 2})
    content = to_csv(frame)
    header, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    assert content.startswith(b"\xef\xbb\xbf")
    assert header == ["'=name", "kind", "x"]
    expected = ["'=1+1", "'+A1", "'-2+3", "'@SUM(A1)", "'\t'=1", "' =1", "-1", "+1", "県内", ""]
    assert [row[0] for row in rows] == [row[1] for row in rows] == expected
    assert [float(row[2]) for row in rows] == frame["x"].tolist()


@pytest.mark.parametrize(
    ("cell", "written"),
    [
        *((f"{sign}SUM(A1)", f"'{sign}SUM(A1)") for sign in "＝＋－＠"),
        ("\u3000＝1", "'\u3000＝1"),
        ("a;=1+1", "a;'=1+1"),
        ("a; @b;c;＝d", "a;' @b;c;'＝d"),
        ('a;"=1', "a;'\"=1"),
        ("-1;=2", "-1;'=2"),
        ("line\n=1", "line\n'=1"),
        ("-1+2", "'-1+2"),
        ("-1e5+A1", "'-1e5+A1"),
        ("-$A$1", "'-$A$1"),
    ],
)
def test_a_formula_is_guarded_wherever_a_cell_could_start(cell, written):
    safe = disarm(pd.DataFrame({cell: [cell, "plain"]}))
    assert safe.to_dict("list") == {written: [written, "plain"]}


def test_what_cannot_run_is_left_as_it_was_written():
    numbers = ["-0,026", "-1e-5", "-1.234,5", "-12%", "-5 €", "-$3", "+44 1632 960001", "-.5"]
    cells = [*numbers, "-", "+", "1;-2;+3", "a=b", "a-b; c", "me@example.org", "2020-01-01", ""]
    assert disarm(pd.DataFrame({"x": cells}))["x"].tolist() == cells


def test_no_piece_is_a_formula_when_the_file_is_split_at_semicolons():
    random = np.random.RandomState(0)
    cells = ["".join(random.choice(list('=＝@;"\n a1'), 6)) for _ in range(2000)]
    text = to_csv(pd.DataFrame({"n": range(2000), "text": cells})).decode("utf-8-sig")
    rows = csv.reader(io.StringIO(text), delimiter=";")
    assert not [cell for row in rows for cell in row if cell.strip().startswith(("=", "＝", "@"))]


def test_names_that_differ_only_by_the_guard_stay_apart():
    header = to_csv(pd.DataFrame({"=a": [1], "'=a": [2]})).decode("utf-8-sig").splitlines()[0]
    assert len(set(header.split(","))) == 2


def test_the_users_columns_keep_their_names():
    theirs = pd.DataFrame({"y": [5], "y (model)": [6]}, index=[9])
    joined = beside(pd.DataFrame({"y": [1]}), theirs)
    assert joined.to_dict("records") == [{"y (model) (model)": 1, "y": 5, "y (model)": 6}]
