"""The current β with its gradient F = y − Kβ, and how far each F can be trusted."""

import math
from abc import ABC, abstractmethod

import numpy as np

from svmcore.kernels import RBF, Floats, Ints
from svmcore.solver import gram
from svmcore.solver.block import Block, extremes
from svmcore.solver.panels import Panels
from svmcore.solver.problem import Problem
from svmcore.solver.threads import Tick
from svmcore.solver.tolerances import EPSILON, ROUNDOFF32, TARGET

# An F that is known this well needs no recomputing: a hundredth of the target violation.
SHARP = 1e-11

# Steps that move no f by more than this are charged to the blur and not computed.
NEGLIGIBLE = 1e-3

# Below this many kernel values, float32 saves less than it costs to convert.
WORTH_FLOAT32 = 100_000

# float32 is not used where its error bound would leave most rows in doubt, or where one value's
# relative error is too large for the bound's first-order argument.
MOST_BLUR, MOST_ERROR = 2.0, 0.02


class Iterate(ABC):
    """β and F. Subclasses say how a working set's kernel is computed and how F follows a step."""

    def __init__(self, problem: Problem, beta: Floats, F: Floats, tick: Tick) -> None:
        self.problem, self.beta, self.F, self.tick = problem, beta, F, tick

    def extremes(self) -> tuple[float, float]:
        return extremes(self.F, self.beta, self.problem.lo, self.problem.hi)

    def worst_floor(self) -> float:
        """The floor on the largest support vector's own row, far higher if that is an outlier."""
        lengths = np.sqrt(self.problem.magnitude)
        return EPSILON * float(
            (np.abs(self.beta) @ lengths) * lengths[self.beta != 0].max(initial=0.0)
        )

    def objective(self) -> float:
        return float(self.beta @ (self.problem.y + self.F)) / 2

    def floor(self) -> float:
        """About the most that float64's rounding can do to F."""
        return EPSILON * float(np.abs(self.beta) @ self.problem.magnitude)

    @abstractmethod
    def goal(self) -> float:
        """The violation at which to stop."""

    def block(self, rows: Ints, b: float, factored: bool) -> Block:
        """The working set on `rows`, with a dense K if it is to be factored."""
        problem, points, beta = self.problem, self._prepare(rows, factored), self.beta[rows]
        K: gram.Array | Panels
        if factored:
            K = gram.matrix(problem.kernel, points, points, self.tick)
            if problem.constant:
                K += problem.constant
        else:
            K = Panels(problem.kernel, points, problem.diagonal[rows], self.tick)
        total = beta.sum() - self.beta.sum()
        return Block(K, self.F[rows] - b, beta, problem.lo[rows], problem.hi[rows], total)

    @abstractmethod
    def accept(self, rows: Ints, block: Block) -> None:
        """Take over a working set's new β."""

    @abstractmethod
    def _prepare(self, rows: Ints, factored: bool) -> gram.Array:
        """Make F fit for use on `rows`, and return their points."""


