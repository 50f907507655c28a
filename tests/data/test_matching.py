import numpy as np
import pandas as pd
import pytest

from svmcore.data.dataset import make_dataset
from svmcore.data.matching import match_columns
from svmcore.data.roles import guess_roles
from svmcore.errors import DataError

TRAINING = (
    "id,Body Mass,town,label\n1,2.5,Paris,yes\n2,3.5,Lyon,no\n3,1.5,Nice,no\n4,4.5,Paris,yes\n"
)
EXPECTED = {"Body Mass": [7.5], "town": ["Lyon"]}


@pytest.fixture
def match(read):
    def match(new, training=TRAINING):
        table = read(training)
        return match_columns(read(new), make_dataset(table, guess_roles(table)), table)

    return match


@pytest.mark.parametrize(
    ("new", "labelled"),
    [
        ("Body Mass,town\n7.5,Lyon\n", False),
        ("TOWN;extra;body_mass;Label\nLyon;x;7,5;no\n", True),
        ("BodyMass,town,label\n7.5,LYON,NO\n", True),
        ("Body Mass,town,label\n7.5,Lyon,\n", False),
        ("9,7.5,Lyon,no\n", True),
        (",7.5,Lyon,no\n", True),
        ("9,7.5,Lyon\n", False),
        ("7.5,Lyon,no\n", True),
        ("7.5,Lyon\n", False),
    ],
)
def test_one_row_in_any_arrangement(match, new, labelled):
    matched = match(new)
    assert matched.features.to_dict("list") == EXPECTED
    assert list(matched.features) == list(EXPECTED)
    assert matched.labels.tolist() == ["no"] if labelled else matched.labels is None


def test_every_row_is_kept_and_every_oddity_is_noted(match):
    matched = match(
        "Body Mass,town,label,z\nheavy,Rome,maybe,1\ninf,,no,1\nlight,Nice,,1\n2,Nice,no,1\n"
    )
    np.testing.assert_array_equal(matched.features["Body Mass"], [np.nan, np.nan, np.nan, 2])
    assert matched.labels.fillna("gap").tolist() == ["maybe", "no", "gap", "no"]
    notes = " ".join(matched.notes)
    for part in ("use “z”", "“heavy” (lines 2, 3 and 4)", "“Rome” (line 2)", "“maybe”", "1 gap"):
        assert part in notes


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        ("town,mass\nLyon,1\n", "needs: “Body Mass”"),
        ("body mass,BODY MASS,town\n1,2,Lyon\n", "could each be"),
        ("1,2,3,4,5,6\n", "Add a header"),
    ],
)
def test_a_missing_or_doubtful_column_is_named(match, new, cause):
    with pytest.raises(DataError, match=cause):
        match(new)


def test_names_that_differ_only_in_case_are_not_confused(match):
    training = "a,A,label\n1,2,p\n3,4,q\n"
    assert match("A,a\n2,1\n", training).features.to_dict("list") == {"a": [1], "A": [2]}
    with pytest.raises(DataError, match="needs: “a”"):
        match("A\n2\n", training)


def test_text_in_training_that_reads_as_numbers_now(match):
    training = "size,label\n" + "1.50,p\n07,q\n3+,p\nXL,q\n" * 2
    matched = match("size\n1.50\n07\n9\n", training)
    assert matched.features["size"].tolist() == ["1.50", "07", "9"]
    assert match("size\n07\n07\n3+\n", training).features["size"].tolist() == ["07", "07", "3+"]


def test_an_empty_column_takes_the_training_type(match):
    features = match("Body Mass,town,id\n,,1\n").features
    assert features.isna().all(axis=None)
    assert features.dtypes.astype(str).tolist() == ["float64", "str"]


def test_labels_are_compared_as_they_are_shown(match):
    matched = match("x,label\n1,1.0\n2,+1\n3,00\n", "x,label\n1.5,0\n2.5,1\n")
    assert matched.labels.tolist() == ["1", "1", "0"]


def test_absent_libsvm_features_are_zeros(match):
    training = "1 1:1 2:2 3:3\n-1 1:2 2:1\n"
    assert match("-1 1:5\n", training).features.to_numpy().tolist() == [[5, 0, 0]]
    assert match("2:5 4:1\n", training).features.to_numpy().tolist() == [[0, 5, 0]]
    assert match("4,5,6\n", training).features.to_numpy().tolist() == [[4, 5, 6]]


def test_a_named_file_is_matched_by_position_to_a_nameless_one(match):
    matched = match("width,height\n5,6\n", "1.5,2,a\n3.5,1,b\n")
    expected = pd.DataFrame({"column 1": [5.0], "column 2": [6.0]})
    pd.testing.assert_frame_equal(matched.features, expected)
    assert "by position" in matched.notes[0]
