import json
from dataclasses import asdict

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.svm import SVC

from svmcore.estimator.calibration import Calibration, calibrate

pytestmark = pytest.mark.filterwarnings("error")


def noisy(rows=4000):
    random = np.random.RandomState(0)
    f = random.normal(size=(rows, 1))
    return f, (random.rand(rows) < expit(2 * f[:, 0] - 3)).astype(int)


def test_it_recovers_the_true_sigmoid_and_the_rare_class_share():
    f, y = noisy()
    found = calibrate(f, y, 2)
    assert found.slopes + found.intercepts == pytest.approx((2, -3), abs=0.2)
    assert found.probabilities(f)[:, 1].mean() == pytest.approx(y.mean(), abs=1e-3)


def test_two_classes_agree_with_scikit_learn():
    X, y = noisy(600)
    model = SVC(class_weight="balanced").fit(X[:300], y[:300])
    theirs = CalibratedClassifierCV(FrozenEstimator(model)).fit(X[300:], y[300:])
    f = model.decision_function(X[300:])[:, None]
    ours = calibrate(f, y[300:], 2).probabilities(f)
    np.testing.assert_allclose(ours, theirs.predict_proba(X[300:]), atol=1e-4)


def test_many_classes_recover_the_true_probabilities():
    random = np.random.RandomState(1)
    scores = random.normal(size=(6000, 3))
    truth = softmax(2 * scores + [0, 1, -2], axis=1)
    y = (random.rand(len(truth), 1) > truth.cumsum(axis=1)).sum(axis=1)
    f = scores[:, [1, 2, 2]] - scores[:, [0, 0, 1]]
    found = calibrate(f, y, 3).probabilities(f)
    assert np.abs(found - truth).mean() < 0.01
    np.testing.assert_allclose(found.sum(axis=1), 1)


def test_a_weight_is_a_repeated_row():
    f, y = noisy(200)
    weights = np.arange(200) % 3
    weighted = calibrate(f, y, 2, weights.astype(float))
    repeated = calibrate(f.repeat(weights, axis=0), y.repeat(weights), 2)
    np.testing.assert_allclose(weighted.probabilities(f), repeated.probabilities(f), atol=1e-7)


@pytest.mark.parametrize("factor", [-1, 0, np.nan])
def test_values_that_say_nothing_give_every_row_the_class_share(factor):
    f, y = noisy()
    found = calibrate(factor * f, y, 2)
    np.testing.assert_allclose(found.probabilities(f)[:, 1], y.mean(), atol=1e-3)
    assert (found.decision_at(0.01), found.decision_at(0.5)) == (-np.inf, np.inf)


def test_four_rows_that_separate_claim_no_certainty():
    f = np.array([[-1.0], [-1], [1], [1]])
    found = calibrate(f, np.array([0, 0, 1, 1]), 2).probabilities(f)[:, 1]
    np.testing.assert_allclose(found, [0.25, 0.25, 0.75, 0.75])


def test_decision_at_undoes_the_sigmoid():
    found = Calibration((2.0,), (-3.0,))
    assert found.probabilities(np.array([[found.decision_at(0.05)]]))[0, 1] == pytest.approx(0.05)
    assert (found.decision_at(0), found.decision_at(1.5)) == (-np.inf, np.inf)


def test_it_survives_json():
    found = calibrate(*noisy(100), 2)
    fields = json.loads(json.dumps(asdict(found), allow_nan=False))
    assert Calibration(**{name: tuple(values) for name, values in fields.items()}) == found
