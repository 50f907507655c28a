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
    uniqueness: tuple[bool | None] | None = None  # wrapped, since None is one of its answers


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
    _rows: Ints | None = field(repr=False, default=None)  # −1 for a row that the table lacks
    _computed: _Computed = field(repr=False, default_factory=_Computed)

    @property
    def X(self) -> Floats:
        """The training rows, as (rows, features)."""
        if self._rows is None:
            return self._table
        if self._rows.min() < 0:
            raise AttributeError("A stored model keeps no training row but its support vectors.")
        return self._table[self._rows]

    def within(self, table: Floats, rows: Ints | None) -> "Solution":
        """This solution with X kept as `table[rows]`, so that many can share one table.

        Once it is `completed`, rows off the support may be −1.
        """
        return replace(self, _table=table, _rows=rows, _computed=replace(self._computed))

    def completed(self) -> "Solution":
        """This solution, after computing all that needs the rows off the support."""
        self.certify(unwatched)
        _ = self.alpha_is_unique
        return self

    def restated(self, kernel: Kernel, X: Floats) -> "Solution":
        """The same optimum, for other rows and another kernel that give the same K."""
        w = None
        if with_shortcuts(kernel).is_linear:
            w = self.alpha * self.y @ X * (not self._is_flat)
        centre = np.zeros(X.shape[1])
        return replace(
            self, kernel=kernel, w=w, _centre=centre, _offset=self.b, _table=X, _rows=None
        )

    @property
    def support_vectors(self) -> Floats:
        """The rows with α > 0, as (support, features)."""
        return self._take(self.support)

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

    @property
    def alpha_is_unique(self) -> bool | None:
        """Whether no other α is optimal, or None where that would take too long to decide."""
        if self._computed.uniqueness is None:
            near = np.abs(self.y * self.decision - 1) <= self.tolerance
            on = (near & (self.C > 0)).nonzero()[0]
            rows = self._centred(on), self.y[on], self.C[on], self.alpha[on]
            self._computed.uniqueness = (is_unique(with_shortcuts(self.kernel), *rows),)
        return self._computed.uniqueness[0]

    def _decide(self, progress: Progress) -> Floats:
        if self._computed.decision is None:
            self._computed.decision = self.f(self.X, progress)
        return self._computed.decision

    def _take(self, rows: Ints) -> Floats:
        return self._table.take(rows if self._rows is None else self._rows[rows], axis=0)

    def _centred(self, rows: Ints) -> Floats:
        points = self._take(rows)
        points -= self._centre
        return points
