"""The solver's answer, and everything that can be recomputed from it and the data."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmcore.errors import DataError
from svmcore.kernels import RBF, Floats, Ints, Kernel, Linear
from svmcore.progress import Progress, Update, unwatched
from svmcore.solver.gram import lift, product
from svmcore.solver.progress import paced
from svmcore.solver.route import Route
from svmcore.solver.threads import borrowed_cores
from svmcore.solver.tolerances import EPSILON
from svmcore.solver.uniqueness import is_unique

# New rows are centred and lifted this many values at a time.
CHUNK_VALUES = 1 << 18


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
    points: Floats  # measured from the centre
    beta: Floats
    offset: float

    @classmethod
    def of(cls, kernel: Kernel, X: Floats, beta: Floats) -> "Expansion":
        """Σ βᵢ K(xᵢ, z), for any β. Only the RBF kernel then allows a shift."""
        shifted = len(X) and isinstance(kernel, RBF)
        centre = np.median(X, axis=0) if shifted else np.zeros(X.shape[1])
        return cls(kernel, centre, X - centre, beta, 0.0)

    def __call__(self, Z: Floats, progress: Progress = unwatched) -> Floats:
        tick = paced(lambda: progress(Update("computing f(x)")))
        f, height = np.empty(len(Z)), max(CHUNK_VALUES // Z.shape[1], 256)
        points = lift(self.kernel, self.points)
        with borrowed_cores():
            for i in range(0, len(Z), height):
                rows = lift(self.kernel, Z[i : i + height] - self.centre)
                f[i : i + height] = product(self.kernel, rows, points, self.beta, tick)
        return f + self.offset


@dataclass(frozen=True, eq=False)
class Solution:
    """An optimum of the dual. `alpha` is exactly 0 outside the support and exactly C at the bound.

    `tolerance` is how near y·f must be to 1 for a row to count as on the margin.
    """

    kernel: Kernel
    y: Floats  # (rows,), ±1
    C: Floats  # (rows,)
    alpha: Floats  # (rows,)
    tolerance: float
    route: Route
    f: Expansion = field(repr=False)
    _b_width: float = field(repr=False)
    _table: Floats = field(repr=False)
    _rows: Ints | None = field(repr=False, default=None)

    @property
    def X(self) -> Floats:
        """The training rows, as (rows, features)."""
        return self._table if self._rows is None else self._table[self._rows]

    def within(self, table: Floats, rows: Ints) -> "Solution":
        """This solution with X kept as `table[rows]`, so that many can share one table."""
        return replace(self, _table=table, _rows=rows)

    def start_for(self, C: Floats) -> Floats:
        """The α from which to solve the same rows with other bounds."""
        bound = (self.alpha == self.C) & (self.C > 0) & np.isfinite(C)
        if 4 * np.count_nonzero(bound) < len(self.support):
            return self.alpha
        # Rows at their bound mostly stay there, and the free ones must keep them in balance.
        return np.where(bound, C, self.alpha * (C[bound].sum() / self.C[bound].sum()))

    def certify(self, progress: Progress) -> Certificate:
        """`certificate`, calling `progress` meanwhile if `decision` has still to be computed."""
        if "decision" not in vars(self):
            vars(self)["decision"] = self.f(self.X, progress)
        return self.certificate

    def decision_function(self, Z: ArrayLike) -> Floats:
        """f(z) for each row of Z."""
        Z = np.asarray(Z, dtype=np.float64)
        if Z.shape[1:] != self.f.centre.shape:
            raise DataError(f"Z must have shape (rows, {len(self.f.centre)}), not {Z.shape}.")
        return self.f(Z)

    @cached_property
    def support(self) -> Ints:
        """The rows with α > 0."""
        return self.alpha.nonzero()[0]

    @cached_property
    def decision(self) -> Floats:
        """f on the training rows."""
        return self.f(self.X)

    @cached_property
    def w(self) -> Floats | None:
        """Σ αᵢyᵢxᵢ for the linear kernel. Other kernels have no w in the data's own space."""
        if not isinstance(self.kernel, Linear):
            return None
        return self.f.beta @ self.f.points

    @cached_property
    def b(self) -> float:
        """The middle of `b_range`."""
        return self.f.offset - (0.0 if self.w is None else float(self.w @ self.f.centre))

    @property
    def b_range(self) -> tuple[float, float]:
        """Every optimal b. One free support vector is enough to narrow this to a point."""
        return self.b - self._b_width / 2, self.b + self._b_width / 2

    @cached_property
    def norm(self) -> float:
        """‖w‖, which is exactly 0 when w is zero to rounding."""
        return math.sqrt(max(self._norm_squared, 0.0))

    @property
    def margin(self) -> float:
        """1/‖w‖: the distance from the boundary to either margin line."""
        return 1 / self.norm if self.norm else math.inf

    @cached_property
    def certificate(self) -> Certificate:
        """The primal ½‖w‖² + Σ Cᵢξᵢ, the dual Σα − ½‖w‖², their gap and the KKT violation."""
        y, C, alpha = self.y, self.C, self.alpha
        slack, soft = 1 - y * self.decision, np.isfinite(C)

        def primal_clearing(rows: NDArray[np.bool_]) -> float:
            stretch = 1 / (1 - slack[rows].max(initial=0.0))
            left = np.maximum(1 - stretch * (1 - slack) - 4 * EPSILON, 0)
            return float(stretch**2 * self._norm_squared / 2 + C[soft] @ left[soft])

        # Rounding leaves rows on the margin a trace of slack, whose price may be huge or infinite.
        # Stretching (w, b) clears it, and any (w, b) gives a true upper bound.
        primal = min(primal_clearing(~soft), primal_clearing(~soft | (slack < self.tolerance)))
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
        X = self.X[on] - self.f.centre
        return is_unique(self.kernel, X, self.y[on], self.C[on], self.alpha[on])

    @cached_property
    def _norm_squared(self) -> float:
        if self.w is not None:
            return float(self.w @ self.w)
        return float((self.alpha * self.y) @ (self.decision - self.f.offset))
