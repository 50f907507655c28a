"""The classifier: one exact two-class solution for each pair of classes."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from svmcore.estimator.inputs import new_rows
from svmcore.estimator.training import Pair, train
from svmcore.kernels import Floats, Ints, Kernel, Linear
from svmcore.solver import Certificate, Solution


class SVC(ClassifierMixin, BaseEstimator):
    """A support vector classifier whose dual is solved exactly. `C=math.inf` is the hard margin.

    Parameters and fitted attributes have the meanings, shapes and signs of `sklearn.svm.SVC`,
    except that a weight of 2 always equals a repeated row, and a weight of 0 an absent one.
    Two classes add `solution_`, `alpha_`, `margin_` and `certificate_`. More classes are fitted
    one against one, and `pairs_` holds each two-class model. `solver` is "osqp", "newton", or
    "auto" for OSQP up to 1,000 rows. Both reach the same optimum, and Newton does so sooner.
    """

    classes_: NDArray[Any]
    class_weight_: Floats
    kernel_: Kernel
    solver_: str
    _solution: Solution | None
    _pairs: tuple[Pair, ...] | None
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
        solver: str = "auto",
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.class_weight = class_weight
        self.solver = solver

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to X (rows, features) and y (rows,). A row's bound on α is C times its weights."""
        train(self, X, y, sample_weight)
        return self

    def pair_decisions(self, X: ArrayLike) -> Floats:
        """Each pair's own f(x), as (rows, pairs)."""
        self._check_fitted()
        Z = new_rows(self, X)
        return np.column_stack([pair.model.solution_.decision_function(Z) for pair in self.pairs_])

    def votes(self, X: ArrayLike) -> Ints:
        """How many pairs each class wins, as (rows, classes)."""
        return self.count_votes(self.pair_decisions(X))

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
        return self.count_votes(f) + confidence / (3 * (np.abs(confidence) + 1))

    def count_votes(self, f: Floats) -> Ints:
        """`votes`, from the `pair_decisions` f."""
        votes = np.zeros((len(f), len(self.classes_)), dtype=np.intp)
        for pair, wins in zip(self.pairs_, f.T > 0, strict=True):
            votes[:, pair.positive] += wins
            votes[:, pair.negative] += ~wins
        return votes

    @property
    def pairs_(self) -> tuple[Pair, ...]:
        """The pairs (0, 1), (0, 2), … (1, 2), … Two classes make one pair, holding this model."""
        self._check_fitted()
        return self._pairs or (Pair(0, 1, np.arange(len(self._labels)), self),)

    @property
    def solution_(self) -> Solution:
        """The solver's whole answer, with y = +1 for `classes_[1]`."""
        self._check_fitted()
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
        self._check_fitted()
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

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("This SVC is not fitted yet. Call fit first.")

    def __sklearn_is_fitted__(self) -> bool:
        return getattr(self, "_pairs", None) is not None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
