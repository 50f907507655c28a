"""The two-class problems that the solver is timed on, and an independent check of its answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import datasets
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.preprocessing import scale

from svmcore import SVC, DataError, read_table
from svmcore.data.dataset import make_dataset
from svmcore.data.label import likeliest_label
from svmcore.data.preprocess import Preprocessor
from svmcore.data.roles import guess_roles
from svmcore.kernels import Floats, Ints

KERNELS = ("linear", "poly", "rbf")
LARGE_ROWS = 4000

# The promise for a soft margin on standardised data, and float64's floor, which may be higher.
EXACT, FLOOR = 1e-7, 1e-15


@dataclass(frozen=True, eq=False)
class Problem:
    """Standardised features, and whether each row is in the largest class."""

    name: str
    X: Floats
    y: Ints
    labels: Ints  # each row's own class
    is_categorical: bool

    @classmethod
    def of(cls, name: str, X: Floats, labels: Ints) -> "Problem":
        y = labels == np.bincount(labels).argmax()
        is_categorical = bool(np.isin(X, (0, 1)).all())
        return cls(name, np.ascontiguousarray(scale(X)), y.astype(np.intp), labels, is_categorical)

    def __str__(self) -> str:
        return f"{self.name} {self.X.shape[0]}×{self.X.shape[1]}"


def parameters(kernel: str, C: float) -> dict[str, Any]:
    """The same for every program. The polynomial is the app's: degree 3 with coef0 = 1."""
    return {"kernel": kernel, "C": C, "coef0": 1.0}


@cache
def real(folder: Path | None) -> tuple[Problem, ...]:
    """Every file in the folder that opens as a labelled table, read as the app would read it."""
    found = []
    for path in sorted(folder.iterdir()) if folder else ():
        try:
            table = read_table(path)
            dataset = make_dataset(table, guess_roles(table, likeliest_label(table)))
        except (DataError, IsADirectoryError):
            continue
        X = Preprocessor(False).fit_transform(dataset.features)
        found.append(Problem.of(path.name, X, dataset.y))
    return tuple(found)


def generated_large() -> Iterator[Problem]:
    """Few columns, many columns, and repeated binary rows."""
    yield Problem.of("moons", *datasets.make_moons(6000, noise=0.3, random_state=0))
    yield Problem.of(
        "clusters", *datasets.make_classification(5000, 20, n_informative=8, random_state=0)
    )
    random = np.random.default_rng(0)
    X = (random.random((6000, 16)) < np.linspace(0.05, 0.5, 16)).astype(float)
    score = X @ random.normal(size=16) + 2 * X[:, -1] * X[:, -2] + random.normal(size=6000) / 2
    yield Problem.of("binary", X, (score > np.median(score)).astype(np.intp))


def builtin_small() -> Iterator[Problem]:
    X, y = datasets.load_iris(return_X_y=True)
    yield Problem.of("iris", X[50:], y[50:])
    yield Problem.of("wine", *datasets.load_wine(return_X_y=True))
    X, y = datasets.load_digits(return_X_y=True)
    yield Problem.of("digits 3, 8", X[np.isin(y, (3, 8))], y[np.isin(y, (3, 8))])
    X, y = datasets.load_breast_cancer(return_X_y=True)
    yield Problem.of("breast cancer", X[:500], y[:500])
    yield Problem.of("moons", *datasets.make_moons(300, noise=0.2, random_state=0))
    yield Problem.of("blobs", *datasets.make_blobs(50, centers=2, random_state=0))


def is_exact(model: SVC, X: Floats, y: Ints, rows: Ints | None = None) -> bool:
    """The KKT conditions from α alone, with scikit-learn's kernels, on all rows or on `rows`."""
    alpha, sign = model.alpha_, np.where(y > 0, 1.0, -1.0)
    rows = np.arange(len(y)) if rows is None else rows
    support = alpha.nonzero()[0]
    points, beta = X[support], (alpha * sign)[support]
    if model.kernel == "linear":
        f = X[rows] @ (beta @ points)
    else:
        chunks = np.array_split(rows, 1 + len(rows) * len(support) // 500_000)
        given = vars(model.kernel_)
        f = np.concatenate(
            [pairwise_kernels(X[i], points, model.kernel, **given) @ beta for i in chunks]
        )
    wanted_b, at_zero, at_C = sign[rows] - f, alpha[rows] == 0, alpha[rows] == model.C
    can_rise = ~np.where(sign[rows] > 0, at_C, at_zero)
    can_fall = ~np.where(sign[rows] > 0, at_zero, at_C)
    violation = wanted_b[can_rise].max() - wanted_b[can_fall].min()
    feasible = (
        alpha.min() >= 0 and alpha.max() <= model.C and abs(beta.sum()) <= 1e-12 * alpha.sum()
    )
    limit = max(EXACT, FLOOR * alpha @ model.kernel_.diagonal(X)) if np.isinf(model.C) else EXACT
    return bool(feasible and violation <= limit)
