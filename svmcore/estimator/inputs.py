"""An estimator's arguments and parameters, checked and turned into what the solver takes."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from svmcore.errors import DataError, MarginLabError, PrecisionError
from svmcore.kernels import RBF, Floats, Ints, Kernel, Linear, Polynomial
from svmcore.solver.gram import CHUNK_VALUES, chunks
from svmcore.solver.route import choose_route


@dataclass(frozen=True, eq=False)
class Inputs:
    X: Floats  # solutions refer to it, so it must not change
    classes: NDArray[Any]
    labels: Ints  # each row's index in `classes`, or −1 if its whole class has no weight
    class_weight: Floats
    bounds: Floats  # C times both weights
    kernel: Kernel
    route: str


def training_inputs(
    model: Any, X: Any, y: Any, sample_weight: ArrayLike | None, copy: bool
) -> Inputs:
    """Check everything, and note the features' count and names on `model`."""
    if not (isinstance(model.C, Real) and float(model.C) > 0):
        raise MarginLabError(f"C must be above 0, or inf for a hard margin, not {model.C!r}.")
    X, y = validate_data(model, X, y, accept_sparse="csr", dtype=np.float64, order="C", copy=copy)
    check_classification_targets(y)
    X = X.toarray() if sparse.issparse(X) else X

    weights = _checked_weights(sample_weight, len(y))
    present = weights > 0
    classes = np.unique(y[present])
    if len(classes) < 2:
        raise DataError("The rows that carry weight hold only one class. A margin needs two.")
    labels = classes.searchsorted(y)
    if not present.all():
        labels[~np.isin(y, classes)] = -1
    class_weight = _class_weight(model.class_weight, classes, y[present], weights[present])
    bounds = weights * class_weight[labels]
    bounds[bounds > 0] *= float(model.C)  # no weight means no bound, even when C is infinite
    kernel, route = resolve_kernel(model, X, weights), choose_route(model.solver, len(X))
    return Inputs(X, classes, labels, class_weight, bounds, kernel, route)


def new_rows(model: Any, X: Any) -> Floats:
    """Rows to score, checked against the features that `model` was fitted on."""
    X = validate_data(model, X, reset=False, accept_sparse="csr", dtype=np.float64)
    return X.toarray() if sparse.issparse(X) else X


def resolve_kernel(model: Any, X: Floats, weights: Floats) -> Kernel:
    """The kernel that the model's parameters name, with γ as a number."""
    if model.kernel == "linear":
        return Linear()
    if model.kernel == "rbf":
        return RBF(_gamma(model.gamma, X, weights))
    if model.kernel == "poly":
        return Polynomial(model.degree, _gamma(model.gamma, X, weights), model.coef0)
    raise MarginLabError(f'kernel must be "linear", "poly" or "rbf", not {model.kernel!r}.')


def _gamma(gamma: object, X: Floats, weights: Floats) -> float:
    if isinstance(gamma, Real):
        return float(gamma)
    if gamma == "auto":
        return 1 / X.shape[1]
    if gamma != "scale":
        raise MarginLabError(f'gamma must be "scale", "auto" or a number above 0, not {gamma!r}.')
    # 1 / (features × the variance of all cells), with each row counted as often as its weight.
    rows, share = weights.nonzero()[0], weights / weights.sum()
    runs, first = [rows[run] for run in chunks(len(rows), CHUNK_VALUES / X.shape[1])], X[rows[0], 0]
    with np.errstate(over="ignore", invalid="ignore"):
        mean = first + sum(np.einsum("i,ij->", share[i], X[i] - first) for i in runs) / X.shape[1]
        spread = sum(float((share[i] * Linear().diagonal(X[i] - mean)).sum()) for i in runs)
    if spread and not 1e-300 < spread < 1e300:
        raise PrecisionError("The features are too large or small for float64. Standardise them.")
    return 1 / spread if spread else 1.0


def _checked_weights(sample_weight: ArrayLike | None, count: int) -> Floats:
    if sample_weight is None:
        return np.ones(count)
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.shape not in ((), (count,)):
        raise DataError(f"sample_weight must have shape ({count},), not {weights.shape}.")
    if not (weights.min() >= 0 and weights.max() < math.inf):
        raise DataError("Every sample weight must be a finite number, 0 or more.")
    if not weights.any():
        raise DataError("Every sample weight is zero. Give some rows of each class a weight.")
    return np.full(count, weights)


def _class_weight(
    choice: object, classes: NDArray[Any], y: NDArray[Any], weights: Floats
) -> Floats:
    if choice is None:
        return np.ones(len(classes))
    found = compute_class_weight(choice, classes=classes, y=y, sample_weight=weights)
    if not (found.min() > 0 and found.max() < math.inf):
        raise MarginLabError(
            "Every class weight must be a finite number above 0. To leave a class out, give its "
            "rows a sample weight of 0."
        )
    return found
