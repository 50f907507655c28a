"""The solver's answer, and everything that can be recomputed from it and the data."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from svmcore.kernels import Floats, Ints, Kernel, Linear
from svmcore.solver.gram import product
from svmcore.solver.tolerances import ZERO_NORM
from svmcore.solver.uniqueness import is_unique


@dataclass(frozen=True)
class Certificate:
    """Evidence of optimality, recomputed from the data. The optimum lies between the two values.

    `violation` is the furthest that any two rows disagree about b, in units of f.
    """

    primal: float
    dual: float
    gap: float
    violation: float


@dataclass(frozen=True, eq=False)
class Expansion:
    """f(z) = Σ βᵢ K(pointᵢ, z − centre) + offset. Measuring from the centre saves digits."""

    kernel: Kernel
    centre: Floats
    points: Floats
    beta: Floats
    offset: float

    def __call__(self, Z: Floats) -> Floats:
        return product(self.kernel, Z - self.centre, self.points, self.beta) + self.offset


@dataclass(frozen=True, eq=False)
class Solution:
    """An optimum of the dual. `alpha` is exactly 0 outside the support and exactly C at the bound.

    `tolerance` is how near y·f must be to 1 for a row to count as on the margin.
    """

    kernel: Kernel
    X: Floats  # (rows, features)
    y: Floats  # (rows,), ±1
    C: Floats  # (rows,)
    alpha: Floats  # (rows,)
    tolerance: float
    _f: Expansion = field(repr=False)
    _b_width: float = field(repr=False)

    def decision_function(self, Z: ArrayLike) -> Floats:
        """f(z) for each row of Z."""
        return self._f(np.asarray(Z, dtype=np.float64))

    @cached_property
    def support(self) -> Ints:
        """The rows with α > 0."""
        return self.alpha.nonzero()[0]

    @cached_property
    def decision(self) -> Floats:
        """f on the training rows."""
        return self._f(self.X)

    @cached_property
    def w(self) -> Floats | None:
        """Σ αᵢyᵢxᵢ for the linear kernel. Other kernels have no w in the data's own space."""
        if not isinstance(self.kernel, Linear):
            return None
        return self._f.beta @ self._f.points

    @cached_property
    def b(self) -> float:
        """The middle of `b_range`."""
        return self._f.offset - (0.0 if self.w is None else float(self.w @ self._f.centre))

    @property
    def b_range(self) -> tuple[float, float]:
        """Every optimal b. One free support vector is enough to narrow this to a point."""
        return self.b - self._b_width / 2, self.b + self._b_width / 2

    @cached_property
    def norm(self) -> float:
        """‖w‖, which is exactly 0 when w is zero to rounding."""
        norm = math.sqrt(max(self._norm_squared, 0.0))
        terms = np.abs(self._f.beta) @ np.sqrt(self.kernel.diagonal(self._f.points))
        flat = np.ptp(self.decision[self.C > 0]) <= self.tolerance
        return 0.0 if flat and norm <= ZERO_NORM * terms else norm

    @property
    def margin(self) -> float:
        """1/‖w‖: the distance from the boundary to either margin line."""
        return 1 / self.norm if self.norm else math.inf

    @cached_property
    def certificate(self) -> Certificate:
        """The primal ½‖w‖² + Σ Cᵢξᵢ, the dual Σα − ½‖w‖², their gap and the KKT violation."""
        y, C, alpha = self.y, self.C, self.alpha
        slack = np.maximum(1 - y * self.decision, 0)
        soft = np.isfinite(C)
        # A hard constraint has no price, so (w, b) is stretched until rounding breaks none of them.
        stretch = 1 / (1 - slack[~soft].max(initial=0.0))
        slack = np.maximum(1 - stretch * (y * self.decision)[soft], 0)
        primal = float(stretch**2 * self._norm_squared / 2 + C[soft] @ slack)
        dual = float(alpha.sum() - self._norm_squared / 2)
        F = y - self.decision
        can_rise = np.where(y > 0, alpha < C, alpha > 0)
        can_fall = np.where(y > 0, alpha > 0, alpha < C)
        violation = max(float(F[can_rise].max() - F[can_fall].min()), 0.0)
        return Certificate(primal, dual, max(primal - dual, 0.0), violation)

    @cached_property
    def alpha_is_unique(self) -> bool | None:
        """Whether no other α is optimal, or None where that would take too long to decide."""
        on = (np.abs(self.y * self.decision - 1) <= self.tolerance) & (self.C > 0)
        X = self.X[on] - self._f.centre
        return is_unique(self.kernel, X, self.y[on], self.C[on], self.alpha[on])

    @cached_property
    def _norm_squared(self) -> float:
        if self.w is not None:
            return float(self.w @ self.w)
        return float((self.alpha * self.y) @ (self.decision - self._f.offset))
