"""An estimator's arguments and parameters, checked and turned into what the solver takes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, validate_data

from svmcore.errors import DataError, MarginLabError
from svmcore.estimator.named_kernels import resolve_kernel
from svmcore.estimator.numbered import (
    NumberedRows,
    number_matrix,
    number_sparse,
    sparse_function,
)
from svmcore.kernels import Floats, Ints, Kernel
from svmcore.solver.gram import CHUNK_VALUES, chunks
from svmcore.solver.route import choose_route

# Sparse rows are solved as dense ones, which is quicker, while that takes no more bytes than this.
MOST_DENSE_BYTES = 32 * 2**20
UNSET_PROBABILITY = "deprecated"  # scikit-learn's default, which means False


@dataclass(frozen=True, eq=False)
class Inputs:
    X: Floats  # solutions refer to it, so it must not change
    kernel: Kernel  # on the rows of X
    classes: NDArray[Any]
    labels: Ints  # each row's index in `classes`, or −1 if its whole class has no weight
    class_weight: Floats
    weights: Floats  # the sample weights
    bounds: Floats  # C times both weights
    route: str
    numbered: NumberedRows | None  # the user's rows, where X holds only their numbers


def training_inputs(
    model: Any, X: Any, y: Any, sample_weight: ArrayLike | None, copy: bool
) -> Inputs:
    """Check everything, and note on `model` what it keeps of X: its shape, names and kernel."""
    _check_parameters(model)
    if callable(model.kernel):  # its rows may be anything, such as strings
        y = validate_data(model, y=y)
        validate_data(model, X, skip_check_array=True)
        check_consistent_length(X, y)
    elif model.kernel == "precomputed":
        X, y = validate_data(model, X, y, dtype=[np.float64, np.float32])
    else:
        X, y = validate_data(
            model, X, y, accept_sparse="csr", dtype=np.float64, order="C", copy=copy
        )
    check_classification_targets(y)
    model.shape_fit_, model._is_sparse = getattr(X, "shape", (len(y),)), sparse.issparse(X)

    weights = _checked_weights(sample_weight, len(y))
    row_weight = _class_weights(model.class_weight, y, weights)
    bounds = weights * row_weight
    present = bounds > 0
    classes, first = np.unique(y[present], return_index=True)
    if len(classes) < 2:
        raise DataError("The rows that carry weight hold only one class. A margin needs two.")
    labels = classes.searchsorted(y)
    if not present.all():
        labels[~np.isin(y, classes)] = -1
    bounds[present] *= float(model.C)  # no weight means no bound, even when C is infinite
    route = choose_route(model.solver, len(y))
    X, kernel, numbered = _for_the_solver(model, X, weights)
    class_weight = row_weight[present][first]
    return Inputs(X, kernel, classes, labels, class_weight, weights, bounds, route, numbered)


def new_rows(model: Any, X: Any) -> Any:
    """Rows to score, checked against the features that `model` was fitted on."""
    if model._numbered and model._numbered.function is model.kernel_:  # the user's own function
        return _as_given(X)
    accepted = False if model.kernel_ == "precomputed" else "csr"
    X = validate_data(model, X, reset=False, accept_sparse=accepted, dtype=np.float64)
    return _canonical(X) if sparse.issparse(X) else X


def dense_parts(X: Any) -> Iterator[Floats]:
    """A dense table whole, or a sparse one a few rows at a time."""
    if not sparse.issparse(X):
        return iter([X])
    return (X[run].toarray() for run in chunks(X.shape[0], 4 * CHUNK_VALUES / X.shape[1]))


def wants_probabilities(model: Any) -> bool:
    return bool(model.probability) and model.probability != UNSET_PROBABILITY


def _check_parameters(model: Any) -> None:
    """The kernel and the solver check their own."""
    demands = {
        "C": (_is_positive(model.C), "above 0, or inf for a hard margin"),
        "cache_size": (_is_positive(model.cache_size), "a number of MB above 0"),
        "coef0": (model.kernel != "poly" or isinstance(model.coef0, Real), "a number"),
        "probability": (model.probability in (True, False, UNSET_PROBABILITY), "True or False"),
        "break_ties": (model.break_ties in (True, False), "True or False"),
        "decision_function_shape": (
            model.decision_function_shape in ("ovr", "ovo"),
            '"ovr" or "ovo"',
        ),
    }
    for name, (is_met, demand) in demands.items():
        if not is_met:
            raise MarginLabError(f"{name} must be {demand}, not {getattr(model, name)!r}.")


def _is_positive(value: object) -> bool:
    return isinstance(value, Real) and float(value) > 0


def _for_the_solver(
    model: Any, X: Any, weights: Floats
) -> tuple[Floats, Kernel, NumberedRows | None]:
    """The solver's rows and kernel and, where those rows are mere numbers, the user's rows."""
    count, everyone = len(weights), np.arange(len(weights))
    if callable(model.kernel):
        model.kernel_, X = model.kernel, _as_given(X)
        return *number_matrix(model.kernel(X, X), count), NumberedRows(model.kernel, everyone, X)
    if model.kernel == "precomputed":
        model.kernel_ = model.kernel
        return *number_matrix(X, count), NumberedRows(None, everyone, None)
    if sparse.issparse(X):
        X = X.toarray() if _is_better_dense(X) else _canonical(X)
    kernel = model.kernel_ = resolve_kernel(model, X, weights)
    if not sparse.issparse(X):
        return X, kernel, None
    function = sparse_function(model.kernel, kernel)
    numbers, lookup = number_sparse(X, function, kernel, model.cache_size * 2**20)
    return numbers, lookup, NumberedRows(function, everyone, X)


def _is_better_dense(X: Any) -> bool:
    """Whether it is small, or so full that its dense form is at most twice as large."""
    stored = X.data.nbytes + X.indices.nbytes
    return bool(8 * math.prod(X.shape) <= max(MOST_DENSE_BYTES, 2 * stored))


def _canonical(X: Any) -> Any:
    """A copy with one entry a cell. A cell in two entries would give its row the wrong length."""
    X = sparse.csr_array(X, copy=True)
    X.sum_duplicates()
    return X


def _as_given(X: Any) -> Any:
    """A callable kernel's rows. Only a sparse format whose rows cannot be picked is changed."""
    return X.tocsr() if sparse.issparse(X) else X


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


def _class_weights(choice: object, y: NDArray[Any], weights: Floats) -> Floats:
    """The weight of each row's class."""
    found = np.ones(len(y))
    if choice is None:
        return found
    # A class with no weight has no part in a balance, but a dict may still name it.
    rows = weights > 0 if choice == "balanced" else slice(None)
    classes, labels = np.unique(y[rows], return_inverse=True)
    found[rows] = compute_class_weight(
        choice, classes=classes, y=y[rows], sample_weight=weights[rows]
    )[labels]
    if not (found.min() >= 0 and found.max() < math.inf):
        raise MarginLabError("Every class weight must be a finite number, 0 or more.")
    return found
