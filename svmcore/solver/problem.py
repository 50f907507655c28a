"""The user's rows, checked and reduced to the distinct ones that carry weight."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmcore.errors import DataError, PrecisionError
from svmcore.kernels import Floats, Ints, Kernel, Shortcuts, with_shortcuts
from svmcore.solver.gram import chunks

LARGEST_VALUE = 1e100  # squares of the rows' and the kernel's values must stay finite
RUN_VALUES = 1 << 15  # copies this small stay in a core's cache, and need no fresh memory

# The centre is the median of this many rows: no outlier moves it, and whole numbers stay whole.
CENTRE_SAMPLE = 33


@dataclass(frozen=True, eq=False)
class Problem:
    """The dual in β = αy: maximise y·β − ½ βᵀKβ over lo ≤ β ≤ hi with Σβ = 0.

    Identical rows of one class are merged, with their bounds summed. Rows are ordered by a hash
    of their values, so the user's order has no effect and any prefix is a fair sample.
    """

    kernel: Shortcuts
    points: Floats  # x − centre, as the kernel prepared it
    centre: Floats
    y: Floats
    lo: Floats
    hi: Floats
    diagonal: Floats
    rank: float  # the length of φ(x), which may be infinite
    twins: Ints  # rows i that equal row i + 1, which has the other label
    rows: Ints  # the user's rows that carry weight,
    group: Ints  # the row here that stands for each of them,
    bounds: Floats  # and the user's C, one for every row of theirs

    @cached_property
    def constant(self) -> float:
        """With Σβ = 0, adding this to K changes nothing.

        It stands in for b, without which K is singular on the rank + 1 rows that are usually free.
        """
        if self.kernel.separates_all:
            return 0.0
        return float(median(self.diagonal) or self.diagonal.max() or 1.0)

    @cached_property
    def magnitude(self) -> Floats:
        """The size of the kernel values that each row's β is multiplied by."""
        return np.maximum(self.diagonal, self.constant)

    def spread(self, values: Floats) -> Floats:
        """Share one value a merged row among the user's rows, in proportion to their bounds."""
        out = np.zeros(len(self.bounds))
        if len(self.rows) == len(self.y):
            out[self.rows] = values
            return out
        C, total = self.bounds[self.rows], (self.hi - self.lo)[self.group]
        weight, value = np.where(np.isinf(total), np.isinf(C), C), values[self.group]
        share = weight / np.bincount(self.group, weight)[self.group]
        out[self.rows] = np.where(value == total, C, np.minimum(value * share, C))
        return out

    def is_hard(self) -> bool:
        """Whether both classes have unbounded rows, so that the dual may be unbounded too."""
        return bool(self.hi.max() == np.inf and self.lo.min() == -np.inf)

    def first_hard_rows(self) -> Ints:
        """For each unbounded row here, the first unbounded row of the user's that it stands for."""
        first = np.full(len(self.y), len(self.bounds))
        hard = np.isinf(self.bounds[self.rows])
        np.minimum.at(first, self.group[hard], self.rows[hard])
        return first


def checked(X: ArrayLike, y: ArrayLike, C: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """The arguments as float arrays, with one C a row."""
    X, y, C = (np.asarray(array, dtype=np.float64) for array in (X, y, C))
    if X.ndim != 2 or y.shape != X.shape[:1] or C.shape not in ((), y.shape) or not X.size:
        raise DataError(
            "X must be a table, with one y and one C (or a single C) for each row, but their "
            f"shapes are {X.shape}, {y.shape} and {C.shape}."
        )
    C = np.full(len(y), C)
    if not np.isfinite(X).all():
        raise DataError("X holds missing or infinite values. Fill them in or drop those rows.")
    if not (np.abs(y) == 1).all():
        raise DataError("Every y must be −1 or +1.")
    if not C.min() >= 0:
        raise DataError("C must be 0 or more for every row.")
    weighted = y[C > 0]
    if abs(weighted.sum()) == len(weighted):
        raise DataError("Only one class carries any weight. A margin needs rows of two classes.")
    return X, y, C


def reduce(X: Floats, y: Floats, kernel: Kernel, C: Floats) -> Problem:
    """Merge, order and centre checked rows."""
    # The label is the key's last bit, so identical rows end up together, class by class.
    key = hash_rows(X) << np.uint64(1) | (y > 0)
    rows = key.argsort()
    rows = rows[C[rows] > 0]
    key = key[rows] >> np.uint64(1)
    repeats = (key[1:] == key[:-1]).nonzero()[0]
    distinct, group, twins, bound = rows, np.arange(len(rows)), repeats, C[rows]
    if len(repeats):
        runs = (repeats[run] for run in chunks(len(repeats), RUN_VALUES / X.shape[1]))
        repeats = np.concatenate([i[(X[rows[i]] == X[rows[i + 1]]).all(axis=1)] for i in runs])
        alike = y[rows[repeats]] == y[rows[repeats + 1]]
        first = np.ones(len(rows), dtype=bool)
        first[repeats[alike] + 1] = False
        distinct, group = rows[first], first.cumsum() - 1
        twins, bound = group[repeats[~alike]], np.bincount(group, bound).astype(np.float64)

    kernel, y = with_shortcuts(kernel), y[distinct]
    # Measuring from the middle of the data saves digits.
    centre = median(X[distinct[:CENTRE_SAMPLE]]) if kernel.ignores_shifts else np.zeros(X.shape[1])
    points, diagonal = _prepared(kernel, X, distinct, centre)
    lo, hi = np.where(y > 0, 0.0, -bound), np.where(y > 0, bound, 0.0)
    rank = kernel.feature_count(X.shape[1])
    return Problem(kernel, points, centre, y, lo, hi, diagonal, rank, twins, rows, group, C)


def _prepared(kernel: Shortcuts, X: Floats, rows: Ints, centre: Floats) -> tuple[Floats, Floats]:
    points, diagonal = np.empty((len(rows), kernel.prepare(X[:1]).shape[1])), np.empty(len(rows))
    for run in chunks(len(rows), RUN_VALUES / X.shape[1]):
        part = X.take(rows[run], axis=0)
        part -= centre
        diagonal[run], points[run] = kernel.diagonal(part), kernel.prepare(part)
    if not (diagonal.max() < LARGEST_VALUE > max(points.max(), -points.min())):
        raise PrecisionError(
            "The kernel's values are too large for float64. Standardise the features, or choose "
            "a smaller γ or degree."
        )
    return points, diagonal


def median(values: Floats) -> Floats:
    """Of the first few rows. It is a copy, since a view would keep the sorted sample alive."""
    sample = np.sort(values[:CENTRE_SAMPLE], axis=0)
    return sample[len(sample) // 2].copy()


def hash_rows(X: Floats) -> NDArray[np.uint64]:
    """In integer arithmetic, because BLAS may round two identical rows differently."""
    multipliers = np.bitwise_or(np.random.PCG64(0).random_raw(X.shape[1]), np.uint64(1))
    key = np.empty(len(X), dtype=np.uint64)
    for run in chunks(len(X), RUN_VALUES / X.shape[1]):
        bits = (X[run] + 0.0).view(np.uint64)  # adding zero turns −0.0 into 0.0
        bits ^= bits >> np.uint64(32)
        key[run] = bits @ multipliers
    return (key ^ key >> np.uint64(29)) * multipliers[0]
