"""What a fitted SVC shows, in scikit-learn's shapes and signs, all read from its solutions."""

from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.exceptions import NotFittedError

from svmcore.estimator.calibration import Calibration
from svmcore.estimator.numbered import NumberedRows
from svmcore.estimator.training import Pair, places_of, solver_vectors
from svmcore.kernels import Floats, Ints, Linear
from svmcore.solver import Certificate, Solution

if TYPE_CHECKING:
    from svmcore.estimator.svc import SVC


class FittedAttributes:
    classes_: NDArray[Any]
    class_weight_: Floats
    kernel_: Any  # one of the three kernels with γ as a number, or else `kernel` as it was given
    solver_: str
    shape_fit_: tuple[int, ...]
    calibration_: Calibration | None
    _solution: Solution | None
    _pairs: tuple[Pair, ...] | None
    _labels: Ints  # each training row's index in classes_
    _rows: Ints | None  # for a pair's model: its rows among those of the whole model
    _numbered: NumberedRows | None  # the support vectors, where the solver saw only their numbers
    _is_sparse: bool

    @property
    def pairs_(self) -> tuple[Pair, ...]:
        """The pairs (0, 1), (0, 2), … (1, 2), … Two classes make one pair, holding this model."""
        self._check_fitted()
        return self._pairs or (Pair(0, 1, np.arange(len(self._labels)), cast("SVC", self)),)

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
    def support_vectors_(self) -> Any:
        """(support vectors, features), sparse if X was, and empty for a precomputed kernel."""
        rows = self.support_.astype(np.intp)
        if self._numbered:
            return self._like_X(
                self._numbered.take(rows if self._rows is None else self._rows[rows])
            )
        return self._like_X(solver_vectors(self.pairs_, self._support_places()))

    @property
    def dual_coef_(self) -> Any:
        """αy as (classes − 1, support vectors): a column holds one row's against each rival."""
        place = self._support_places()
        coef = np.zeros((len(self.classes_) - 1, place.max() + 1))
        for pair in self.pairs_:
            solution = pair.model.solution_
            y, alpha = solution.y[solution.support], solution.alpha[solution.support]
            rival = np.where(y > 0, pair.negative, pair.positive - 1)
            coef[rival, place[pair.rows[solution.support]]] = self._sign * y * alpha
        return self._like_X(coef)

    @property
    def intercept_(self) -> Floats:
        """b, as (pairs,)."""
        return np.array([pair.model.solution_.b for pair in self.pairs_]) * self._sign

    @property
    def coef_(self) -> Any:
        """w, as (pairs, features), for the linear kernel."""
        self._check_fitted()
        if not self._is_linear:
            raise AttributeError("coef_ is only available when using a linear kernel.")
        solutions = [pair.model.solution_ for pair in self.pairs_]
        if self._numbered:
            beta = self._numbered.weights([solution.f for solution in solutions])
            return self._like_X(sparse.csr_array(beta.T * self._sign) @ self._numbered.rows)
        return self._like_X(np.array([solution.w for solution in solutions]) * self._sign)

    @property
    def n_iter_(self) -> NDArray[np.int32]:
        """OSQP's iterations, or Newton's rounds, as (pairs,)."""
        routes = (pair.model.solution_.route for pair in self.pairs_)
        return np.array([route.iterations or route.rounds for route in routes], dtype=np.int32)

    @property
    def fit_status_(self) -> int:
        """Always 0: a fit that reaches no certified optimum raises an error."""
        self._check_fitted()
        return 0

    @property
    def _is_linear(self) -> bool:
        return isinstance(self.kernel_, Linear)

    def _like_X(self, values: Any) -> Any:
        return sparse.csr_matrix(values) if self._is_sparse else values

    @property
    def _sign(self) -> int:
        # With more than two classes, scikit-learn's coefficients favour a pair's first class.
        return 1 if len(self.classes_) == 2 else -1

    def _support_places(self) -> Ints:
        """Each training row's position in `support_`, or −1."""
        return places_of(self.support_, len(self._labels))

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("This SVC is not fitted yet. Call fit first.")

    def __sklearn_is_fitted__(self) -> bool:
        return getattr(self, "_pairs", None) is not None
