import numpy as np
import pandas as pd
import pytest

from svmcore import example_table, fit_table
from svmcore.experiment.leaks import find_leaks
from tests.samples import customers, uploaded

pytestmark = pytest.mark.filterwarnings("error")
FRAME = customers(300)
YES = (FRAME["class"] == "yes").to_numpy()
RANDOM = np.random.RandomState(0)
LEAKS = {
    "a number": 1e9 + YES + RANDOM.rand(300) / 2,
    "a middle range": np.where(YES, 0, RANDOM.choice([-5, 5], 300)) + RANDOM.rand(300),
    "a category": np.where(YES, RANDOM.choice(list("aceg"), 300), RANDOM.choice(list("bdf"), 300)),
    "a copy with slips": YES ^ (np.arange(300) % 70 == 0),
    "a copy with more slips": YES ^ (np.arange(300) % 26 == 0),
    "gaps": np.where(YES, RANDOM.rand(300), np.nan),
}


def leaks(frame):
    return find_leaks(uploaded(frame).dataset())


def with_column(values, frame=FRAME):
    return pd.concat([pd.DataFrame({"later": values}), frame], axis=1)


@pytest.mark.parametrize("kind", LEAKS)
def test_a_column_that_gives_the_label_away_is_flagged(kind):
    (leak,) = leaks(with_column(LEAKS[kind]))
    assert (leak.feature, leak.by_gaps) == ("later", kind == "gaps")


def test_good_features_and_many_categories_are_not():
    assert not leaks(with_column(RANDOM.randint(90, size=300).astype(str).astype(object) + "x"))


def test_good_measurements_of_one_thing_are_not_but_two_leaks_do_not_hide_each_other():
    assert not leaks(example_table("iris"))
    both = with_column(LEAKS["gaps"]).rename(columns={"later": "other"})
    both = with_column(LEAKS["a number"], both)
    assert {leak.feature for leak in leaks(both)} == {"later", "other"}


def test_a_rare_class_does_not_make_every_column_look_perfect():
    assert not leaks(FRAME.assign(**{"class": np.arange(300) % 40 == 0}))


@pytest.mark.parametrize("kind", ["a number", "a category", "gaps"])
def test_it_is_found_among_many_columns(kind):
    wide = pd.DataFrame(RANDOM.normal(size=(300, 150))).add_prefix("x").join(FRAME)
    assert [leak.feature for leak in leaks(with_column(LEAKS[kind], wide))] == ["later"]


def test_fit_table_says_so_too():
    assert any("is empty predicts" in note for note in fit_table(with_column(LEAKS["gaps"])).notes)
