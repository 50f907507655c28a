"""The free rows' KKT system by conjugate gradients, for when no dense factor would fit."""

from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.linalg import lu_factor, lu_solve

from svmcore.kernels import Array, Flags, Floats, Ints
from svmcore.progress import Progress
from svmcore.solver.gram import CHUNK_VALUES, Rows, chunks, matrix
from svmcore.solver.nystrom import Landmarks
from svmcore.solver.problem import Problem
from svmcore.solver.threads import WORKING

MOST_BYTES = 80 << 20  # a whole triangle of about 6,400 rows

# The preconditioner is K's own values within groups of near neighbours, and low-rank across them.
GROUP, RANK = 64, 256

# A step ends once its residual has shrunk this much. The next step starts from there.
REDUCTION, MOST_ITERATIONS = 0.03, 40


class Panels:
    """A working set's K, as the panels of rows that make up its lower triangle, in float32.

    Panels are kept while memory lasts, sparsely where they can be, and the rest are recomputed for
    each product. Products are good to about seven digits, so they steer steps but certify nothing.
    """

    dtype = np.dtype(np.float64)

    def __init__(self, problem: Problem, rows: Ints, dtype: type, progress: Progress) -> None:
        self._kernel, self._diagonal, self._progress = (
            problem.kernel,
            problem.diagonal[rows],
            progress,
        )
        self._points, self._scale = problem.points[rows], float(self._diagonal.max())
        self._rough: Array = self._points.astype(dtype, copy=False)
        self._kept: dict[int, Array] = {}
        self._room = MOST_BYTES

    def diagonal(self) -> Floats:
        return self._diagonal

    def system(self, ridge: Floats) -> "Conjugate":
        return Conjugate(self, ridge)

    def __matmul__(self, d: Floats) -> Floats:
        size, sums = np.abs(d).max() or 1.0, np.zeros(len(d))
        single = (d / size).astype(np.float32)
        for run in chunks(len(d), 2 * GROUP):
            panel = self._kept[run.start] if run.start in self._kept else self._panel(run)
            sums[run] += panel @ single[: run.stop]
            sums[: run.stop] += panel.T @ single[run]
            self._progress(WORKING)
        return sums * (size * self._scale)

    def _panel(self, run: slice) -> Array:
        values = np.empty((run.stop - run.start, run.stop), dtype=self._rough.dtype)
        self._kernel.fill(self._rough[run], self._rough[: run.stop], values)
        values[:, run] /= 2  # the square on the diagonal is used twice
        panel = np.multiply(values, 1 / self._scale, out=values).astype(np.float32, copy=False)
        if self._room > 0:
            # Values this small are lost in float32's rounding anyway.
            kept = np.abs(panel) > 1e-9 * self._diagonal.min() / self._scale
            if (count := np.count_nonzero(kept)) < panel.size / 8:
                places = np.flatnonzero(kept).astype(np.int32)
                panel = sparse.csr_array(
                    (panel.take(places), np.divmod(places, run.stop)), kept.shape
                )
            self._room -= 8 * int(count) if sparse.issparse(panel) else panel.nbytes
            self._kept[run.start] = panel
        return panel

    @cached_property
    def structure(self) -> tuple[Ints, Floats, Floats]:
        """Groups of near neighbours (padded with −1), with Φ and K − ΦΦᵀ on each group."""
        points, progress = self._points, self._progress
        order = _neighbourly_order(points, np.arange(len(points)))
        groups = np.append(order, np.full(-len(order) % GROUP, -1)).reshape(-1, GROUP)
        rank = max(min(RANK, CHUNK_VALUES // len(points)), 8)
        marks = Landmarks(self._kernel, points[:rank], self._diagonal[:rank], 1e-6)
        features = marks.features(points, marks.rank, progress)[groups]
        within = np.array([matrix(self._kernel, Rows(points, group), progress) for group in groups])
        return groups, features, within - features @ features.mT


class Conjugate:
    """A `System` whose steps are only nearly exact."""

    def __init__(self, K: Panels, ridge: Floats) -> None:
        self.K, self.ridge = K, ridge
        self._groups, self._features, self._rests = K.structure
        self._used = np.zeros(self._groups.shape, dtype=bool)
        self._inverses, self._weighted = np.zeros_like(self._rests), np.zeros_like(self._features)
        self._core = np.eye(self._features.shape[2])

    def step(self, is_free: Flags, g: Floats, total: float) -> tuple[Floats, float]:
        """d, which is zero off the free set, and b."""
        self._prepare(is_free)
        even = self._even
        d = total * even
        residual = g - self._apply(d) if abs(total) > 1e-9 else g.copy()
        b, direction, energy, first = 0.0, np.zeros(len(g)), 1.0, None
        for _ in range(MOST_ITERATIONS):
            # b takes the part of the residual that no step with Σd = 0 can remove.
            shift = float(even @ residual)
            b, residual = b + shift, (residual - shift) * is_free
            z = self._precondition(residual)
            z -= z.sum() * even
            before, energy = energy, float(residual @ z)
            first = energy if first is None else first
            if energy <= REDUCTION**2 * first:
                break
            direction = z + energy / before * direction
            image = self._apply(direction)
            curvature = direction @ image
            if not curvature > 0:
                break
            d = d + energy / curvature * direction
            residual = residual - energy / curvature * image
        return d, b

    def _apply(self, d: Floats) -> Floats:
        return self.K @ d + self.ridge * d

    def _prepare(self, is_free: Flags) -> None:
        """Invert blockdiag(K − ΦΦᵀ + ridge) + ΦΦᵀ on the free rows, by Woodbury's identity."""
        used = (self._groups >= 0) & is_free[self._groups]
        changed = (used != self._used).any(axis=1).nonzero()[0]
        self._used, used, groups = used, used[changed], self._groups[changed]
        blocks = self._rests[changed] * (used[:, :, None] & used[:, None, :])
        within = np.arange(GROUP)
        floor = 1e-6 * self.K.diagonal()[groups]  # the panels' own rounding
        blocks[:, within, within] += np.where(used, self.ridge[groups] + floor, 1.0)
        self._inverses[changed] = np.linalg.inv(blocks)
        features = self._features[changed]
        weighted = self._inverses[changed] @ (features * used[:, :, None])
        self._core += np.tensordot(features, weighted - self._weighted[changed], ([0, 1], [0, 1]))
        self._weighted[changed] = weighted
        self._core_factor = lu_factor(self._core, check_finite=False)
        even = self._precondition(is_free.astype(np.float64))
        self._even = even / even.sum()

    def _precondition(self, residual: Floats) -> Floats:
        grouped = residual[self._groups] * self._used
        z = (self._inverses @ grouped[:, :, None]).ravel()
        weighted = self._weighted.reshape(len(z), -1)
        z -= weighted @ lu_solve(self._core_factor, grouped.ravel() @ weighted, check_finite=False)
        out = np.zeros(len(residual))
        out[self._groups[self._used]] = z[self._used.ravel()]
        return out


def _neighbourly_order(points: Floats, rows: Ints) -> Ints:
    """Halve the rows along a long axis again and again, into runs of `GROUP`."""
    if len(rows) <= GROUP:
        return rows
    part = points[rows]
    sample = part[:GROUP] - part[:GROUP].mean(axis=0)
    axis = sample[0] + sample[-1] / 2
    for _ in range(3):  # a few power iterations towards the leading principal direction
        axis = sample @ axis @ sample
        axis /= np.abs(axis).max() or 1.0
    half = GROUP * -(-len(rows) // (2 * GROUP))
    split = rows[(part @ axis).argpartition(half)]
    return np.concatenate(
        [_neighbourly_order(points, np.sort(side)) for side in (split[:half], split[half:])]
    )
