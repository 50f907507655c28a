import io

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file

from svmcore.errors import DataError


def test_absent_features_are_zeros(read):
    table = read("+1 1:0.5 3:-2e1 \n-1 2:4\n+1\n")
    assert (table.format, table.label) == ("libsvm", "label")
    assert table.frame.to_dict("list") == {
        "label": ["+1", "-1", "+1"],
        "feature 1": [0.5, 0, 0],
        "feature 2": [0, 4, 0],
        "feature 3": [-20, 0, 0],
    }


@pytest.mark.parametrize("zero_based", [True, False])
def test_what_scikit_learn_writes_is_read_back(read, zero_based):
    random = np.random.default_rng(0)
    X = random.normal(size=(40, 6)) * (random.random((40, 6)) < 0.5)
    y = random.integers(3, size=40)
    file = io.BytesIO()
    dump_svmlight_file(X, y, file, zero_based=zero_based, comment="by a test", query_id=y)
    frame = read(file.getvalue()).frame
    np.testing.assert_allclose(frame.iloc[:, 1:], X, rtol=1e-15)
    np.testing.assert_array_equal(frame["label"].astype(int), y)


def test_skipped_lines_and_comments_are_noted(read):
    table = read("# top\r\n1 1:2\r\n\r\n0\t2:1 1:3 # why\r\n")
    assert table.lines.tolist() == [2, 4]
    assert table.frame["feature 1"].tolist() == [2, 3]
    assert [note.line for note in table.notes] == [1, 4]


def test_labels_may_be_words_or_absent(read):
    assert read("cat 1:2\ndog 1:3\n").frame["label"].tolist() == ["cat", "dog"]
    assert list(read("1:2 2:3\n1:4\n").frame) == ["feature 1", "feature 2"]


def test_choosing_a_separator_reads_it_as_plain_text(read):
    assert read("1 10:30\n2 11:30\n", separator=" ").frame.shape == (2, 2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 1:x", "Line 3 has “1:x”"),
        ("1 1:2 7", "Line 3 has “7”"),
        ("1 -1:2", "Line 3"),
        ("1 2:1 2:5", "second value"),
        ("1 3000000000:1", "Line 3.*limit"),
        ("1 " + "9" * 400 + ":1", "Line 3.*limit"),
    ],
)
def test_a_bad_pair_is_named(read, line, cause):
    with pytest.raises(DataError, match=cause):
        read(f"1 1:2\n0 1:3\n{line}\n")


@pytest.mark.parametrize("labels", ["1,2", "1, 2"])
def test_several_labels_in_a_row_are_refused(read, labels):
    with pytest.raises(DataError, match="several labels, as on line 2"):
        read(f"1 1:2\n{labels} 1:3 2:1\n{labels} 2:1\n")
