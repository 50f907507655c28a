"""A polynomial kernel's φ, written out: one coordinate for each monomial in the features.

By the multinomial theorem, (γ x·z + c)^d is a sum over the monomials m of weight × m(x) × m(z).
So φ's coordinate for m is √weight × m(x).
"""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from svmcore.kernels import Kernel, Polynomial


@dataclass(frozen=True)
class Monomial:
    factors: tuple[int, ...]  # the features that are multiplied: x₁²x₂ is (0, 0, 1)
    weight: float  # a Fraction if γ and c are

    @property
    def powers(self) -> dict[int, int]:
        return Counter(self.factors)

    def of(self, X: np.ndarray) -> np.ndarray:
        """m(x) for each row, without its weight."""
        return X[:, list(self.factors)].prod(axis=1)


def monomials(kernel: Kernel, features: int, most: int) -> list[Monomial] | None:
    """Highest degree first. None for another kind of kernel, or if there are more than `most`."""
    if not isinstance(kernel, Polynomial):
        return None
    degree = kernel.degree
    orders = range(degree, -1, -1) if kernel.coef0 else [degree]
    if sum(math.comb(features + order - 1, order) for order in orders) > most:
        return None
    found = []
    for order in orders:
        scale = kernel.gamma**order * kernel.coef0 ** (degree - order)
        for factors in combinations_with_replacement(range(features), order):
            repeats = math.prod(map(math.factorial, Counter(factors).values()))
            found.append(Monomial(factors, math.perm(degree, order) // repeats * scale))
    return found
