"""scikit-learn's own ways to use an SVC, with only the import changed."""

import inspect
import re
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from sklearn import svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_iris, load_wine, make_blobs, make_classification
from sklearn.ensemble import BaggingClassifier, VotingClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import RFE
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import chi2_kernel, rbf_kernel, sigmoid_kernel
from sklearn.model_selection import cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import scale

from svmcore import SVC, NotSeparableError
from svmcore.estimator import inputs

X, y = load_wine(return_X_y=True)
X = scale(X)


def both(*data, **parameters):
    return SVC(**parameters).fit(*data), svm.SVC(**parameters, tol=1e-10).fit(*data)


def agree(ours, theirs, Z):
    # LIBSVM keeps its kernel values in float32.
    np.testing.assert_allclose(ours.decision_function(Z), theirs.decision_function(Z), atol=1e-4)
    np.testing.assert_array_equal(ours.predict(Z), theirs.predict(Z))


def documents(count, seed):
    random = np.random.RandomState(seed)
    topics = random.randint(3, size=count)
    words = [random.zipf(1.4, 25) % 300 + 100 * topic * (random.rand(25) < 0.3) for topic in topics]
    return [" ".join(f"w{word}" for word in text) for text in words], topics


@pytest.fixture
def stays_sparse(monkeypatch):
    monkeypatch.setattr(inputs, "MOST_DENSE_BYTES", 0)


