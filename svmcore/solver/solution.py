"""The solver's answer, and everything that can be recomputed from it and the data."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from svmcore.errors import DataError
from svmcore.kernels import Floats, Ints, Kernel, with_shortcuts
from svmcore.progress import Progress, unwatched
from svmcore.solver.certificate import Certificate, certify
from svmcore.solver.expansion import Expansion
from svmcore.solver.route import Route
from svmcore.solver.uniqueness import is_unique


@dataclass
class _Computed:
    """What takes a pass over the training rows, kept once it has been asked for."""

    decision: Floats | None = None
    certificate: Certificate | None = None


@dataclass(frozen=True, eq=False)
class Solution:
    """An optimum of the dual. `alpha` is exactly 0 off the support and exactly C at the bound."""

    kernel: Kernel
    y: Floats  # (rows,), ±1
    C: Floats  # (rows,)
    alpha: Floats  # (rows,)
    w: Floats | None  # Σ αᵢyᵢxᵢ. Only the linear kernel has a w in the data's own space
    tolerance: float  # how near y·f must be to 1 for a row to count as on the margin
    route: Route
    _centre: Floats = field(repr=False)
    _offset: float = field(repr=False)
    _is_flat: bool = field(repr=False)  # w is zero to rounding, so f is a constant
    _b_width: float = field(repr=False)
    _table: Floats = field(repr=False)
    _rows: Ints | None = field(repr=False, default=None)
    _computed: _Computed = field(init=False, repr=False, default_factory=_Computed)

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

    @cached_property
    def support(self) -> Ints:
        """The rows with α > 0."""
        return self.alpha.nonzero()[0]

    @property
    def f(self) -> Expansion:
        """The decision function in its cheapest form. It is not kept, since pairs share rows."""
        if self.w is not None and not self._is_flat:
            return Expansion(self.kernel, self._centre, self.w[None], np.ones(1), self._offset)
        terms = self.support[:0] if self._is_flat else self.support
        beta = self.alpha[terms] * self.y[terms]
        return Expansion(self.kernel, self._centre, self._centred(terms), beta, self._offset)

    def decision_function(self, Z: ArrayLike) -> Floats:
        """f(z) for each row of Z."""
        Z = np.asarray(Z, dtype=np.float64)
        if Z.shape[1:] != self._centre.shape:
            raise DataError(f"Z must have shape (rows, {len(self._centre)}), not {Z.shape}.")
        return self.f(Z)

    @property
    def decision(self) -> Floats:
        """f on the training rows."""
        return self._decide(unwatched)

    @property
    def b(self) -> float:
        """The middle of `b_range`."""
        return self._offset - (0.0 if self.w is None else float(self.w @ self._centre))

    @property
    def b_range(self) -> tuple[float, float]:
        """Every optimal b. One free support vector is enough to narrow this to a point."""
        return self.b - self._b_width / 2, self.b + self._b_width / 2

    @cached_property
    def norm(self) -> float:
        """‖w‖, which is exactly 0 when w is zero to rounding."""
        if self.w is not None:
            return math.sqrt(self.w @ self.w)
        return math.sqrt(max(float(self.alpha * self.y @ (self.decision - self._offset)), 0.0))

    @property
    def margin(self) -> float:
        """1/‖w‖: the distance from the boundary to either margin line."""
        return 1 / self.norm if self.norm else math.inf

    @property
    def certificate(self) -> Certificate:
        return self.certify(unwatched)

    def certify(self, progress: Progress) -> Certificate:
        """`certificate`, calling `progress` meanwhile if it has still to be computed."""
        if self._computed.certificate is None:
            self._computed.certificate = certify(self, self._decide(progress), progress)
        return self._computed.certificate

    @cached_property
    def alpha_is_unique(self) -> bool | None:
        """Whether no other α is optimal, or None where that would take too long to decide."""
        near = np.abs(self.y * self.decision - 1) <= self.tolerance
        on = (near & (self.C > 0)).nonzero()[0]
        kernel = with_shortcuts(self.kernel)
        return is_unique(kernel, self._centred(on), self.y[on], self.C[on], self.alpha[on])

    def _decide(self, progress: Progress) -> Floats:
        if self._computed.decision is None:
            self._computed.decision = self.f(self.X, progress)
        return self._computed.decision

    def _centred(self, rows: Ints) -> Floats:
        points = self._table.take(rows if self._rows is None else self._rows[rows], axis=0)
        points -= self._centre
        return points
