import numpy as np
import pandas as pd
import pytest

from svmcore.data import limits
from svmcore.data.classes import class_text
from svmcore.data.dataset import make_dataset
from svmcore.data.roles import Roles, guess_roles
from svmcore.data.table import Table
from svmcore.errors import DataError


def dataset(labels, x=None, positive=None):
    frame = pd.DataFrame({"x": range(len(labels)) if x is None else x, "c": labels})
    return make_dataset(Table.of(frame), Roles("c", ("x",), positive=positive))


def test_rows_without_a_label_are_set_aside_and_counted(read):
    table = read("id,x,c\n007,1,a\n008,2,\n\n009,,b\n010,4,b\n011,5,a\n")
    result = make_dataset(table, guess_roles(table, "c"))
    assert result.rows.tolist() == [0, 2, 3, 4]
    assert result.lines.tolist() == [2, 5, 6, 7]
    assert result.names.tolist() == ["007", "009", "010", "011"]
    assert result.y.tolist() == [0, 1, 1, 0]
    np.testing.assert_array_equal(result.features["x"], [1, np.nan, 4, 5])
    assert result.notes == (
        "Set aside 1 row with no “c” (line 3).",
        "Gaps in “x” take the column's median.",
    )


@pytest.mark.parametrize(
    "classes",
    [
        ("no", "yes"),
        ("False", "True"),
        ("-1", "+1"),
        ("-", "+"),
        ("-2", "-1"),
        ("1", "2"),
        ("not fraud", "fraud"),
        ("unhappy", "happy"),
        ("None", "Mild"),
        ("benign", "malignant"),
        ("-10", "-2", "1.5", "9", "10"),
        ("a", "B", "type 2", "type 10"),
    ],
)
def test_classes_are_in_natural_order_with_the_positive_last(classes):
    result = dataset([*classes[::-1], *classes])
    assert result.classes == classes
    assert [result.classes[code] for code in result.y] == [*classes[::-1], *classes]


def test_the_user_chooses_the_positive_class():
    result = dataset(["yes", "no"], positive="no")
    assert (result.classes, result.y.tolist()) == (("yes", "no"), [0, 1])


def test_class_text_shows_whole_numbers_without_a_point():
    text = class_text(pd.Series([1.0, np.nan, -0.0, 2.5]))
    assert text.fillna("gap").tolist() == ["1", "gap", "0", "2.5"]
    assert dataset([1.0, 0.0]).classes == ("0", "1")


def test_one_typo_does_not_make_a_third_class(read):
    table = read("x,bought\n1.5,0\n2.5,1\n3.5,05\n4.5,0\n5.5,1\n")
    result = make_dataset(table, guess_roles(table, "bought"))
    assert result.classes == ("0", "1")
    assert result.lines.tolist() == [2, 3, 5, 6]
    assert "“5” has only one row (line 4). It was set aside" in result.notes[0]


def test_a_one_row_class_of_two_stays():
    result = dataset([1, 1, -1])
    assert result.y.tolist() == [1, 1, 0]
    assert "“-1” has only one row (line 3)" in result.notes[0]


def test_classes_that_are_kept_apart_but_look_alike_are_pointed_out():
    assert "differ only" in dataset(["no go", "go", "no go", "go", "no_go"]).notes[0]


def test_columns_may_have_any_name(read):
    table = read("alpha,x,y,label\n1,2,3,a\n4,5,6,b\n")
    assert list(make_dataset(table, guess_roles(table)).features) == ["alpha", "x", "y"]


@pytest.mark.parametrize(
    ("labels", "x", "cause"),
    [
        (np.linspace(0, 1, 50), None, "continuous"),
        ([0.5, 1.7, 2.9], None, "continuous"),
        (np.arange(100) * 1000, None, "continuous"),
        (["a", "a"], None, "single class, “a”"),
        ([np.nan, np.nan], None, "is empty"),
        ([f"k{i % 31}" for i in range(62)], None, "31 classes"),
        (["a", "b"], [1, np.inf], "infinite.*line 2"),
        (["a", "b"], [-1e200, 1], "too large.*line 1"),
    ],
)
def test_an_unusable_table_is_refused_by_cause(labels, x, cause):
    with pytest.raises(DataError, match=cause):
        dataset(labels, x)


@pytest.mark.parametrize(
    ("roles", "cause"),
    [
        (Roles("c", ()), "no features"),
        (Roles("c", ("x", "c")), "is the label"),
        (Roles("c", ("z",)), "no column “z”"),
        (Roles("c", ("x",), "z"), "no column “z”"),
    ],
)
def test_impossible_roles_are_refused(read, roles, cause):
    with pytest.raises(DataError, match=cause):
        make_dataset(read("x,c\n1,a\n2,b\n"), roles)


def test_the_cell_limit_counts_encoded_columns(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 99)
    with pytest.raises(DataError, match="Leave out “x”, which alone makes 10 columns"):
        dataset([0, 1] * 5, list("abcdefghij"))


def test_a_ready_frame_is_typed_and_left_unchanged():
    frame = pd.DataFrame(
        {0: [True, False], "n": pd.array([1, None]), "k": pd.Categorical(["a", None])}, index=[5, 9]
    )
    before = frame.copy()
    table = Table.of(frame)
    assert table.frame.dtypes.astype(str).to_dict() == {"0": "str", "n": "float64", "k": "str"}
    assert table.frame.index.tolist() == [0, 1]
    assert table.frame["k"].isna().tolist() == [False, True]
    pd.testing.assert_frame_equal(frame, before)