def test_the_docs_list_every_difference_in_parameters_and_attributes():
    page = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    table = page.partition("## Differences from scikit-learn")[2].partition("\n## ")[0]
    listed = set(re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\| (.*?) \|", table))))
    defaults = [
        {(name, repr(p.default)) for name, p in inspect.signature(kind).parameters.items()}
        for kind in (SVC, svm.SVC)
    ]
    names = [
        {name for name in dir(model) if name[0] != "_"} for model in both(X, y > 0, kernel="linear")
    ]
    assert {name for name, _ in defaults[0] ^ defaults[1]} | (names[0] ^ names[1]) <= listed
    assert listed <= names[0] | names[1] | {"sample_weight", "predict_proba"}


def test_a_scikit_learn_models_parameters_are_taken_as_they_are():
    model = SVC(**svm.SVC().get_params()).fit(X, y)
    assert not hasattr(model, "predict_proba")
    assert (model.fit_status_, model.shape_fit_, model.n_iter_.shape) == (0, X.shape, (3,))
    idle = {"tol": 1.0, "max_iter": 1, "shrinking": False, "verbose": True, "cache_size": 1}
    np.testing.assert_array_equal(SVC(**idle).fit(X, y).dual_coef_, model.dual_coef_)


def test_one_against_one_values_and_broken_ties():
    points, labels = make_blobs(random_state=27)
    grid = np.random.RandomState(0).uniform(points.min(0), points.max(0), (3000, 2))
    agree(*both(points, labels, kernel="linear", decision_function_shape="ovo"), grid)
    ours, theirs = both(points, labels, kernel="linear", break_ties=True)
    agree(ours, theirs, grid)
    assert (ours.predict(grid) != ours.votes(grid).argmax(axis=1)).any()
    with pytest.raises(ValueError, match="break_ties"):
        ours.set_params(decision_function_shape="ovo").predict(grid)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("solver", ["osqp", "newton"])
def test_a_row_on_the_boundary_goes_to_the_later_class(kernel, solver):
    model = SVC(kernel=kernel, solver=solver).fit([[0, 0], [2, 2]], ["a", "b"])
    assert (model.decision_function([[1, 1]]), model.predict([[1, 1]])) == (0, "b")


@pytest.mark.parametrize("kernel", ["linear", "poly", lambda A, B: A @ B.T])
def test_values_that_are_all_tiny_are_no_ties(kernel):
    rows = 1e-7 * np.array([[-2.0], [-1.0], [1.0], [2.0]])
    model = SVC(kernel=kernel, degree=1, gamma=1.0).fit(rows, [0, 0, 1, 1])
    assert model.predict(rows).tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("weights", ["balanced", {0: 2, 1: 1, 2: 5}, {1: 3}, {2: 5}])
def test_a_class_of_no_weight_leaves_class_weight_working(weights):
    model = SVC(class_weight=weights).fit(X, y, sample_weight=y != 2)
    kept = weights if weights == "balanced" else {c: weights.get(c, 1) for c in (0, 1)}
    alone = SVC(class_weight=kept).fit(X[y != 2], y[y != 2])
    np.testing.assert_allclose(model.decision_function(X), alone.decision_function(X), atol=1e-8)


@pytest.mark.parametrize(
    "parameters", [{"kernel": "linear"}, {"kernel": "rbf"}, {"kernel": "poly", "coef0": 1}]
)
@pytest.mark.parametrize("cache_size", [200, 0.01])
def test_text_classification(stays_sparse, parameters, cache_size):
    texts, topics = documents(150, 0)
    vectoriser = TfidfVectorizer().fit(texts)
    rows, new = vectoriser.transform(texts), vectoriser.transform(documents(40, 1)[0])
    ours, theirs = both(rows, topics, cache_size=cache_size, **parameters)
    agree(ours, theirs, new)
    agree(ours, theirs, new.toarray())
    np.testing.assert_array_equal(ours.support_, theirs.support_)
    for name in ["support_vectors_", "dual_coef_", *["coef_"] * (parameters["kernel"] == "linear")]:
        np.testing.assert_allclose(
            getattr(ours, name).toarray(), getattr(theirs, name).toarray(), atol=1e-4
        )
    pair = ours.pairs_[2]
    assert (pair.model.support_vectors_ != rows[pair.rows[pair.model.support_]]).nnz == 0
    assert pair.model.certificate_.violation < 1e-8


def test_small_sparse_input_still_gives_sparse_attributes():
    ours, theirs = both(sparse.csr_array(X), y, kernel="linear")
    agree(ours, theirs, sparse.coo_matrix(X))
    assert sparse.issparse(ours.support_vectors_)


def spelt_oddly(rows):
    """The same matrix in other formats, with int64 and unsorted indices, and with split cells."""
    yield from map(rows.asformat, ("csc", "coo", "lil"))
    data, indices, starts = rows.data, rows.indices, rows.indptr
    yield sparse.csr_array((data, indices.astype(np.int64), starts.astype(np.int64)), rows.shape)
    yield sparse.csr_array(rows.toarray()[:, ::-1])[:, ::-1]
    yield sparse.csr_array((np.repeat(data / 2, 2), np.repeat(indices, 2), 2 * starts), rows.shape)


@pytest.mark.parametrize(
    "parameters", [{"probability": True, "random_state": 0}, {"kernel": "linear", "C": np.inf}]
)
def test_sparse_rows_in_any_form_give_the_dense_model(stays_sparse, parameters):
    dense, labels = np.hstack([X[::4], np.zeros((45, 50))]), y[::4]
    weights = np.arange(45) % 3
    expected = SVC(**parameters).fit(dense, labels, weights)
    method = "predict_proba" if expected.probability else "decision_function"
    for rows in spelt_oddly(sparse.csr_array(dense)):
        found = getattr(SVC(**parameters).fit(rows, labels, weights), method)(rows)
        np.testing.assert_allclose(found, getattr(expected, method)(dense), atol=1e-6)


def test_identical_sparse_rows_are_named_as_dense_ones_are(stays_sparse):
    rows = sparse.csr_array(np.eye(40)[[0, 1, 2, 1]])
    with pytest.raises(NotSeparableError, match="rows 1 and 3"):
        SVC(C=np.inf).fit(rows, [0, 0, 1, 1])


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_precomputed_kernel_also_within_cross_validation(dtype):
    flowers, kinds = load_iris(return_X_y=True)
    K = (flowers.astype(dtype) @ flowers.astype(dtype).T).astype(dtype)
    ours, theirs = both(K, kinds, kernel="precomputed")
    np.testing.assert_array_equal(ours.predict(K[::3]), theirs.predict(K[::3]))
    assert ours.support_vectors_.size == 0
    np.testing.assert_array_equal(
        cross_val_score(ours, K, kinds), cross_val_score(theirs, K, kinds)
    )
    agree(*both(rbf_kernel(X).astype(dtype), y, kernel="precomputed"), rbf_kernel(X[:20] + 1, X))


def test_a_custom_kernel():
    agree(*both(np.abs(X), y, kernel=chi2_kernel), np.abs(X[::2] + 0.1))
    stretch = np.diag(np.arange(1, 14) / 13)
    agree(*both(X, y, kernel=lambda A, B: A @ stretch @ B.T), X[::2] + 0.1)


def test_what_a_callable_gives_for_new_rows_is_checked():
    with pytest.raises(ValueError, match="missing or infinite"):
        SVC(kernel=lambda A, B: A @ B.T).fit(X, y).predict(X * np.nan)
    with pytest.raises(ValueError, match="one column for each"):
        SVC(kernel=lambda A, _: A @ X.T).fit(X, y).predict(X)


@pytest.mark.parametrize(
    "wrong", [{"probability": "no"}, {"break_ties": "no"}, {"cache_size": 0}, {"coef0": "1"}]
)
def test_a_wrong_parameter_is_named(wrong):
    with pytest.raises(ValueError, match=f"{next(iter(wrong))} must be"):
        SVC(kernel="poly", **wrong).fit(X, y)


@pytest.mark.parametrize(
    "wrap",
    [
        OneVsRestClassifier,
        partial(CalibratedClassifierCV, ensemble=False, cv=3),
        partial(BaggingClassifier, n_estimators=3, random_state=0),
        partial(RFE, step=3),
    ],
)
def test_inside_another_estimator(wrap):
    ours, theirs = (wrap(kind(kernel="linear", tol=1e-10)).fit(X, y) for kind in (SVC, svm.SVC))
    method = "decision_function" if hasattr(theirs, "decision_function") else "predict_proba"
    np.testing.assert_allclose(getattr(ours, method)(X), getattr(theirs, method)(X), atol=1e-4)


def test_a_kernel_on_strings():
    def shared_letters(first, second):
        return np.array([[len(set(a) & set(b)) for b in second] for a in first])

    words = ["abc", "abd", "bcd", "xyz", "wxy", "wyz", "abc"]
    agree(*both(words, [0, 0, 0, 1, 1, 1, 0], kernel=shared_letters), ["ab", "zw"])


@pytest.mark.parametrize(
    ("kernel", "rows", "reason"),
    [
        ("sigmoid", X, "not positive semidefinite"),
        (sigmoid_kernel, X, "not positive semidefinite"),
        ("precomputed", sigmoid_kernel(X), "not positive semidefinite"),
        ("precomputed", np.triu(rbf_kernel(X)), "not symmetric"),
        ("precomputed", X, "must be square"),
    ],
)
def test_what_is_no_kernel_is_refused_with_the_reason(kernel, rows, reason):
    with pytest.raises(ValueError, match=reason):
        SVC(kernel=kernel).fit(rows, y)


def test_probabilities_follow_the_real_shares_and_the_seed():
    rows, labels = make_classification(3000, 6, weights=[0.9], flip_y=0.05, random_state=0)
    model = SVC(probability=True, class_weight="balanced", random_state=0).fit(
        rows[:1000], labels[:1000]
    )
    chances = model.predict_proba(rows[1000:])
    assert chances[:, 1].mean() == pytest.approx(labels.mean(), abs=0.02)
    np.testing.assert_allclose(np.exp(model.predict_log_proba(rows[1000:])), chances)
    np.testing.assert_array_equal(
        model.fit(rows[:1000], labels[:1000]).predict_proba(rows[1000:]), chances
    )


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_soft_voting():
    def votes(kind):
        members = [
            ("svc", make_pipeline(kind(probability=True, random_state=0))),
            ("lr", LogisticRegression()),
        ]
        return VotingClassifier(members, voting="soft").fit(X[::2], y[::2]).predict_proba(X[1::2])

    ours, theirs = votes(SVC), votes(svm.SVC)
    assert np.abs(ours - theirs).mean() < 0.02  # each calibrates on folds of its own
    np.testing.assert_array_equal(ours.argmax(axis=1), theirs.argmax(axis=1))


def test_probabilities_with_a_class_of_one_row():
    model = SVC(probability=True).fit([[0], [1], [2], [5], [6], [9]], list("aaabbc"))
    np.testing.assert_allclose(model.predict_proba([[0], [9]]).sum(axis=1), 1)
