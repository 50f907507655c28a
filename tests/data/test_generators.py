import hashlib
import math

import numpy as np
import pytest

from svmcore.data.generators import SHAPES, generate
from svmcore.errors import NotSeparableError
from svmcore.estimator import SVC

# Links name these shapes, so their output may never change. Add a new shape instead.
PINNED = {
    "blobs": "f918fa0012c752ca",
    "overlap": "ec4eccc040e684e4",
    "moons": "8c8e7f7395a1c1b7",
    "circles": "1b3a73cdac688d45",
    "xor": "aa6977c363692ac2",
    "spirals": "55372b53d1476d86",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_output_is_pinned(shape):
    X, y = generate(shape, 501, 1.25, 0.5, 2027)
    content = X.astype("<f8").tobytes() + y.astype("<i8").tobytes()
    assert hashlib.sha256(content).hexdigest()[:16] == PINNED[shape]


@pytest.mark.parametrize("seed", range(60))
def test_blobs_have_the_chosen_gap_for_every_seed(seed):
    random = np.random.RandomState(seed)
    size = int(random.choice([4, 5, 30, 400]))
    spread, gap = random.choice([0.05, 1, 5]), random.choice([0.01, 2, 10])
    X, y = generate("blobs", size, spread, gap, seed)
    margin = SVC(kernel="linear", C=math.inf).fit(X, y).margin_
    assert margin == pytest.approx(gap / 2, abs=1e-4)  # coordinates have four decimals


@pytest.mark.parametrize("shape", sorted(set(SHAPES) - {"blobs"}))
def test_no_line_separates_the_other_shapes(shape):
    with pytest.raises(NotSeparableError):
        SVC(kernel="linear", C=math.inf).fit(*generate(shape, 200, 1.0, 2.0, 0))
