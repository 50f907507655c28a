"""scikit-learn's interface to the solver: class labels, weights and one-vs-one."""

import math
from dataclasses import dataclass
from itertools import combinations
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from svmcore.errors import DataError, FitError, MarginLabError, NotSeparableError
from svmcore.kernels import RBF, Floats, Ints, Kernel, Linear, Polynomial
from svmcore.solver import Certificate, Progress, Solution, solve


@dataclass(frozen=True, eq=False)
class Pair:
    """Two classes' own model, in which f > 0 means `positive`.

    `negative` < `positive` index `classes_`, and `rows` index the training rows.
    """

    negative: int
    positive: int
    rows: Ints
    model: "SVC"


class SVC(ClassifierMixin, BaseEstimator):
    """A support vector classifier whose dual is solved exactly. `C=math.inf` is the hard margin.

    Parameters and fitted attributes have the meanings, shapes and signs of `sklearn.svm.SVC`,
    except that a weight of 2 always equals a repeated row, and a weight of 0 an absent one.
    Two classes add `solution_`, `alpha_`, `margin_` and `certificate_`. More classes are fitted
    one against one, and `pairs_` holds each two-class model.
    """

    classes_: NDArray[Any]
    class_weight_: Floats
    kernel_: Kernel
    _solution: Solution | None
    _pairs: tuple[Pair, ...]
    _labels: Ints  # each training row's index in classes_

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        class_weight: dict[Any, float] | str | None = None,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.class_weight = class_weight

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to X (rows, features) and y (rows,). A row's bound on α is C times its weights."""
        train(self, X, y, sample_weight)
        return self

    def pair_decisions(self, X: ArrayLike) -> Floats:
        """Each pair's own f(x), as (rows, pairs)."""
        check_is_fitted(self)
        Z = _dense(validate_data(self, X, reset=False, accept_sparse="csr", dtype=np.float64))
        return np.column_stack([pair.model.solution_.decision_function(Z) for pair in self.pairs_])

    def votes(self, X: ArrayLike) -> Ints:
        """How many pairs each class wins, as (rows, classes)."""
        return self._count_votes(self.pair_decisions(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class with the most votes. A tie goes to the earlier class, as in LIBSVM."""
        winners = self.votes(X).argmax(axis=1)
        return self.classes_[winners]

    def decision_function(self, X: ArrayLike) -> Floats:
        """f(x) for two classes. For more, scikit-learn's blend of votes and confidence."""
        f = self.pair_decisions(X)
        if len(self.classes_) == 2:
            return f[:, 0]
        confidence = np.zeros((len(f), len(self.classes_)))
        for pair, column in zip(self.pairs_, f.T, strict=True):
            confidence[:, pair.positive] += column
            confidence[:, pair.negative] -= column
        return self._count_votes(f) + confidence / (3 * (np.abs(confidence) + 1))

    def _count_votes(self, f: Floats) -> Ints:
        votes = np.zeros((len(f), len(self.classes_)), dtype=np.intp)
        for pair, wins in zip(self.pairs_, f.T > 0, strict=True):
            votes[:, pair.positive] += wins
            votes[:, pair.negative] += ~wins
        return votes

    @property
    def pairs_(self) -> tuple[Pair, ...]:
        """The pairs (0, 1), (0, 2), … (1, 2), … Two classes make one pair, holding this model."""
        check_is_fitted(self)
        return self._pairs or (Pair(0, 1, np.arange(len(self._labels)), self),)

    @property
    def solution_(self) -> Solution:
        """The solver's whole answer, with y = +1 for `classes_[1]`."""
        check_is_fitted(self)
        if self._solution is None:
            raise AttributeError("With more than two classes, each model in pairs_ has its own.")
        return self._solution

    @property
    def alpha_(self) -> Floats:
        """One α a training row."""
        return self.solution_.alpha

    @property
    def margin_(self) -> float:
        """1/‖w‖, infinite when w is zero."""
        return self.solution_.margin

    @property
    def certificate_(self) -> Certificate:
        """The primal and dual values, their gap and the worst KKT violation."""
        return self.solution_.certificate

    @property
    def support_(self) -> NDArray[np.int32]:
        """The training rows with α > 0 in any pair, class by class."""
        rows = np.unique(np.concatenate([p.rows[p.model.solution_.support] for p in self.pairs_]))
        return rows[self._labels[rows].argsort(kind="stable")].astype(np.int32)

    @property
    def n_support_(self) -> NDArray[np.int32]:
        """How many support vectors each class has."""
        rows = self.support_
        return np.bincount(self._labels[rows], minlength=len(self.classes_)).astype(np.int32)

    @property
    def support_vectors_(self) -> Floats:
        """(support vectors, features)"""
        place = self._support_places()
        vectors = np.empty((place.max() + 1, self.n_features_in_))
        for pair in self.pairs_:
            solution = pair.model.solution_
            vectors[place[pair.rows[solution.support]]] = solution.X[solution.support]
        return vectors

    @property
    def dual_coef_(self) -> Floats:
        """αy as (classes − 1, support vectors): a column holds one row's against each rival."""
        place = self._support_places()
        coef = np.zeros((len(self.classes_) - 1, place.max() + 1))
        for pair in self.pairs_:
            solution = pair.model.solution_
            y, alpha = solution.y[solution.support], solution.alpha[solution.support]
            rival = np.where(y > 0, pair.negative, pair.positive - 1)
            coef[rival, place[pair.rows[solution.support]]] = self._sign * y * alpha
        return coef

    @property
    def intercept_(self) -> Floats:
        """b, as (pairs,)."""
        return np.array([pair.model.solution_.b for pair in self.pairs_]) * self._sign

    @property
    def coef_(self) -> Floats:
        """w, as (pairs, features), for the linear kernel."""
        check_is_fitted(self)
        if not isinstance(self.kernel_, Linear):
            raise AttributeError("coef_ is only available when using a linear kernel.")
        return np.array([pair.model.solution_.w for pair in self.pairs_]) * self._sign

    @property
    def _sign(self) -> int:
        # With more than two classes, scikit-learn's coefficients favour a pair's first class.
        return 1 if len(self.classes_) == 2 else -1

    def _support_places(self) -> Ints:
        """Each training row's position in `support_`, or −1."""
        support = self.support_
        place = np.full(len(self._labels), -1)
        place[support] = np.arange(len(support))
        return place

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_pairs")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def train(
    model: SVC,
    X: ArrayLike,
    y: ArrayLike,
    sample_weight: ArrayLike | None = None,
    *,
    start: SVC | None = None,
    progress: Progress | None = None,
) -> SVC:
    """Fit `model` in place, as `fit` does, with a progress callback or a warm start.

    `start` is a model fitted on the same rows. It changes the time taken, not the optimum.
    """
    earlier = (
        {} if start is None else {(p.negative, p.positive): p.model.alpha_ for p in start.pairs_}
    )
    vars(model).pop("_pairs", None)  # a failed fit must not leave the last one half in place
    points, targets = validate_data(model, X, y, accept_sparse="csr", dtype=np.float64, copy=True)
    check_classification_targets(targets)
    points = _dense(points)
    weights = _checked_weights(sample_weight, len(targets))
    present = weights > 0
    classes = np.unique(targets[present])
    if len(classes) < 2:
        raise DataError("The rows that carry weight hold only one class. A margin needs two.")
    labels = np.where(present | np.isin(targets, classes), classes.searchsorted(targets), -1)
    class_weight = compute_class_weight(
        model.class_weight, classes=classes, y=targets[present], sample_weight=weights[present]
    )
    if not (isinstance(model.C, Real) and model.C > 0):
        raise MarginLabError(f"C must be above 0, or inf for a hard margin, not {model.C!r}.")
    bounds = weights * class_weight[labels]
    bounds[bounds > 0] *= model.C
    kernel = _resolve_kernel(model, points, weights)

    def fit_pair(negative: int, positive: int, rows: Ints) -> Solution:
        alpha = earlier.get((negative, positive))
        signs = np.where(labels[rows] == positive, 1.0, -1.0)
        try:
            return solve(
                points[rows],
                signs,
                kernel,
                bounds[rows],
                start=alpha if alpha is not None and len(alpha) == len(rows) else None,
                progress=progress,
            )
        except FitError as error:
            first, second = classes[[negative, positive]].tolist()
            error.pair = first, second
            error.args = (f"Classes {first!r} and {second!r}: {error}",)
            if isinstance(error, NotSeparableError):
                within, error.weights = error.weights, np.zeros(len(labels))
                error.weights[rows] = within
            raise

    model.classes_, model.class_weight_, model.kernel_ = classes, class_weight, kernel
    model._labels = labels
    if len(classes) == 2:
        model._solution, model._pairs = fit_pair(0, 1, np.arange(len(labels))), ()
        return model
    pairs = []
    for i, j in combinations(range(len(classes)), 2):
        rows = ((labels == i) | (labels == j)).nonzero()[0]
        part = SVC.__new__(SVC)
        vars(part).update(vars(model))
        part.classes_, part.class_weight_ = classes[[i, j]], class_weight[[i, j]]
        part._labels = (labels[rows] == j).astype(np.intp)
        part._solution, part._pairs = fit_pair(i, j, rows), ()
        pairs.append(Pair(i, j, rows, part))
    model._solution, model._pairs = None, tuple(pairs)
    return model


def _dense(X: Any) -> Floats:
    return X.toarray() if sparse.issparse(X) else X


def _checked_weights(sample_weight: ArrayLike | None, count: int) -> Floats:
    if sample_weight is None:
        return np.ones(count)
    weights = np.array(sample_weight, dtype=np.float64)
    if weights.shape not in ((), (count,)):
        raise DataError(f"sample_weight must have shape ({count},), not {weights.shape}.")
    if not (weights.min() >= 0 and weights.max() < math.inf):
        raise DataError("Every sample weight must be a finite number, 0 or more.")
    if not weights.any():
        raise DataError("Every sample weight is zero. Give some rows of each class a weight.")
    return np.full(count, weights)


def _resolve_kernel(model: SVC, X: Floats, weights: Floats) -> Kernel:
    if model.kernel == "linear":
        return Linear()
    if model.gamma == "scale":
        mean = np.average(X.mean(axis=1), weights=weights)
        variance = np.average(((X - mean) ** 2).mean(axis=1), weights=weights)
        gamma = float(1 / (X.shape[1] * variance)) if variance else 1.0
    elif model.gamma == "auto":
        gamma = 1 / X.shape[1]
    else:
        gamma = float(model.gamma)
    if model.kernel == "rbf":
        return RBF(gamma)
    if model.kernel == "poly":
        return Polynomial(model.degree, gamma, model.coef0)
    raise MarginLabError(f'kernel must be "linear", "poly" or "rbf", not {model.kernel!r}.')
