import numpy as np
import pytest
from scipy import sparse

from svmcore.errors import DataError
from tests.data.reading.files import matlab

X = np.array([[1.5, 0], [0, 2], [3, 4]])
WORDS = ["dry", "very wet", "dry"]


@pytest.mark.parametrize(
    ("variables", "labels"),
    [
        ({"X": X, "y": np.array([[1], [0], [1]], np.uint8), "Xval": X}, [1, 0, 1]),
        ({"x": X.T, "Y": np.array(WORDS, dtype=object)}, WORDS),
        ({"X": sparse.csc_array(X), "y": WORDS, "compress": True}, WORDS),
    ],
)
def test_x_is_the_features_and_y_the_label(read, variables, labels):
    cells = read(matlab(**variables))
    assert cells.label == "y"
    assert cells.frame.to_dict("list") == {
        "feature 1": [1.5, 0, 3],
        "feature 2": [0, 2, 4],
        "y": labels,
    }


def test_x_alone_can_be_scored(read):
    cells = read(matlab(X=X))
    assert (cells.label, cells.frame.shape) == (None, (3, 2))


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"data": X, "target": [1, 0, 1]}, "holds “data” and “target”"),
        ({"X": X, "y": [1, 0, 1, 0]}, "3 rows, but y has 4 labels"),
        ({"X": X, "y": X}, "not a vector"),
        ({"X": X * 1j}, "real numbers"),
        ({"X": sparse.csc_array((100_000, 10_000))}, "cells, which is the limit"),
    ],
)
def test_what_is_no_table_is_refused_by_cause(read, variables, cause):
    with pytest.raises(DataError, match=cause):
        read(matlab(**variables))
