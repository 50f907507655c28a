"""Kernels K(x, z) = φ(x)·φ(z), as small frozen values."""

import math
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from svmcore.errors import MarginLabError

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Linear:
    """K(x, z) = x·z"""

    def __call__(self, X: Floats, Z: Floats) -> Floats:
        return X @ Z.T

    def diagonal(self, X: Floats) -> Floats:
        return np.einsum("ij,ij->i", X, X)


@dataclass(frozen=True)
class Polynomial:
    """K(x, z) = (γ x·z + coef0)^degree"""

    degree: int
    gamma: float
    coef0: float

    def __post_init__(self) -> None:
        _check_gamma(self.gamma)
        if not isinstance(self.degree, Integral) or self.degree < 0:
            raise MarginLabError(f"degree must be a whole number, 0 or more, not {self.degree!r}.")
        if not 0 <= self.coef0 < math.inf:
            raise MarginLabError(
                f"coef0 must be a finite number, 0 or more, not {self.coef0}. Below 0 the "
                "polynomial kernel is not positive semidefinite, so it has no feature space "
                "and no margin to maximise."
            )

    def __call__(self, X: Floats, Z: Floats) -> Floats:
        return (self.gamma * (X @ Z.T) + self.coef0) ** self.degree

    def diagonal(self, X: Floats) -> Floats:
        return (self.gamma * Linear().diagonal(X) + self.coef0) ** self.degree


@dataclass(frozen=True)
class RBF:
    """K(x, z) = exp(−γ ‖x − z‖²)"""

    gamma: float

    def __post_init__(self) -> None:
        _check_gamma(self.gamma)

    def __call__(self, X: Floats, Z: Floats) -> Floats:
        return np.exp(-self.gamma * cdist(X, Z, "sqeuclidean"))

    def diagonal(self, X: Floats) -> Floats:
        return np.ones(len(X))


Kernel = Linear | Polynomial | RBF


def _check_gamma(gamma: float) -> None:
    if not 0 < gamma < math.inf:
        raise MarginLabError(f"gamma must be a finite number above 0, not {gamma}.")
