"""A low-rank copy of the kernel, K ≈ ΦΦᵀ, from a few landmark rows."""

import math

import numpy as np
from scipy.linalg.lapack import dpstrf, dtrtri

from svmcore.kernels import Floats, Shortcuts
from svmcore.progress import Progress, claim_memory, unwatched
from svmcore.solver.gram import Rows, matrix, product
from svmcore.solver.problem import Problem

# Landmarks end where less than this share of K(x, x) is unexplained, and the second share of it
# then covers the rounding in ΦΦᵀ.
EXPLAINED, FEATURE_ROUNDING = 1e-11, 1e-8

# C × D is how far a row at C moves its own f unseen. Landmarks are added until it is this small,
# on a thousand rows, and if it stays this large the copy would mislead more than help.
WANTED_ERROR, USEFUL_ERROR = 0.01, 100.0

# The more rows, the more a poor copy misplaces. It may leave out 14/√rows of K(x, x), or this.
USEFUL_SHARE = 0.15

# Work on Φ costs rank² a row, and Φ is held in memory.
MOST_FEATURES, MOST_VALUES = 400, 12_000_000


class Landmarks:
    """Sample rows in the order of a pivoted Cholesky factor, each the least explained so far.

    `errors[k]` is the largest share of a sample row's K(x, x) that k landmarks leave unexplained.
    """

    def __init__(
        self, kernel: Shortcuts, sample: Floats, diagonal: Floats, tolerance: float
    ) -> None:
        self._kernel, self._sample = kernel, sample
        self._lengths = np.sqrt(np.maximum(diagonal, 1e-100))
        K = matrix(kernel, Rows(sample), unwatched) / np.outer(self._lengths, self._lengths)
        # Rounding must not let ΦΦᵀ claim more than K has.
        K.reshape(-1)[:: len(K) + 1] += tolerance / 10
        self._factor, self._order, self.rank, _ = dpstrf(K.T, tol=tolerance, lower=1)
        self.errors = np.append(self._factor.diagonal()[: self.rank] ** 2, 0.0)

    def features(self, points: Floats, rank: int, progress: Progress) -> Floats:
        """Φ, as (rows, rank)."""
        if not rank:
            return np.zeros((len(points), 1))
        chosen = self._order[:rank] - 1
        whiten = dtrtri(np.tril(self._factor[:rank, :rank]), lower=1)[0] / self._lengths[chosen]
        return product(self._kernel, Rows(points), Rows(self._sample, chosen), whiten.T, progress)


def low_rank(
    problem: Problem, only_if_close: bool, progress: Progress
) -> tuple[Floats, Floats] | None:
    """Φ and the diagonal D of K − ΦΦᵀ, or None if no Φ with few columns would help."""
    kernel, points = problem.kernel, problem.points
    n, d = points.shape
    if kernel.is_linear and d <= min(2 * MOST_FEATURES, n / 2):
        return points, np.zeros(n)
    most, wanted = int(1.1 * math.sqrt(n)) + 8, WANTED_ERROR * min(1000 / n, 1.0) ** 1.5
    if problem.rank <= min(n / 8, MOST_FEATURES):  # K's exact rank is within reach
        most, wanted = int(problem.rank), 0.0
    most = min(most, MOST_FEATURES, MOST_VALUES // n)
    diagonal = problem.diagonal[: 2 * most + 8]
    marks = Landmarks(kernel, points[: len(diagonal)], diagonal, EXPLAINED)
    scale = (problem.hi - problem.lo).mean() * diagonal.mean()
    errors = marks.errors * min(USEFUL_ERROR / FEATURE_ROUNDING, scale)
    rank = min(most, int(np.argmax(errors <= wanted)) + 4, marks.rank)
    useful = WANTED_ERROR if only_if_close else USEFUL_ERROR
    if errors[rank] > useful or marks.errors[rank] > max(USEFUL_SHARE, 14 / math.sqrt(n)):
        return None
    claim_memory(8 * n * rank)
    features = marks.features(points, rank, progress)
    return features, np.maximum(problem.diagonal - np.einsum("ij,ij->i", features, features), 0.0)
