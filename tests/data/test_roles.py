import numpy as np
import pandas as pd
import pytest

from svmcore.data.roles import Roles, guess_roles, left_out
from svmcore.data.table import Table
from svmcore.errors import DataError

N = 240
MEASURE = np.random.default_rng(0).normal(size=N)
FLAG = np.arange(N) % 2
KIND = np.resize(["a", "b", "c"], N)
GAPPY_KIND = [None, *KIND[1:]]
COUNT = np.arange(N) % 16


def table(**columns):
    return Table.of(pd.DataFrame(columns))


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ({"p": KIND, "q": MEASURE, "r": FLAG}, "r"),
        ({"p": KIND, "q": MEASURE, "r": MEASURE}, "p"),
        ({"p": MEASURE, "Class": KIND, "r": FLAG}, "Class"),
        ({"id": range(N), "p": FLAG, "q": MEASURE, "r": GAPPY_KIND}, "p"),
        ({"p": KIND, "q": MEASURE, "r": 2007 + FLAG}, "p"),
        ({"p": KIND, "q": MEASURE, "r": COUNT}, "p"),
        ({"p": MEASURE, "q": KIND, "r": COUNT * 9.5}, "q"),
        ({"p": MEASURE, "q": FLAG, "remark": np.nan}, "q"),
        ({"x": FLAG, "y": FLAG, "colour": KIND}, "colour"),
        ({"p": FLAG, "target": MEASURE}, "target"),
        ({"p": FLAG, "species": "one"}, "species"),
        ({"p": MEASURE, "q": MEASURE}, "q"),
        ({"x1": [3, 4, 1], "x2": [3, 3, 1], "side": [1, 1, -1]}, "side"),
    ],
)
def test_the_label_is_guessed(columns, label):
    assert guess_roles(table(**columns)).label == label


def test_poor_features_are_left_out_with_the_reason():
    columns = {
        "CustomerId": np.arange(N)[::-1] * 7,
        "n": np.arange(1, N + 1),
        "code": [f"K{i}" for i in range(N)],
        "blank": np.nan,
        "same": "x",
        "remark": [f"what customer {i} said to us" for i in range(N)],
        "town": [f"t{i % 110}" for i in range(N)],
        "when": [f"2024-01-{i % 28 + 1:02}" for i in range(N)],
        "order date": 45_000 + COUNT,
        "income": np.arange(N) ** 2,
        "shop_id": FLAG,
        "paid": MEASURE,
        "label": KIND,
    }
    assert left_out(table(**columns), "label") == {
        "CustomerId": "identifier",
        "n": "identifier",
        "code": "identifier",
        "blank": "empty",
        "same": "constant",
        "remark": "free text",
        "town": "too many categories",
        "when": "date or time",
        "order date": "date or time",
    }
    expected = Roles("label", ("income", "shop_id", "paid"), "CustomerId")
    assert guess_roles(table(**columns)) == expected


def test_a_shuffled_index_from_pandas_is_an_identifier(read):
    assert guess_roles(read(",v,c\n7,1.5,a\n2,2.5,b\n9,0.5,a\n")).identifier == "column 1"


def test_a_lone_counting_column_is_the_feature():
    assert guess_roles(table(x=range(N), label=FLAG)).features == ("x",)


def test_a_chosen_label_frees_the_guessed_one():
    assert guess_roles(table(p=KIND, label=FLAG), "p") == Roles("p", ("label",))
    with pytest.raises(DataError, match="no column “q”"):
        guess_roles(table(p=KIND), "q")
