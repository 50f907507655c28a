import copy
import io
import pickle

import joblib
import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_digits, make_blobs
from sklearn.metrics.pairwise import laplacian_kernel

from svmcore import SVC
from svmcore.estimator import inputs, train


def dumped(model):
    file = io.BytesIO()
    joblib.dump(model, file)
    return file.getvalue()


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("kernel", ["linear", "rbf", laplacian_kernel])
@pytest.mark.parametrize("dump", [pickle.dumps, dumped])
def test_only_support_vectors_are_stored_and_every_attribute_survives(classes, kernel, dump):
    X, y = make_blobs(300, 5, centers=classes, cluster_std=3, random_state=0)
    model = SVC(kernel=kernel, class_weight="balanced", probability=True).fit(
        X, y, np.arange(300) % 3
    )
    stored = dump(model)
    assert {row for row in range(300) if X[row].tobytes() in stored} == set(model.support_)

    loaded = copy.deepcopy(joblib.load(io.BytesIO(stored)))
    for name in (
        "support_",
        "n_support_",
        "support_vectors_",
        "dual_coef_",
        "intercept_",
        "n_iter_",
    ):
        np.testing.assert_array_equal(getattr(loaded, name), getattr(model, name))
    np.testing.assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))
    for before, after in zip(model.pairs_, loaded.pairs_, strict=True):
        np.testing.assert_array_equal(after.rows, before.rows)
        assert after.model.certificate_ == before.model.certificate_
        for name in ("alpha", "C", "y", "margin", "decision", "b_range", "alpha_is_unique"):
            np.testing.assert_array_equal(
                *(getattr(p.model.solution_, name) for p in (before, after))
            )
    assert train(SVC(kernel=kernel), X, y, start=loaded).score(X, y) > 0.9
    with pytest.raises(AttributeError, match="no training row but"):
        _ = loaded.pairs_[0].model.solution_.X


def test_storing_leaves_the_model_whole():
    X, y = make_blobs(60, centers=2, random_state=0)
    model = SVC().fit(X, y)
    pickle.dumps(model)
    np.testing.assert_array_equal(model.solution_.X, X)


def test_many_pairs_share_one_copy_of_the_support_vectors():
    model = SVC(solver="newton").fit(*load_digits(return_X_y=True))
    assert len(dumped(model)) < 2 * model.support_vectors_.nbytes


def test_neither_sparse_rows_nor_a_precomputed_matrix_are_kept(monkeypatch):
    monkeypatch.setattr(inputs, "MOST_DENSE_BYTES", 0)
    X, y = make_blobs(300, 3, centers=2, random_state=0)
    wide = sparse.hstack([X, sparse.csr_array((300, 50))]).tocsr()
    model = SVC().fit(wide, y)
    stored = pickle.dumps(model)
    assert {row for row in range(300) if X[row].tobytes() in stored} == set(model.support_)
    np.testing.assert_array_equal(pickle.loads(stored).predict(wide), model.predict(wide))
    assert len(pickle.dumps(SVC(kernel="precomputed").fit(X @ X.T, y))) < 3 * X.nbytes
