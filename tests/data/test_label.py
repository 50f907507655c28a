import pickle

import numpy as np
import pandas as pd
import pytest

from svmcore.data.label import LabelQuestion, settled_label
from svmcore.data.table import Table

N = 240
MEASURE = np.random.default_rng(0).normal(size=N)
FLAG = np.arange(N) % 2
KIND = np.resize(["a", "b", "c"], N)
COUNT = np.arange(N) % 16


def label_of(columns):
    return settled_label(Table.of(pd.DataFrame(columns)))


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ({"p": MEASURE, "q": COUNT, "r": FLAG}, "r"),
        ({"p": MEASURE, "Class": KIND, "r": FLAG}, "Class"),
        ({"id": range(N), "diagnosis": FLAG, "q": MEASURE, "r": KIND}, "diagnosis"),
        ({"p": KIND, "q": MEASURE, "y": FLAG}, "y"),
        ({"species": KIND, "q": MEASURE, "label": FLAG}, "label"),
        ({"p": MEASURE, "q": FLAG, "remark": np.nan}, "q"),
        ({"x1": [3, 4, 1], "x2": [3, 2, 1], "side": [1, 1, -1]}, "side"),
        ({"p": [3, 4, 1, 0], "q": [3, 3, 1, 1], "verdict": list("yynn")}, "verdict"),
    ],
)
def test_the_file_settles_the_label(columns, label):
    assert label_of(columns) == label


@pytest.mark.parametrize(
    ("columns", "candidates", "reason"),
    [
        ({"p": KIND, "q": MEASURE, "r": FLAG}, ["r", "p"], ""),
        ({"sold": [1, 1, 0, 0], "q": [3, 4, 1, 0], "r": list("abab")}, ["r", "sold"], ""),
        ({"p": KIND, "q": MEASURE, "r": MEASURE}, ["p"], "“r”, is continuous"),
        ({"p": KIND, "q": MEASURE, "r": 2007 + FLAG}, ["p"], "holds years"),
        ({"p": KIND, "q": MEASURE, "r": COUNT}, ["p", "r"], "looks like a count"),
        ({"p": MEASURE, "target": MEASURE, "r": FLAG}, ["r"], "“target” is continuous"),
        (
            {"survived": FLAG, "q": MEASURE, "class": KIND, "r": KIND},
            ["survived", "class", "r"],
            "",
        ),
        ({"p": MEASURE, "diagnosis": KIND, "r": FLAG}, ["diagnosis", "r"], ""),
        ({"p": MEASURE, "r": np.resize(["train", "test"], N)}, ["r"], "train or test marker"),
        ({"p": MEASURE, "q": MEASURE}, [], "No column looks like a label"),
    ],
)
def test_otherwise_the_user_is_asked_with_the_best_first(columns, candidates, reason):
    with pytest.raises(LabelQuestion, match=reason or "Which column") as raised:
        label_of(columns)
    assert [candidate.name for candidate in raised.value.candidates] == candidates
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
