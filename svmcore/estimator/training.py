"""Fitting an `SVC`: one call of the solver for each pair of classes."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy as shallow_copy
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from svmcore.errors import FitError, NotSeparableError
from svmcore.estimator.inputs import Inputs, training_inputs
from svmcore.kernels import Ints
from svmcore.solver import Round, Solution, solve

if TYPE_CHECKING:
    from svmcore.estimator.svc import SVC


@dataclass(frozen=True, eq=False)
class Pair:
    """Two classes' own model, in which f > 0 means `positive`.

    `negative` < `positive` index `classes_`, and `rows` index the training rows.
    """

    negative: int
    positive: int
    rows: Ints
    model: "SVC"


def train(
    model: "SVC",
    X: ArrayLike,
    y: ArrayLike,
    sample_weight: ArrayLike | None = None,
    *,
    start: "SVC | None" = None,
    progress: Callable[[Round], None] | None = None,
    copy: bool = True,
) -> "SVC":
    """Fit `model` in place, as `fit` does, with a progress callback or a warm start.

    `start` is a model fitted on the same rows. It changes the time taken, not the optimum.
    `copy=False` saves memory for a caller who will never change X.
    """
    earlier = _solutions(start)
    model._solution = model._pairs = None  # a failed fit must not leave the last one half in place
    return _fit(model, training_inputs(model, X, y, sample_weight, copy), earlier, progress)


def train_along_C(
    model: "SVC",
    X: ArrayLike,
    y: ArrayLike,
    prices: Iterable[float],
    progress: Callable[[Round], None] | None = None,
) -> Iterator["SVC"]:
    """A fitted copy of `model` at each finite C in turn, each started from the one before."""
    base, fitted = clone(model).set_params(C=1.0), None
    inputs = training_inputs(base, X, y, None, copy=True)
    for C in prices:
        earlier, fitted = _solutions(fitted), shallow_copy(base)
        fitted.C = C
        yield _fit(fitted, replace(inputs, bounds=C * inputs.bounds), earlier, progress)


def _solutions(model: "SVC | None") -> dict[tuple[int, int], Solution]:
    return {(p.negative, p.positive): p.model.solution_ for p in model.pairs_} if model else {}


def _fit(
    model: "SVC",
    inputs: Inputs,
    earlier: dict[tuple[int, int], Solution],
    progress: Callable[[Round], None] | None,
) -> "SVC":
    model.classes_, model.class_weight_ = inputs.classes, inputs.class_weight
    model.kernel_, model.solver_, model._labels = inputs.kernel, inputs.route, inputs.labels
    if len(inputs.classes) == 2:
        rows = np.arange(len(inputs.X))
        model._solution = _solve_pair(inputs, 0, 1, rows, earlier.get((0, 1)), progress)
        model._pairs = ()
        return model

    pairs = []
    for i, j in combinations(range(len(inputs.classes)), 2):
        rows = ((inputs.labels == i) | (inputs.labels == j)).nonzero()[0]
        solution = _solve_pair(inputs, i, j, rows, earlier.get((i, j)), progress)
        part = shallow_copy(model)
        part.classes_, part.class_weight_ = inputs.classes[[i, j]], inputs.class_weight[[i, j]]
        part._labels = (solution.y > 0).astype(np.intp)
        part._solution, part._pairs = solution.within(inputs.X, rows), ()
        pairs.append(Pair(i, j, rows, part))
    model._solution, model._pairs = None, tuple(pairs)
    return model


def _solve_pair(
    inputs: Inputs,
    negative: int,
    positive: int,
    rows: Ints,
    earlier: Solution | None,
    progress: Callable[[Round], None] | None,
) -> Solution:
    X = inputs.X if len(rows) == len(inputs.X) else inputs.X[rows]
    y, C = np.where(inputs.labels[rows] == positive, 1.0, -1.0), inputs.bounds[rows]
    start = earlier.start_for(C) if earlier and len(earlier.y) == len(y) else None
    try:
        return solve(X, y, inputs.kernel, C, solver=inputs.route, start=start, progress=progress)
    except FitError as error:
        error.pair = first, second = tuple(inputs.classes[[negative, positive]].tolist())
        message = f"Classes {first!r} and {second!r}: {error}"
        if isinstance(error, NotSeparableError):
            within, error.weights = error.weights, np.zeros(len(inputs.X))
            error.weights[rows] = within
            proof = error.weights.nonzero()[0]
            if len(proof) == 2 and np.array_equal(*inputs.X[proof]):
                message += f" They are rows {proof[0]} and {proof[1]}, counting from 0."
        error.args = (message,)
        raise
