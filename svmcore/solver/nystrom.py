"""A low-rank copy of the kernel, K ≈ ΦΦᵀ, from a few landmark rows."""

import numpy as np
from scipy.linalg.lapack import dpstrf, dtrtri

from svmcore.kernels import Floats, Kernel
from svmcore.solver import gram
from svmcore.solver.threads import Tick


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
        self._factor, self._order, self.rank, _ = dpstrf(K.T, tol=tolerance, lower=1)
        self.errors = np.append(self._factor.diagonal()[: self.rank] ** 2, 0.0)

    def features(self, points: Floats, rank: int, tick: Tick) -> Floats:
        """Φ, as (rows, rank)."""
        if not rank:
            return np.zeros((len(points), 1))
        chosen = self._order[:rank] - 1
        whiten = dtrtri(np.tril(self._factor[:rank, :rank]), lower=1)[0] / self._lengths[chosen]
        return gram.product(self._kernel, points, self._sample[chosen], whiten.T, tick)
