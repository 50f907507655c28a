"""The iterate in float32, which is three times as fast and good enough to find the active set."""

import numpy as np

from svmcore.kernels import Ints, Linear
from svmcore.solver import gram
from svmcore.solver.block import Block
from svmcore.solver.iterate import Exact, Iterate
from svmcore.solver.problem import Problem
from svmcore.solver.threads import share
from svmcore.solver.tolerances import ROUNDOFF32

# A smaller problem or working set saves less than the return to float64 costs.
LEAST_ROWS, LEAST_WORKING_ROWS = 400, 100

CACHE_BYTES = 64 << 20


class Rough(Iterate):
    """A copy of an exact iterate. Only its β is used later, and that merely as a start.

    The working set's rows of K are kept between rounds, since its free variables move in each.
    """

    def __init__(self, exact: Exact) -> None:
        super().__init__(exact.problem, exact.beta.copy(), exact.F.copy(), exact.tick)
        n = len(self.F)
        self._points = self.problem.points.astype(np.float32)
        self._fill, self._columns = gram.filler(self.problem.kernel, self._points, self._points)
        capacity = 0 if isinstance(self.problem.kernel, Linear) else min(n, CACHE_BYTES // (4 * n))
        self._cache = np.empty((capacity, n), dtype=np.float32)
        self._slot = np.full(n, -1)  # each row's place in the cache
        self._used = 0

    @staticmethod
    def suits(problem: Problem, working_rows: int) -> bool:
        """Whether float32 would pay, and every value would stay well inside its range."""
        if len(problem.y) <= LEAST_ROWS or working_rows <= LEAST_WORKING_ROWS:
            return False
        fits = gram.fits_float32(problem.kernel, problem.points, problem.diagonal)
        return fits and bool((problem.hi - problem.lo).min() > 1e-10)

    def goal(self) -> float:
        return 20 * self.floor()

    def floor(self) -> float:
        # Errors of random sign, not the worst case: being wrong here only costs time.
        return 4 * ROUNDOFF32 * float(np.linalg.norm(self.beta * self.problem.magnitude))

    def accept(self, rows: Ints, block: Block) -> None:
        d = (block.beta - self.beta[rows]).astype(np.float32)
        self.beta[rows] = block.beta
        rows, d = rows[d != 0], d[d != 0]
        self._load(rows)
        slots = self._slot[rows]
        cached = slots >= 0
        weights = np.zeros(self._used, dtype=np.float32)
        weights[slots[cached]] = d[cached]
        self.F -= weights @ self._cache[: self._used]
        if not cached.all():
            others = self._points[rows[~cached]]
            self.F -= gram.product(self.problem.kernel, self._points, others, d[~cached], self.tick)

    def _prepare(self, rows: Ints, factored: bool) -> gram.Array:
        return self._points.take(rows, axis=0)

    def _load(self, rows: Ints) -> None:
        """Cache as many of the free ones among `rows` as fit, in place of all others."""
        beta, problem = self.beta[rows], self.problem
        kept = self._slot[rows]
        missing = rows[(kept < 0) & (beta > problem.lo[rows]) & (beta < problem.hi[rows])]
        vacant = np.ones(len(self._cache), dtype=bool)
        vacant[kept[kept >= 0]] = False
        slots = vacant.nonzero()[0][: len(missing)]
        self._slot.fill(-1)
        self._slot[rows] = kept
        self._slot[missing[: len(slots)]] = slots
        if not len(slots):
            return
        self._used = max(self._used, int(slots[-1]) + 1)
        height = max(gram.TASK_VALUES // len(self.F), 16)

        def load(i: int) -> None:
            places = slots[i : i + height]
            values = np.empty((len(places), len(self.F)), dtype=np.float32)
            self._fill(self._points[missing[i : i + len(places)]], self._columns, values)
            self._cache[places] = values

        share(load, range(0, len(slots), height), self.tick)
