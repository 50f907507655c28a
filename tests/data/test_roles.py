import numpy as np
import pandas as pd
import pytest

from svmcore import fit_table
from svmcore.data.poor_features import left_out
from svmcore.data.roles import Roles, guess_roles
from svmcore.data.table import Table
from svmcore.errors import DataError

N = 240
MEASURE = np.random.default_rng(0).normal(size=N)
FLAG = np.arange(N) % 2
KIND = np.resize(["a", "b", "c"], N)
COUNT = np.arange(N) % 16


def table(**columns):
    return Table.of(pd.DataFrame(columns))


def test_poor_features_are_left_out_with_the_reason():
    columns = {
        "CustomerId": np.arange(N)[::-1] * 7,
        "n": np.arange(1, N + 1),
        "record": np.where(np.arange(N) == 5, np.nan, np.arange(N) + 1001),
        "code": [f"K{i}" for i in range(N)],
        "blank": np.nan,
        "same": "x",
        "remark": [f"what customer {i} said to us" for i in range(N)],
        "town": [f"t{i % 110}" for i in range(N)],
        "when": [f"2024-01-{i % 28 + 1:02}" for i in range(N)],
        "period": np.resize(["2025-11", "2025-12"], N),
        "billed": np.resize(["Nov-25", "December 2025"], N),
        "order date": 45_000 + COUNT,
        "EmployeeNumber": np.arange(N) ** 2,
        "part": np.resize(["Train", "test", "valid"], N),
        "train": FLAG == 1,
        "rare": np.where(COUNT == 0, MEASURE, np.nan),
        "test": KIND,
        "page number": COUNT,
        "income": np.arange(N) ** 2,
        "shop_id": FLAG,
        "paid": MEASURE,
        "label": KIND,
    }
    assert left_out(table(**columns), "label") == {
        "CustomerId": "identifier",
        "n": "identifier",
        "record": "identifier",
        "code": "identifier",
        "blank": "empty",
        "same": "constant",
        "remark": "free text",
        "town": "too many categories",
        "when": "date or time",
        "period": "date or time",
        "billed": "date or time",
        "order date": "date or time",
        "EmployeeNumber": "identifier",
        "part": "train or test marker",
        "train": "train or test marker",
        "rare": "mostly empty",
    }
    expected = Roles("label", ("test", "page number", "income", "shop_id", "paid"), "CustomerId")
    assert guess_roles(table(**columns)) == expected


@pytest.mark.parametrize("values", [["May", "June"], ["Marketing 2024", "Junior 2025"]])
def test_a_month_of_any_year_or_a_word_that_starts_like_one_is_a_feature(values):
    assert left_out(table(own=np.resize(values, N), paid=MEASURE, label=FLAG), "label") == {}


def test_a_shuffled_index_from_pandas_is_an_identifier(read):
    assert guess_roles(read(",v,c\n7,1.5,a\n2,2.5,b\n9,0.5,a\n")).identifier == "column 1"


@pytest.mark.parametrize(
    ("first", "is_identifier"),
    [
        (np.random.default_rng(0).permutation(N), True),
        (np.arange(N) * 3 // 2 + 1, True),
        (np.arange(N) + 1001, True),
        (np.arange(N) * 700 + 20_000, False),  # sorted salaries
        (np.arange(N) // 4 + 18, False),  # sorted ages
    ],
)
def test_a_first_column_that_numbers_the_rows_is_an_identifier(first, is_identifier):
    assert bool(guess_roles(table(p=first, q=MEASURE, label=FLAG)).identifier) == is_identifier


def test_row_numbers_without_a_header_are_no_feature(read):
    rows = read("".join(f"{row},{'ab'[row > 9]}\n" for row in range(1, 21)))
    assert guess_roles(rows).features == ()


def test_a_lone_counting_column_is_the_feature():
    assert guess_roles(table(x=range(N), label=FLAG)).features == ("x",)


def test_a_chosen_label_frees_the_guessed_one():
    assert guess_roles(table(p=KIND, label=FLAG), "p") == Roles("p", ("label",))
    with pytest.raises(DataError, match="no column “q”"):
        guess_roles(table(p=KIND), "q")


@pytest.mark.parametrize(("label", "goal"), [(KIND, {}), (FLAG, {"recall": 0.8})])
def test_a_scored_file_is_fitted_like_the_file_that_was_scored(label, goal):
    frame = pd.DataFrame({"Votes": COUNT, "paid": MEASURE, "label": label})
    model = fit_table(frame, **goal)
    twice = model.predict(model.predict(frame))
    for scored in (model.predict(frame), twice):
        assert guess_roles(Table.of(scored)).features == ("Votes", "paid")


def test_a_users_own_probability_is_a_feature():
    own = table(Probability=MEASURE, Warning=KIND, label=FLAG)
    assert guess_roles(own).features == ("Probability", "Warning")