class Exact(Iterate):
    """Each F is within its `blur` of the float64 value, and is sharpened where that matters."""

    def __init__(self, problem: Problem, tick: Tick) -> None:
        super().__init__(problem, np.zeros(len(problem.y)), problem.y.copy(), tick)
        self.blur = np.zeros(len(problem.y))
        self._lengths = np.sqrt(problem.diagonal)
        # With a tiny C, f itself is tiny and needs more digits.
        self._target = TARGET * min(float((problem.hi - problem.lo) @ problem.magnitude), 1.0)

    def place(self, beta: Floats, F: Floats, blur: Floats) -> None:
        """Move to a β whose F is already known."""
        self.beta, self.F, self.blur = beta, F, blur

    def jump(self, beta: Floats) -> None:
        """Move to any other β."""
        rows = (beta != self.beta).nonzero()[0]
        self._follow(rows, beta[rows] - self.beta[rows])
        self.beta = beta.copy()

    def accept(self, rows: Ints, block: Block) -> None:
        if isinstance(block.K, Panels):  # its F is only approximate
            beta = self.beta.copy()
            beta[rows] = block.beta
            self.jump(beta)
            return
        d = block.beta - self.beta[rows]
        # The block's own F has been through every trial step, and has all their rounding.
        change, rounding = block.K @ d, self._rounding(rows, d)
        blur = self.blur[rows] + rounding * self._lengths[rows]
        blur += abs(d.sum()) * self.problem.constant
        F = self.F[rows] - change
        if len(rows) < len(self.F):
            # |Δf(x)| ≤ ‖Δw‖ ‖φ(x)‖ by Cauchy and Schwarz, and ‖Δw‖² = d·Δf on the working set.
            squared = abs(d @ change) + np.abs(d) @ blur
            reach = math.sqrt(squared) + rounding
            if reach * self._lengths.max() < NEGLIGIBLE and len(rows) * len(self.F) > WORTH_FLOAT32:
                self.blur += reach * self._lengths
            else:
                self._follow(rows[d != 0], d[d != 0])
        self.beta[rows], self.F[rows], self.blur[rows] = block.beta, F, blur

    def verify(self) -> None:
        """Recompute each F that could decide the violation or b, unless its blur is far smaller."""
        while self.blur.max() > SHARP:
            top, bottom = self.extremes()
            highest = (self.beta < self.problem.hi) & (self.F + self.blur >= top)
            lowest = (self.beta > self.problem.lo) & (self.F - self.blur <= bottom)
            if not self._sharpen((highest | lowest).nonzero()[0], (top - bottom) / 8):
                return

    def level(self) -> float | None:
        """The one value that Kβ has on every row, or None if it varies by more than rounding."""
        slack = 2 * max(self.goal(), self.floor())
        f = self.problem.y - self.F
        if (f - self.blur).max() - (f + self.blur).min() > slack:
            return None
        self._sharpen(np.arange(len(f)))
        f = self.problem.y - self.F
        return float(f.mean()) if np.ptp(f) <= slack else None

    def goal(self) -> float:
        return max(self._target, self.floor() / 8, 16 * EPSILON)

    def least_floor(self) -> float:
        """About the least that the floor will be at the optimum, where Σα exceeds the dual."""
        floor = self.floor()
        return floor and floor * max(self.objective() / float(np.abs(self.beta).sum()), 0.01)

    def _prepare(self, rows: Ints, factored: bool) -> Floats:
        if factored:  # its polish ends on the last digit
            self._sharpen(rows)
        return self.problem.points.take(rows, axis=0)

    def _sharpen(self, rows: Ints, enough: float = 0.0) -> int:
        rows, problem = rows[self.blur[rows] > max(enough, SHARP)], self.problem
        if len(rows):
            support, points = self.beta.nonzero()[0], problem.points
            f = gram.product(
                problem.kernel, points[rows], points[support], self.beta[support], self.tick
            )
            self.F[rows], self.blur[rows] = problem.y[rows] - f, 0.0
        return len(rows)

    def _rounding(self, rows: Ints, d: Floats) -> float:
        return 4 * EPSILON * float(np.abs(d) @ self._lengths[rows])

    def _follow(self, rows: Ints, d: Floats) -> None:
        kernel, points = self.problem.kernel, self.problem.points
        if isinstance(kernel, RBF) and len(rows) * len(points) > WORTH_FLOAT32:
            # An inner product of k terms is off by at most k + 2 roundings of the sum of their
            # sizes, here 2γ(‖x‖² + ‖z‖²) at most. exp turns that into a relative error. Its own
            # error, rounding d and summing across a tile add the rest.
            error = ROUNDOFF32 * (
                -2 * (points.shape[1] + 2) * points[:, -2] + gram.TILE_COLUMNS / 2 + 4
            )
            size = np.abs(d)
            if error.max() < MOST_ERROR and size @ error[rows] < MOST_BLUR:
                single = points.astype(np.float32)
                columns = np.column_stack([d, size * error[rows], size]).astype(np.float32)
                sums = gram.product(kernel, single, single[rows], columns, self.tick)
                self.F -= sums[:, 0]
                self.blur += 1.1 * (sums[:, 1] + error * sums[:, 2]) + 1e-30 * size.sum()
                return
        self.F -= gram.product(kernel, points, points[rows], d, self.tick)
        self.blur += self._rounding(rows, d) * self._lengths
