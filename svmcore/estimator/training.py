"""Fitting an `SVC`: one call of the solver for each pair of classes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy as shallow_copy
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone
from sklearn.utils import check_random_state

from svmcore.errors import FitError, NotSeparableError
from svmcore.estimator.calibration import Calibration, calibrate
from svmcore.estimator.inputs import Inputs, training_inputs, wants_probabilities
from svmcore.estimator.numbered import Rowless
from svmcore.kernels import Floats, Ints
from svmcore.solver import Round, Solution, solve

if TYPE_CHECKING:
    from svmcore.estimator.svc import SVC

CALIBRATION_FOLDS = 5  # as in LIBSVM


@dataclass(frozen=True, eq=False)
class Pair:
    """Two classes' own model, in which f ≥ 0 means `positive`.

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


def rows_by_pair(labels: Ints, classes: int) -> Iterator[tuple[int, int, Ints]]:
    """Each pair of classes with its rows. Two classes have every row, even those of no weight."""
    for i, j in combinations(range(classes), 2):
        yield i, j, ((labels == i) | (labels == j) | (classes == 2)).nonzero()[0]


def places_of(chosen: NDArray[Any], count: int) -> Ints:
    """For each of `count` rows, its position among the chosen ones, or −1."""
    places = np.full(count, -1)
    places[chosen] = np.arange(len(chosen))
    return places


def solver_vectors(pairs: Sequence[Pair], places: Ints) -> Floats:
    """Every pair's support vectors as the solver saw them, each once and at its place."""
    vectors = np.empty((places.max() + 1, pairs[0].model.solution_.support_vectors.shape[1]))
    for pair in pairs:
        solution = pair.model.solution_
        vectors[places[pair.rows[solution.support]]] = solution.support_vectors
    return vectors


def install(model: "SVC", solutions: Sequence[Solution]) -> "SVC":
    """Give the model a solution for each of its pairs, which makes it a fitted one."""
    model._solution = model._pairs = None
    if len(solutions) == 1:
        model._solution, model._pairs = solutions[0], ()
        return model
    pairs = []
    for (i, j, rows), solution in zip(
        rows_by_pair(model._labels, len(model.classes_)), solutions, strict=True
    ):
        part = shallow_copy(model)
        part.classes_, part.class_weight_ = model.classes_[[i, j]], model.class_weight_[[i, j]]
        part._labels, part._rows = (solution.y > 0).astype(np.intp), rows
        part.probability, part.calibration_ = False, None
        pairs.append(Pair(i, j, rows, install(part, [solution])))
    model._pairs = tuple(pairs)
    return model


def _fit(
    model: "SVC",
    inputs: Inputs,
    earlier: dict[tuple[int, int], Solution],
    progress: Callable[[Round], None] | None,
) -> "SVC":
    model.classes_, model.class_weight_ = inputs.classes, inputs.class_weight
    model.solver_, model._labels, model._rows = inputs.route, inputs.labels, None
    pairs = list(rows_by_pair(inputs.labels, len(inputs.classes)))
    solutions = [
        _solve_pair(inputs, i, j, rows, earlier.get((i, j)), progress) for i, j, rows in pairs
    ]
    model.calibration_, model._numbered = None, None
    if wants_probabilities(model):
        model.calibration_ = _calibration(inputs, solutions, model.random_state, progress)
    if inputs.numbered:
        support = np.concatenate(
            [rows[s.support] for (_, _, rows), s in zip(pairs, solutions, strict=True)]
        )
        # A solution knows a repeated row by its first copy's number, so that copy stays too.
        kept = np.union1d(support, inputs.X[support, 0]).astype(np.intp)
        model._numbered = inputs.numbered.only(kept)
        # The solver's kernel holds its whole matrix, or every row, and so must be let go.
        rowless = Rowless(float(inputs.kernel.diagonal(inputs.X[support]).mean()))
        solutions = [replace(solution.completed(), kernel=rowless) for solution in solutions]
    return install(model, solutions)


def _calibration(
    inputs: Inputs,
    solutions: Sequence[Solution],
    random_state: Any,
    progress: Callable[[Round], None] | None,
) -> Calibration:
    """From each row's f in a model that gave it no weight."""
    # Dealt like cards, class by class. StratifiedKFold objects to a class of very few rows.
    shuffled = check_random_state(random_state).permutation(len(inputs.labels))
    fold = shuffled[inputs.labels[shuffled].argsort(kind="stable")].argsort() % CALIBRATION_FOLDS
    f = np.full((len(fold), len(solutions)), np.nan)
    for place in range(CALIBRATION_FOLDS):
        rest = replace(inputs, bounds=np.where(fold == place, 0.0, inputs.bounds), route="newton")
        pairs = rows_by_pair(inputs.labels, len(inputs.classes))
        for (i, j, rows), whole, column in zip(pairs, solutions, f.T, strict=True):
            held = rows[fold[rows] == place]
            if len(held) and np.isin((i, j), inputs.labels[rest.bounds > 0]).all():
                solution = _solve_pair(rest, i, j, rows, whole, progress)
                column[held] = solution.decision_function(inputs.X[held])
    return calibrate(f, inputs.labels, len(inputs.classes), inputs.weights)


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
        solution = solve(
            X, y, inputs.kernel, C, solver=inputs.route, start=start, progress=progress
        )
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
    return solution if X is inputs.X else solution.within(inputs.X, rows)
