"""The free rows' KKT system by conjugate gradients, for when no dense factor would fit."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg

from svmcore.kernels import Array, Floats, Ints
from svmcore.progress import Progress, claim_memory
from svmcore.solver.gram import CHUNK_VALUES, TILE_SIDE, WORKING, chunks
from svmcore.solver.nystrom import Landmarks
from svmcore.solver.problem import Problem
from svmcore.solver.tolerances import EPSILON32, TARGET

MOST_BYTES = 80 << 20  # a whole triangle of about 6,400 rows

# A step ends once its residual has shrunk this much. The next step starts from there.
REDUCTION, FEW_ITERATIONS, MOST_ITERATIONS = 0.03, 4, 60


class Panels:
    """A working set's K, as the panels of rows that make up its lower triangle, in float32.

    Panels are kept while memory lasts, sparsely where they can be, and the rest are recomputed for
    each product. Products are good to about seven digits, so they steer steps but certify nothing.
    """

    dtype = np.dtype(np.float64)

    def __init__(self, problem: Problem, rows: Ints, dtype: type, progress: Progress) -> None:
        claim_memory(2 * (MOST_BYTES + 8 * len(rows) * problem.points.shape[1]))
        self._kernel, self._progress = problem.kernel, progress
        points, self._diagonal = problem.points[rows], problem.diagonal[rows]
        self._points: Array = points.astype(dtype, copy=False)
        self._kept: dict[int, Array] = {}
        self._room = MOST_BYTES
        # The preconditioner is a low-rank copy of K, with the rest of its diagonal.
        rank = max(min(TILE_SIDE, CHUNK_VALUES // len(rows)), 8)
        marks = Landmarks(self._kernel, points[:rank], self._diagonal[:rank], 1e-6)
        self._features = marks.features(points, marks.rank, progress)
        self._rest = np.maximum(self._diagonal - (self._features**2).sum(axis=1), 0.0)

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

    def solve(self, rows: Ints, ridge: Floats, sides: Floats) -> Floats:
        """(K + ridge)⁻¹ sides on `rows`, roughly."""
        features = self._features[rows]
        rest = self._rest[rows] + ridge + 0.01 * self._rest.mean() + 1e-6 * self._diagonal[rows]
        core = cho_factor(np.eye(features.shape[1]) + (features.T / rest) @ features)

        def times(x: Floats) -> Floats:
            d = np.zeros(len(self._diagonal))
            d[rows] = x
            return (self @ d)[rows] + ridge * x

        def precondition(x: Floats) -> Floats:  # by Woodbury's identity
            return (x - features @ cho_solve(core, x / rest @ features, check_finite=False)) / rest

        A, M = (LinearOperator((len(rows),) * 2, f, dtype=float) for f in (times, precondition))
        solved = [cg(A, side, rtol=REDUCTION, maxiter=MOST_ITERATIONS, M=M)[0] for side in sides.T]
        return np.column_stack(solved)

    def interpolation(self, y: Floats) -> Floats:
        """The β, summing to 0, that puts every row on its margin, as far as a few products get."""
        A = LinearOperator((len(y),) * 2, lambda d: (g := self @ d) - g.mean(), dtype=float)
        return cg(A, y - y.mean(), rtol=TARGET / 100, maxiter=FEW_ITERATIONS)[0]
