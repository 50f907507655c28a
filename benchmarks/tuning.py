"""The app's grid search against GridSearchCV over LIBSVM: same grid, same folds, one core each."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn import svm
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks.harness import Row, geometric_mean, run
from svmcore.data.dataset import Dataset
from svmcore.evaluation.tuning import MAX_ROWS, make_grid, search
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.folds import make_folds
from svmcore.experiment.settings import TABLE_SETTINGS
from svmcore.experiment.sources import Example, Generated

TARGET = 5
# LIBSVM stops at a looser tolerance, which moves a few rows near the boundary.
AGREEMENT = 0.01
FILES = {"pima-indians-diabetes.csv": "linear", "phoneme.csv": "rbf"}


def _cases(data: Path | None) -> Iterator[tuple[str, Dataset, str]]:
    """Tables of numbers without gaps, so that the peer's pipeline needs only a scaler."""
    cancer = Experiment.on_table(Example("breast_cancer")).dataset()
    moons = Generated("moons", MAX_ROWS, 2.0).dataset
    yield "breast cancer", cancer, "linear"
    yield "breast cancer", cancer, "poly"
    yield "breast cancer", cancer, "rbf"
    yield "moons", moons, "linear"
    yield "moons", moons, "rbf"
    for name, kernel in FILES.items():
        if data is not None and (data / name).exists():
            experiment = Experiment().with_file(name, (data / name).read_bytes())
            yield Path(name).stem, experiment.dataset(), kernel


def _speed_up(dataset: Dataset, kernel: str) -> float:
    folds = make_folds(dataset, max_rows=MAX_ROWS)
    grid = make_grid(dataset, folds, replace(TABLE_SETTINGS, kernel=kernel))
    cells = [
        {
            "svc__C": [settings.C],
            "svc__gamma": [settings.gamma or "scale"],
            "svc__degree": [settings.degree],
        }
        for line in grid
        for settings in line
    ]
    pipeline = make_pipeline(StandardScaler(), svm.SVC(kernel=kernel, coef0=TABLE_SETTINGS.coef0))
    peer = GridSearchCV(pipeline, cells, cv=folds.splits(), refit=False)
    X, y = dataset.features.to_numpy(float)[folds.rows], dataset.y[folds.rows]

    # On one thread, processor time is the wall time of an idle machine.
    with threadpool_limits(1):
        began = time.process_time()
        scores = search(dataset, folds, grid)
        between = time.process_time()
        peer.fit(X, y)
        ended = time.process_time()
    np.testing.assert_allclose(scores.ravel(), peer.cv_results_["mean_test_score"], atol=AGREEMENT)
    return (ended - between) / (between - began)


def measure(data: Path | None) -> Iterator[Row]:
    ratios = {f"{name}, {kernel}": _speed_up(rows, kernel) for name, rows, kernel in _cases(data)}
    mean = geometric_mean(ratios.values())
    each = "; ".join(f"{case} {ratio:.1f}×" for case, ratio in ratios.items())
    yield Row(
        "Tuning, with warm starts along C",
        f"at least {TARGET}× `GridSearchCV` over LIBSVM",
        f"{mean:.1f}× (geometric mean of {each})",
        mean >= TARGET,
    )


if __name__ == "__main__":
    run(measure)
