"""The kernel matrix of a working set that is too large to hold in full."""

import threading

import numpy as np
from scipy import sparse

from svmcore.kernels import Floats, Ints, Kernel, Linear
from svmcore.solver import gram
from svmcore.solver.gram import Array
from svmcore.solver.nystrom import Landmarks
from svmcore.solver.threads import Tick, share

HEIGHT = 64
MOST_BYTES = 80 << 20  # a whole triangle of about 6,400 rows
MOST_FEATURE_VALUES = 1 << 20  # the preconditioner holds several arrays of this size
STRIPES = 4  # separate running sums, so that threads do not change the order of addition

# Values below this share of the least K(x, x) are lost in float32's rounding anyway.
NEGLIGIBLE = 1e-9


class Panels:
    """K's lower triangle as panels of rows, in float32.

    Panels are kept while memory lasts, sparsely where they can be, and the rest are recomputed for
    each product. Products are good to about seven digits, so they steer steps but certify nothing.
    """

    dtype = np.dtype(np.float64)

    def __init__(self, kernel: Kernel, points: Floats, diagonal: Floats, tick: Tick) -> None:
        self._kernel, self._points, self._diagonal, self._tick = kernel, points, diagonal, tick
        self._single = (
            points.astype(np.float32) if gram.fits_float32(kernel, points, diagonal) else points
        )
        self._fill, self._columns = gram.filler(kernel, self._single, self._single)
        self._kept: dict[int, Array] = {}
        self._structure: tuple[Ints, Floats, Floats] | None = None
        self._scale = float(diagonal.max())

    def __len__(self) -> int:
        return len(self._points)

    def diagonal(self) -> Floats:
        return self._diagonal

    def on(self, rows: Ints) -> Floats:
        """A small dense part of K."""
        return gram.matrix(self._kernel, self._points[rows], self._points[rows])

    def __matmul__(self, d: Floats) -> Floats:
        size = np.abs(d).max()
        if isinstance(self._kernel, Linear) or not size:
            return self._points @ (d @ self._points)
        single, sums = (d / size).astype(np.float32), np.zeros((STRIPES, len(d)))
        room = [MOST_BYTES // STRIPES if not self._kept else 0] * STRIPES

        caller = threading.current_thread()

        def add(stripe: int) -> None:
            for i in range(stripe * HEIGHT, len(d), STRIPES * HEIGHT):
                end = min(i + HEIGHT, len(d))
                panel = self._kept.get(i)
                if panel is None:
                    panel, cost = self._panel(i, end, room[stripe] > 0)
                    room[stripe] -= cost
                    if room[stripe] >= 0:
                        self._kept[i] = panel
                sums[stripe, i:end] += panel @ single[:end]
                sums[stripe, :end] += panel.T @ single[i:end]
                if threading.current_thread() is caller:
                    self._tick()

        share(add, range(STRIPES), self._tick)
        return sums.sum(axis=0) * (size * self._scale)

    def _panel(self, start: int, end: int, compress: bool) -> tuple[Array, int]:
        """Rows start to end of the triangle, and its bytes. The diagonal square is used twice."""
        values = np.empty((end - start, end), dtype=self._single.dtype)
        self._fill(self._single[start:end], self._columns[:, :end], values)
        values[:, start:] /= 2
        panel = np.multiply(values, 1 / self._scale, out=values).astype(np.float32, copy=False)
        if compress:
            kept = np.abs(panel) > NEGLIGIBLE * self._diagonal.min() / self._scale
            if np.count_nonzero(kept) < panel.size / 8:
                places = np.flatnonzero(kept).astype(np.int32)
                few = sparse.csr_array((panel.ravel()[places], np.divmod(places, end)), panel.shape)
                return few, 8 * few.nnz
        return panel, panel.nbytes

    def structure(self, size: int, rank: int) -> tuple[Ints, Floats, Floats]:
        """Groups of near neighbours (padded with −1), with Φ and K − ΦΦᵀ on each group."""
        if self._structure is None:
            order = _neighbourly_order(self._points, np.arange(len(self)), size)
            groups = np.append(order, np.full(-len(order) % size, -1)).reshape(-1, size)
            rank = max(min(rank, MOST_FEATURE_VALUES // len(self)), 8)
            marks = Landmarks(self._kernel, self._points[:rank], self._diagonal[:rank], 1e-6)
            features = marks.features(self._points, marks.rank, self._tick)[groups]
            rests = np.array([self.on(group) for group in groups]) - features @ features.mT
            self._structure = groups, features, rests
        return self._structure


def _neighbourly_order(points: Floats, rows: Ints, size: int) -> Ints:
    """Halve the rows along a long axis again and again, into runs of `size`."""
    if len(rows) <= size:
        return rows
    part = points[rows]
    sample = part[:size] - part[:size].mean(axis=0)
    axis = sample[0] + sample[-1] / 2
    for _ in range(3):  # a few power iterations towards the leading principal direction
        axis = sample @ axis @ sample
        axis /= np.abs(axis).max() or 1.0
    half = size * -(-len(rows) // (2 * size))
    split = rows[(part @ axis).argpartition(half)]
    return np.concatenate(
        [_neighbourly_order(points, np.sort(side), size) for side in (split[:half], split[half:])]
    )
