"""Every optimal α of a solved problem, of which the solver gives only one.

All optima share w and Σ αᵢyᵢ = 0, and agree on each row that is off the margin. So they are the
solver's α plus a move d of the rows on the margin, with Σ dᵢyᵢ(φ(xᵢ), 1) = 0. Those equations are
linear, and each question about the optima is a small linear program.
"""

from dataclasses import dataclass
from decimal import ROUND_CEILING, Context

import numpy as np
from scipy import sparse
from scipy.linalg import orth
from scipy.optimize import linprog

from svmcore.kernels import Floats, Ints
from svmcore.solver import Solution

MAX_MOVABLE = 2_000  # rows on the margin; past this, only the solver's own α is considered
ACCURACY = 1e-7  # as a share of the largest α: the linear program's own tolerance
LEAST_SUPPORT = 1e-5  # as a share of the largest α: safely above that tolerance
DEPENDENT = 1e-12  # an eigenvalue of K below this share of the largest is rounding
NOISE = 1e-8  # relative; the error in α must not lift a bound of 0.25 to 0.2501


@dataclass(frozen=True, eq=False)
class Optima:
    alpha: Floats  # the solver's
    C: Floats
    movable: Ints  # the rows whose α may differ between optima
    equations: Floats  # (equations, movable): their product with α is the same at every optimum

    @classmethod
    def of(cls, solution: Solution) -> "Optima":
        on = np.flatnonzero(np.abs(solution.y * solution.decision - 1) <= solution.tolerance)
        if solution.alpha_is_unique or not 0 < len(on) <= MAX_MOVABLE:
            return cls(solution.alpha, solution.C, on[:0], np.empty((0, 0)))
        X = solution.X[on]
        if solution.w is None:
            K = solution.kernel(X, X)
            span = orth(K + K.diagonal().mean(), DEPENDENT)  # the constant stands for the 1
        else:
            spread = np.ptp(X, axis=0)
            varied = (X - X[0])[:, spread > 0] / spread[spread > 0]
            span = orth(np.column_stack([varied, np.ones(len(on))]), DEPENDENT**0.5)
        return cls(solution.alpha, solution.C, on, span.T * solution.y[on])

    def any_between(self, low: Floats, high: Floats) -> bool:
        """Whether some optimum has each α between these limits."""
        error = ACCURACY * self.alpha.max()
        low, high = np.maximum(low - error, 0), np.minimum(high + error, self.C)
        outside = (self.alpha < low) | (self.alpha > high)
        if not outside.any():
            return True
        if np.delete(outside, self.movable).any() or (low > high).any():
            return False
        return self._least(low, high, None) is not None

    def any_supported_by(self, rows: Ints) -> bool:
        """Whether these rows, and no others, are the support vectors of some optimum."""
        chosen = np.isin(np.arange(len(self.alpha)), rows)
        if (chosen == (self.alpha > 0)).all():
            return True
        if np.delete(chosen != (self.alpha > 0), self.movable).any():
            return False
        low = chosen * LEAST_SUPPORT * self.alpha.max()
        return self._least(low, np.where(chosen, self.C, 0.0), None) is not None

    def least_bound(self, weights: Floats) -> float:
        """The least C for which some optimum has every α within C times its row's weight."""
        own = float((self.alpha / weights).max())
        if not len(self.movable):
            return own
        least = self._least(np.zeros(len(self.C)), self.C, weights)
        fixed = float(np.delete(self.alpha / weights, self.movable).max(initial=0.0))
        return own if least is None else min(own, max(least, fixed))

    def _least(self, low: Floats, high: Floats, weights: Floats | None) -> float | None:
        """The least t with α ≤ t × weights over the optima within the limits; None if none are."""
        rows, unit = self.movable, self.alpha.max()  # in this unit, the unknowns are near 1
        caps = np.ones(len(rows)) if weights is None else weights[rows]
        found = linprog(
            np.append(np.zeros(len(rows)), float(weights is not None)),
            A_ub=sparse.hstack([sparse.eye(len(rows)), -caps[:, None]]),
            b_ub=np.zeros(len(rows)),
            A_eq=np.column_stack([self.equations, np.zeros(len(self.equations))]),
            b_eq=self.equations @ self.alpha[rows] / unit,
            bounds=[*zip(low[rows] / unit, high[rows] / unit, strict=True), (0, None)],
        )
        return float(found.x[-1] * unit) if found.success else None


def rounded_up(bound: float, digits: int = 4) -> float:
    """For a sentence such as "from this C on", which a rounding down would make false."""
    return float(Context(digits, ROUND_CEILING).create_decimal(bound * (1 - NOISE)))
