"""SVC among scikit-learn's own tools, on one machine and on a cluster."""

import joblib
import numpy as np
import pytest
from sklearn import svm
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from svmcore import SVC


@parametrize_with_checks([SVC(), SVC(kernel="linear")])
def test_scikit_learns_estimator_checks(estimator, check):
    check(estimator)


def scores(model, jobs=None):
    grid = {"svc__C": [0.1, 10], "svc__kernel": ["linear", "rbf"]}
    search = GridSearchCV(make_pipeline(StandardScaler(), model), grid, cv=3, n_jobs=jobs)
    return search.fit(*load_wine(return_X_y=True)).cv_results_["mean_test_score"]


def test_a_grid_search_over_a_pipeline_scores_as_libsvm_does():
    np.testing.assert_array_equal(scores(SVC()), scores(svm.SVC(tol=1e-8)))


def test_a_grid_search_runs_on_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        with joblib.parallel_config(backend="dask"):
            remote = scores(SVC(), jobs=-1)
        done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    np.testing.assert_array_equal(remote, scores(SVC()))
    assert len(done) == 2
    assert sum(done.values()) > 0
