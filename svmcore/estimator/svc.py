"""The classifier: one exact two-class solution for each pair of classes."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if

from svmcore.errors import MarginLabError
from svmcore.estimator.attributes import FittedAttributes
from svmcore.estimator.inputs import dense_parts, new_rows, wants_probabilities
from svmcore.estimator.numbered import KernelFunction
from svmcore.estimator.pickling import Packed
from svmcore.estimator.ties import later_wins, settle_ties
from svmcore.estimator.training import install, train
from svmcore.kernels import Floats, Ints


class SVC(FittedAttributes, ClassifierMixin, BaseEstimator):
    """A support vector classifier whose dual is solved exactly. `C=math.inf` is the hard margin.

    Parameters and fitted attributes have the meanings, shapes and signs of `sklearn.svm.SVC`,
    except that a weight of 2 always equals a repeated row, and a weight of 0 an absent one.
    Two classes add `solution_`, `alpha_`, `margin_` and `certificate_`. More classes are fitted
    one against one, and `pairs_` holds each two-class model. `solver` is "osqp", "newton", or
    "auto" for OSQP up to 1,000 rows. Both reach the same optimum, and Newton does so sooner.
    The optimum is exact, so `tol`, `max_iter`, `shrinking` and `verbose` have no effect.
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str | KernelFunction = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool = False,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: dict[Any, float] | str | None = None,
        verbose: bool = False,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: Any = None,
        solver: str = "auto",
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.shrinking = shrinking
        self.probability = probability
        self.tol = tol
        self.cache_size = cache_size
        self.class_weight = class_weight
        self.verbose = verbose
        self.max_iter = max_iter
        self.decision_function_shape = decision_function_shape
        self.break_ties = break_ties
        self.random_state = random_state
        self.solver = solver

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to X (rows, features) and y (rows,). A row's bound on α is C times its weights."""
        train(self, X, y, sample_weight)
        return self

    def pair_decisions(self, X: ArrayLike) -> Floats:
        """Each pair's own f(x), as (rows, pairs)."""
        self._check_fitted()
        Z = new_rows(self, X)
        if self._numbered:
            functions = [pair.model.solution_.f for pair in self.pairs_]
            return settle_ties(self._numbered.decisions(Z, functions, self._is_linear), functions)
        # Each function copies its support vectors, so they are made one at a time.
        one_by_one = (pair.model.solution_.f for pair in self.pairs_)
        return np.hstack(
            [
                settle_ties(np.concatenate([f(part) for part in dense_parts(Z)])[:, None], [f])
                for f in one_by_one
            ]
        )

    def votes(self, X: ArrayLike) -> Ints:
        """How many pairs each class wins, as (rows, classes)."""
        return self._count_votes(self.pair_decisions(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class with the most votes. Of classes with as many, the earlier or the surer wins."""
        self._check_fitted()
        if self.break_ties and self.decision_function_shape == "ovo":
            raise MarginLabError('break_ties must be False when decision_function_shape is "ovo".')
        by_confidence = self.break_ties and len(self.classes_) > 2
        scores = self.decision_function(X) if by_confidence else self.votes(X)
        return self.classes_[scores.argmax(axis=1)]

    @available_if(wants_probabilities)
    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's probability, as (rows, classes), calibrated on held-out rows."""
        f = self.pair_decisions(X)
        if self.calibration_ is None:
            raise NotFittedError("This SVC was fitted with probability=False. Fit it again.")
        return self.calibration_.probabilities(f)

    @available_if(wants_probabilities)
    def predict_log_proba(self, X: ArrayLike) -> Floats:
        return np.log(self.predict_proba(X))

    def decision_function(self, X: ArrayLike) -> Floats:
        """f(x) for two classes. For more, votes blended with confidence, or each pair's −f."""
        f = self.pair_decisions(X)
        if len(self.classes_) == 2:
            return f[:, 0]
        if self.decision_function_shape == "ovo":
            return self._sign * f
        confidence = np.zeros((len(f), len(self.classes_)))
        for pair, column in zip(self.pairs_, f.T, strict=True):
            confidence[:, pair.positive] += column
            confidence[:, pair.negative] -= column
        return self._count_votes(f) + confidence / (3 * (np.abs(confidence) + 1))

    def _count_votes(self, f: Floats) -> Ints:
        """`votes`, from the `pair_decisions` f."""
        votes = np.zeros((len(f), len(self.classes_)), dtype=np.intp)
        for pair, wins in zip(self.pairs_, later_wins(f).T, strict=True):
            votes[:, pair.positive] += wins
            votes[:, pair.negative] += ~wins
        return votes

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = not tags.input_tags.pairwise
        return tags

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if self.__sklearn_is_fitted__():
            packed = Packed.of(self, self._labels)
            state |= {"_packed": packed, "_labels": None, "_solution": None, "_pairs": None}
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        packed = state.pop("_packed", None)
        super().__setstate__(state)
        if packed is not None:
            self._labels = packed.labels.astype(np.intp)
            install(self, packed.solutions(len(self.classes_)))
