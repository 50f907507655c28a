"""The free rows' KKT system by conjugate gradients, for when no dense factor would fit."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.linalg.lapack import dpotrs
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg

from svmcore.kernels import Array, Flags, Floats, Ints
from svmcore.progress import Progress, claim_memory
from svmcore.solver.factor import cholesky
from svmcore.solver.gram import CHUNK_VALUES, TILE_SIDE, WORKING, Rows, chunks, matrix
from svmcore.solver.nystrom import Landmarks
from svmcore.solver.problem import Problem
from svmcore.solver.tolerances import EPSILON32, TARGET

# For kept panels (a whole triangle of about 8,600 rows), and for the preconditioner beside them.
MOST_BYTES, BYTES_BESIDE = 150 * 10**6, 50 * 10**6
FEW_ITERATIONS, MOST_ITERATIONS = 4, 150
LEAST_RIDGE = 100  # in roundings of K(x, x), so that no guess magnifies the panels' own


class Panels:
    """A working set's K, as the panels of rows that make up its lower triangle, in float32.

    Panels are kept while memory lasts, sparsely where they can be, and the rest are recomputed for
    each product. Products are good to about seven digits, so they steer steps but certify nothing.
    """

    dtype = np.dtype(np.float64)

    def __init__(self, problem: Problem, rows: Ints, dtype: type, progress: Progress) -> None:
        claim_memory(MOST_BYTES + BYTES_BESIDE + 20 * len(rows) * problem.points.shape[1])
        self._kernel, self._progress = problem.kernel, progress
        self._exact, self._diagonal = problem.points[rows], problem.diagonal[rows]
        self._points: Array = self._exact.astype(dtype, copy=False)
        self._kept: dict[int, Array] = {}
        self._room = MOST_BYTES
        rank = max(min(TILE_SIDE, CHUNK_VALUES // len(rows)), 8)
        marks = Landmarks(self._kernel, self._exact[:rank], self._diagonal[:rank], 1e-6)
        self._features = marks.features(self._exact, marks.rank, progress)
        self._groups = _neighbours(self._exact, np.arange(len(rows)), 2 * rank)

    def diagonal(self) -> Floats:
        return self._diagonal

    def __matmul__(self, d: Floats) -> Floats:
        size, sums = np.abs(d).max() or 1.0, np.zeros(len(d))
        single = (d / size).astype(self._points.dtype)
        for run in chunks(len(d), TILE_SIDE / 4):
            panel = self._kept[run.start] if run.start in self._kept else self._panel(run)
            sums[run] += panel @ single[: run.stop]
            sums[: run.stop] += panel.T @ single[run]
            self._progress(WORKING)
        return sums * size

    def _panel(self, run: slice) -> Array:
        panel = np.empty((run.stop - run.start, run.stop), dtype=self._points.dtype)
        self._kernel.fill(self._points[run], self._points[: run.stop], panel)
        panel[:, run] /= 2  # the square on the diagonal is used twice
        if self._room > 0:
            # Under a large γ, most values are so small that float32's rounding would lose them.
            matters = np.abs(panel) > EPSILON32 / 100 * self._diagonal.min()
            size = min(panel.nbytes, 12 * int(np.count_nonzero(matters)))
            if size < panel.nbytes / 2:
                panel = csr_array(panel * matters)
            self._room -= panel.nbytes if isinstance(panel, np.ndarray) else size
            self._kept[run.start] = panel
        return panel

    def sharpen(self) -> None:
        """Go over to float64, which can tell near-duplicate rows apart, if all would be kept."""
        if self._points is not self._exact and 4 * len(self._exact) ** 2 <= MOST_BYTES:
            self._points, self._kept, self._room = self._exact, {}, MOST_BYTES

    def rough_inverse(self, is_free: Flags, ridge: Floats) -> Callable[[Floats], Floats]:
        """Of K + ridge on the free rows, as ΦΦᵀ + D, by Woodbury's identity.

        What the low-rank Φ misses matters most between near rows, so D is exact within each group.
        """
        factors, ridge = [], ridge + LEAST_RIDGE * np.finfo(self._points.dtype).eps * self._diagonal
        for rows in filter(len, (group[is_free[group]] for group in self._groups)):
            missed = matrix(self._kernel, Rows(self._exact, rows), self._progress)
            missed -= self._features[rows] @ self._features[rows].T
            factors.append((rows, cholesky(missed, np.arange(len(rows)), ridge[rows])))

        def by_groups(x: Floats) -> Floats:
            solved = np.zeros_like(x)
            for rows, factor in factors:
                solved[rows] = dpotrs(factor, x[rows], lower=1)[0]
            return solved

        shared = by_groups(self._features)
        core = cho_factor(np.eye(shared.shape[1]) + self._features.T @ shared)
        return lambda x: by_groups(x) - shared @ cho_solve(core, x @ shared, check_finite=False)

    def interpolation(self, y: Floats) -> Floats:
        """The β, summing to 0, that puts every row on its margin, as far as a few products get."""
        A = LinearOperator((len(y),) * 2, lambda d: (g := self @ d) - g.mean(), dtype=float)
        return cg(A, y - y.mean(), rtol=TARGET / 100, maxiter=FEW_ITERATIONS)[0]


class Conjugate:
    """`System` for panels. A step ends once its residual's length is below `enough`."""

    def __init__(self, K: Panels, ridge: Floats, enough: float) -> None:
        self.K, self.ridge, self._enough = K, ridge, enough

    def step(self, is_free: Flags, g: Floats, total: float) -> tuple[Floats, float]:
        guess = self.K.rough_inverse(is_free, self.ridge)
        even = guess(np.where(is_free, 1.0, 0.0))
        even /= even.sum()  # the cheapest direction in which to change Σd
        pull = self.K @ even + self.ridge * even

        def less_b(x: Floats) -> Floats:  # so that the guess for it sums to 0
            return (x - even @ x) * is_free

        A = LinearOperator(
            (len(g),) * 2, lambda d: less_b(self.K @ d + self.ridge * d), dtype=float
        )
        M, side = LinearOperator(A.shape, guess, dtype=float), less_b(g - total * pull)
        d, unfinished = cg(A, side, rtol=0, atol=self._enough, maxiter=MOST_ITERATIONS, M=M)
        if unfinished:
            self.K.sharpen()
        d += total * even
        return d, float(even @ g - pull @ d)


def _neighbours(points: Floats, rows: Ints, most: int) -> list[Ints]:
    """Halve the rows across their longest direction, until each group is small enough."""
    if len(rows) <= most:
        return [rows]
    sample = points[rows[:64]]  # the solver's order is a shuffled one
    direction = np.linalg.svd(sample - sample.mean(axis=0), full_matrices=False).Vh[0]
    halves = np.array_split(rows[(points[rows] @ direction).argsort()], 2)
    return [group for half in halves for group in _neighbours(points, np.sort(half), most)]
