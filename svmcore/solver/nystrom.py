"""A low-rank copy of the kernel, K ≈ ΦΦᵀ, from a few landmark rows."""

import math

import numpy as np
from scipy.linalg.lapack import dpstrf, dtrtri

from svmcore.kernels import Floats, Kernel, Linear, Polynomial
from svmcore.solver import gram
from svmcore.solver.problem import Problem
from svmcore.solver.threads import Tick

# Landmarks end where less than this share of K(x, x) is unexplained, and the second share of it
# then covers the rounding in ΦΦᵀ.
EXPLAINED, FEATURE_ROUNDING = 1e-11, 1e-8

# C × D is how far a row at C moves its own f unseen. Landmarks are added until it is this small,
# on a thousand rows, and if it stays this large the copy would mislead more than help.
WANTED_ERROR, USEFUL_ERROR = 0.01, 3.0

# The more rows, the more a poor copy misplaces. It may leave out 14/√rows of K(x, x), or this.
USEFUL_SHARE = 0.15

# Work on Φ costs rank² a row, and Φ is held in memory.
MOST_FEATURES, MOST_VALUES = 400, 12_000_000

# Above this many rows, Φ is dear. If fewer rows overlap the other class than it has columns, the
# rounds carry them to their bound in less time than it takes.
MANY_ROWS = 2000


class Landmarks:
    """Sample rows in the order of a pivoted Cholesky factor, each the least explained so far.

    `errors[k]` is the largest share of a sample row's K(x, x) that k landmarks leave unexplained.
    """

    def __init__(self, kernel: Kernel, sample: Floats, diagonal: Floats, tolerance: float) -> None:
        self._kernel, self._sample = kernel, sample
        self._lengths = np.sqrt(np.maximum(diagonal, 1e-100))
        K = gram.matrix(kernel, sample, sample) / np.outer(self._lengths, self._lengths)
        # Rounding must not let ΦΦᵀ claim more than K has.
        K.reshape(-1)[:: len(K) + 1] += tolerance / 10
        self._cosines = K
        self._factor, self._order, self.rank, _ = dpstrf(K.T, tol=tolerance, lower=1)
        self.errors = np.append(self._factor.diagonal()[: self.rank] ** 2, 0.0)

    def overlap(self, y: Floats) -> float:
        """The share of the sample's rows whose nearest neighbour in it has the other label.

        Half a row is added, since a sample with no such row does not show that there are none.
        """
        nearest = (self._cosines - 3 * np.eye(len(y))).argmax(axis=1)
        return (np.count_nonzero(y[nearest] != y) + 0.5) / len(y)

    def features(self, points: Floats, rank: int, tick: Tick) -> Floats:
        """Φ, as (rows, rank)."""
        if not rank:
            return np.zeros((len(points), 1))
        chosen = self._order[:rank] - 1
        whiten = dtrtri(np.tril(self._factor[:rank, :rank]), lower=1)[0] / self._lengths[chosen]
        return gram.product(self._kernel, points, self._sample[chosen], whiten.T, tick)


def low_rank(problem: Problem, useful_error: float, tick: Tick) -> tuple[Floats, Floats] | None:
    """Φ and the diagonal D of K − ΦΦᵀ, or None if no Φ with few columns would help."""
    kernel, points = problem.kernel, problem.points
    n, d = points.shape
    if isinstance(kernel, Linear) and d <= min(2 * MOST_FEATURES, n / 2):
        return points, np.zeros(n)
    most, wanted = int(1.1 * math.sqrt(n)) + 8, WANTED_ERROR * min(1000 / n, 1.0) ** 1.5
    if isinstance(kernel, Polynomial):
        monomials = math.comb(d - 1 - (kernel.coef0 == 0) + kernel.degree, kernel.degree)
        if monomials <= min(n / 8, MOST_FEATURES):  # K's exact rank is within reach
            most, wanted = monomials, 0.0
    most = min(most, MOST_FEATURES, MOST_VALUES // n)
    diagonal = problem.diagonal[: 2 * most + 8]
    marks = Landmarks(kernel, points[: len(diagonal)], diagonal, EXPLAINED)
    scale = (problem.hi - problem.lo).mean() * diagonal.mean()
    errors = marks.errors * min(USEFUL_ERROR / FEATURE_ROUNDING, scale)
    rank = min(most, int(np.argmax(errors <= wanted)) + 4, marks.rank)
    if errors[rank] > useful_error or marks.errors[rank] > max(USEFUL_SHARE, 14 / math.sqrt(n)):
        return None
    if n > MANY_ROWS and n * marks.overlap(problem.y[: len(diagonal)]) < rank:
        return None
    features = marks.features(points, rank, tick)
    return features, np.maximum(problem.diagonal - Linear().diagonal(features), 0.0)
