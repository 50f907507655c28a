"""The current β with its gradient F = y − Kβ, and how far each F can be trusted.

Most rows lie far from the margin, where a rough F is enough to show that they belong there. So F
is updated cheaply, with a bound on its error, and recomputed only where that leaves doubt.
"""

from functools import cached_property

import numpy as np

from svmcore.kernels import Array, Floats, Ints
from svmcore.progress import Progress
from svmcore.solver.block import Block, Matrix
from svmcore.solver.gram import Rows, matrix, product
from svmcore.solver.kkt import Conditions, Limits
from svmcore.solver.problem import Problem
from svmcore.solver.tolerances import EPSILON, EPSILON32, TARGET

# An F that is known this well needs no recomputing.
SHARP = TARGET / 100

# float32 is three times as fast. It is used for at least this many kernel values, if its error
# bound on a typical row is below this.
WORTH_FLOAT32, MOST_ERROR = 10_000, 0.5


class Iterate:
    def __init__(self, problem: Problem, progress: Progress) -> None:
        self.problem, self.progress = problem, progress
        self.restart()
        self._lengths = np.sqrt(problem.diagonal)
        # With a tiny C, f itself is tiny and needs more digits.
        self._target = TARGET * min(float((problem.hi - problem.lo) @ problem.magnitude), 1.0)

    def restart(self) -> None:
        y = self.problem.y
        self.beta, self.F, self.error = np.zeros(len(y)), y.copy(), np.zeros(len(y))

    def drop_if_wild(self) -> None:
        """Go back to α = 0 from a worse start that is so large that its rounding would stay."""
        if self.floor() > 100 * TARGET and not self.objective() > 0:
            self.restart()

    def conditions(self) -> Conditions:
        return Conditions.of(self.beta, self.problem.lo, self.problem.hi)

    def limits(self) -> Limits:
        return self.conditions().limits(self.F)

    def objective(self) -> float:
        return float(self.beta @ (self.problem.y + self.F)) / 2

    def floor(self) -> float:
        """About the most that float64's rounding can do to a typical F."""
        return EPSILON * float(np.abs(self.beta) @ self.problem.magnitude)

    def worst_floor(self) -> float:
        """The same on the largest support vector's row, far higher if that is an outlier."""
        lengths = np.sqrt(self.problem.magnitude)
        longest = lengths[self.beta != 0].max(initial=0.0)
        return EPSILON * float(np.abs(self.beta) @ lengths * longest)

    def goal(self) -> float:
        """The violation at which to stop."""
        return max(self._target, self.floor() / 8, 16 * EPSILON)

    def kernel_on(self, rows: Ints, rough: bool = False) -> Array:
        """K on these rows, in float32 if it may be rough and that would do."""
        problem = self.problem
        dtype = self.precision(rows, self.beta[rows], len(rows)) if rough else np.float64
        K = matrix(problem.kernel, Rows(problem.points, rows, dtype), self.progress)
        if problem.constant:
            K += problem.constant
        return K

    def block(self, rows: Ints, K: Matrix, b: float) -> Block:
        """The working set on `rows`."""
        beta, lo, hi = self.beta[rows], self.problem.lo[rows], self.problem.hi[rows]
        return Block(K, self.F[rows] - b, beta, lo, hi, beta.sum() - self.beta.sum())

    def move(self, rows: Ints, beta: Floats, K: Matrix = None) -> None:
        """Give these rows a new β. Their own K, if it is exact, keeps their F exact too."""
        d = beta - self.beta[rows]
        self.beta[rows] = beta
        F, error = self.F[rows], self.error[rows]
        is_exact = isinstance(K, np.ndarray) and K.dtype == np.float64
        if d.any() and not (is_exact and len(rows) == len(self.F)):
            self._follow(rows[d != 0], d[d != 0])
        if is_exact:
            error += self._rounding(rows, d) * self._lengths[rows]
            self.F[rows], self.error[rows] = F - K @ d, error + abs(d.sum()) * self.problem.constant

    def verify(self) -> None:
        """Recompute each F that could decide the violation or b, unless its error is far less."""
        while self.error.max() > SHARP:
            conditions = self.conditions()
            limits = conditions.limits(self.F)
            doubtful = conditions.could_decide(self.F, self.error, limits)
            if not self.sharpen(doubtful.nonzero()[0], limits.violation / 8):
                return

    def sharpen(self, rows: Ints, enough: float = 0.0) -> int:
        """Recompute F on those of these rows whose error is above `enough`, and count them."""
        rows = rows[self.error[rows] > max(enough, SHARP)]
        if len(rows):
            support, points = self.beta.nonzero()[0], self.problem.points
            A, B = Rows(points, rows), Rows(points, support)
            g = product(self.problem.kernel, A, B, self.beta[support], self.progress)
            self.F[rows], self.error[rows] = self.problem.y[rows] - g, 0.0
        return len(rows)

    def _follow(self, rows: Ints, d: Floats) -> None:
        kernel, points = self.problem.kernel, self.problem.points
        dtype = np.float64 if kernel.is_linear else self.precision(rows, d, len(points))
        A, B = Rows(points, None, dtype), Rows(points, rows, dtype)
        self.F -= product(kernel, A, B, d, self.progress)
        if dtype is np.float32:
            self.error += EPSILON32 * (np.abs(d) @ self._rounding32[rows]) * self._rounding32
        else:
            self.error += self._rounding(rows, d) * self._lengths

    def _rounding(self, rows: Ints, d: Floats) -> float:
        return 4 * EPSILON * float(np.abs(d) @ self._lengths[rows])

    def precision(self, rows: Ints, d: Floats, others: int) -> type:
        """The dtype in which to multiply d by the kernel of these rows and `others` more."""
        if len(rows) * others < WORTH_FLOAT32:
            return np.float64
        r, size = self._rounding32, np.abs(d)
        bound = EPSILON32 * (size @ r[rows]) * r[rows].mean()
        return np.float32 if bound < MOST_ERROR and not 0 < size.max() < 1e-20 else np.float64

    @cached_property
    def _rounding32(self) -> Floats:
        """The kernel's `rounding` in float32, or infinite where its values would not fit."""
        problem = self.problem
        r = problem.kernel.rounding(problem.points, problem.diagonal, np.float32)
        return r if problem.kernel.any_precision and 1e-5 < r.max() < 1e6 else r + np.inf
