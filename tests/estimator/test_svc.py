import pickle
from math import inf

import numpy as np
import pandas as pd
import pytest
from sklearn import svm
from sklearn.datasets import load_iris, load_wine, make_moons
from sklearn.exceptions import NotFittedError
from sklearn.preprocessing import scale

from svmcore import SVC, DataError, NotSeparableError
from svmcore.errors import MarginLabError
from svmcore.estimator import train

MOONS = make_moons(200, noise=0.3, random_state=0)
WINE = scale(load_wine().data), np.array(["c", "a", "b"])[load_wine().target]
IRIS = load_iris(return_X_y=True)


def test_alpha_is_never_signed_and_f_favours_the_second_class():
    model = SVC(kernel="linear", C=inf).fit([[0], [2]], ["yes", "no"])
    assert model.classes_.tolist() == ["no", "yes"]
    assert model.alpha_ == pytest.approx([0.5, 0.5])
    assert model.dual_coef_[0] == pytest.approx([-0.5, 0.5])
    assert model.decision_function([[0], [3]]) == pytest.approx([1, -2])
    assert model.margin_ == pytest.approx(1)
    assert model.certificate_.gap == pytest.approx(0)
    assert model.pairs_[0].model is model


@pytest.mark.parametrize("data", [MOONS, WINE], ids=["two classes", "three classes"])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize(
    "given", [{}, {"C": 10, "gamma": "auto", "coef0": 1, "degree": 2, "class_weight": "balanced"}]
)
def test_every_fitted_attribute_agrees_with_libsvm(data, kernel, given):
    X, y = data
    ours = SVC(kernel=kernel, **given).fit(X, y)
    theirs = svm.SVC(kernel=kernel, tol=1e-10, **given).fit(X, y)
    for name in ("classes_", "support_", "n_support_", "support_vectors_", "class_weight_"):
        np.testing.assert_array_equal(getattr(ours, name), getattr(theirs, name), strict=True)
    # LIBSVM keeps kernel values in float32, which limits it whatever its tolerance.
    np.testing.assert_allclose(ours.dual_coef_, theirs.dual_coef_, atol=1e-3 * ours.C)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-4)
    f = theirs.decision_function(X)
    np.testing.assert_allclose(ours.decision_function(X), f, atol=1e-4 * np.abs(f).max())
    np.testing.assert_array_equal(ours.predict(X), theirs.predict(X))
    assert hasattr(ours, "coef_") == (kernel == "linear")
    if kernel == "linear":
        np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=1e-4)


@pytest.mark.parametrize("class_weight", [None, "balanced", {"a": 3.0}])
def test_a_weight_is_a_count_of_repeats(class_weight):
    X, y = WINE
    counts = np.random.default_rng(0).integers(0, 4, len(y))
    weighted = SVC(class_weight=class_weight).fit(X, y, counts)
    repeated = SVC(class_weight=class_weight).fit(X.repeat(counts, axis=0), y.repeat(counts))
    assert weighted.kernel_.gamma == pytest.approx(repeated.kernel_.gamma, rel=1e-12)
    np.testing.assert_allclose(weighted.pair_decisions(X), repeated.pair_decisions(X), atol=1e-7)


def test_rows_without_weight_are_absent_even_under_a_hard_margin():
    X, y = IRIS
    model = SVC(kernel="linear", C=inf).fit(X, y, y != 1)
    assert model.classes_.tolist() == [0, 2]
    assert not model.alpha_[y == 1].any()
    assert model.margin_ == SVC(kernel="linear", C=inf).fit(X[y != 1], y[y != 1]).margin_


def test_each_pair_is_the_two_class_model_of_its_rows():
    X, y = WINE
    model = SVC(gamma=0.1).fit(X, y)
    assert [(pair.negative, pair.positive) for pair in model.pairs_] == [(0, 1), (0, 2), (1, 2)]
    for pair, f in zip(model.pairs_, model.pair_decisions(X).T, strict=True):
        alone = SVC(gamma=0.1).fit(X[pair.rows], y[pair.rows])
        assert pair.model.classes_.tolist() == alone.classes_.tolist()
        assert np.array_equal(pair.model.alpha_, alone.alpha_)
        assert np.array_equal(pair.model.support_vectors_, alone.support_vectors_)
        assert f == pytest.approx(alone.decision_function(X))
    assert (model.votes(X).sum(axis=1) == 3).all()
    assert not hasattr(model, "alpha_")


def test_a_refusal_names_its_pair_and_survives_pickling():
    X, y = IRIS
    model = SVC(kernel="linear").fit(X, y)
    with pytest.raises(NotSeparableError, match="Classes 1 and 2") as refusal:
        model.set_params(C=inf).fit(X, y)
    error = pickle.loads(pickle.dumps(refusal.value))
    u = error.weights
    assert error.pair == (1, 2)
    assert np.bincount(y, u) == pytest.approx([0, 1, 1])
    assert u[y == 1] @ X[y == 1] == pytest.approx(u[y == 2] @ X[y == 2], abs=1e-13)
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_identical_rows_with_opposite_labels_are_named():
    with pytest.raises(NotSeparableError, match="rows 1 and 3"):
        SVC(C=inf).fit([[9, 9], [1, 2], [3, 3], [1, 2], [0, 0]], ["a", "b", "b", "c", "c"])


def test_a_warm_start_reaches_the_same_model_and_reports_progress():
    X, y = WINE
    stages = []
    earlier = SVC(C=0.3).fit(X, y)
    warm = train(SVC(), X, y, start=earlier, progress=lambda state: stages.append(state.stage))
    np.testing.assert_allclose(warm.pair_decisions(X), SVC().fit(X, y).pair_decisions(X), atol=1e-7)
    assert stages.count("warm") == 3


def test_changing_the_data_after_a_fit_does_not_change_the_model():
    X, y = MOONS[0].copy(), MOONS[1]
    model = SVC().fit(X, y)
    X[:] = 0
    assert model.certificate_.violation <= 1e-8


def test_refitting_on_an_array_forgets_the_column_names():
    X, y = MOONS
    model = SVC().fit(pd.DataFrame(X, columns=["a", "b"]), y)
    assert model.feature_names_in_.tolist() == ["a", "b"]
    assert not hasattr(model.fit(X, y), "feature_names_in_")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"C": 0}, "C must"),
        ({"C": np.nan}, "C must"),
        ({"kernel": "cubic"}, "kernel must"),
        ({"gamma": "large"}, "gamma must"),
        ({"kernel": "poly", "coef0": -1}, "positive semidefinite"),
        ({"class_weight": {0: -1}}, "class weight"),
    ],
)
def test_bad_parameters_are_named(given, cause):
    with pytest.raises(MarginLabError, match=cause):
        SVC(**given).fit(*MOONS)


def test_negative_sample_weights_are_refused():
    with pytest.raises(DataError, match="sample weight"):
        SVC().fit(*MOONS, -np.ones(200))
