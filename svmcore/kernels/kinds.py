"""The three kernels. Each is a function of one inner product of prepared rows, so a block of K
is one matrix product and one pass over the result."""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement
from numbers import Integral

import numpy as np
from scipy.spatial.distance import cdist

from svmcore.errors import MarginLabError
from svmcore.kernels.protocol import Array, Floats, Shortcuts

# e⁻⁴⁰ is lost beside K(x, x) = 1, so under a large γ most values need no exp at all.
LEAST_EXPONENT = -40.0


@dataclass(frozen=True)
class Linear(Shortcuts):
    """K(x, z) = x·z"""

    is_linear = ignores_shifts = any_precision = True

    def __call__(self, X: Floats, Z: Floats) -> Floats:
        return X @ Z.T

    def diagonal(self, X: Floats) -> Floats:
        return _squares(X)

    def fill(self, A: Array, B: Array, out: Array) -> None:
        np.matmul(A, B.T, out)

    def feature_count(self, columns: int) -> float:
        return columns

    def features(self, X: Floats) -> Floats:
        X -= X[0].copy()
        return _scaled(X)

    def weights_cost(self, width: int) -> float:
        return 0

    def weights(self, B: Array, beta: Array) -> Array:
        return beta @ B

    def inner(self, A: Array, w: Array) -> Array:
        return A @ w


@dataclass(frozen=True)
class Polynomial(Shortcuts):
    """K(x, z) = (γ x·z + coef0)^degree"""

    degree: int
    gamma: float
    coef0: float

    any_precision = True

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
        return (self.gamma * _squares(X) + self.coef0) ** self.degree

    def prepare(self, X: Array) -> Array:
        """(√γ x, √coef0)"""
        A = np.empty((len(X), X.shape[1] + 1), dtype=X.dtype)
        scale, A[:, -1] = np.sqrt(np.array([self.gamma, self.coef0], dtype=X.dtype))
        np.multiply(X, scale, out=A[:, :-1])
        return A

    def fill(self, A: Array, B: Array, out: Array) -> None:
        np.matmul(A, B.T, out)
        # By repeated squaring, which is many times faster than `**`.
        base = out.copy()
        for bit in f"{self.degree:b}"[1:]:
            out *= out
            if bit == "1":
                out *= base
        if not self.degree:
            out.fill(1.0)

    def rounding(self, A: Array, diagonal: Floats, dtype: type) -> Floats:
        return super().rounding(A, max(self.degree, 1) * diagonal, dtype)

    def feature_count(self, columns: int) -> float:
        return math.comb(columns + (self.coef0 > 0) + self.degree - 1, self.degree)

    def features(self, X: Floats) -> Floats:
        """The monomials. Without coef0 the origin is special, so the rows are not moved."""
        if self.coef0 > 0:
            X = np.column_stack([X - X[0], np.ones(len(X))])
        X = _scaled(X)
        terms = np.array(list(combinations_with_replacement(range(X.shape[1]), self.degree)))
        monomials = np.ones((len(X), len(terms)))
        for factor in terms.T:
            monomials *= X[:, factor]
        return Linear().features(monomials)

    def weights_cost(self, width: int) -> float:
        return width ** (int(self.degree) - 1) if self.degree else math.inf

    def weights(self, B: Array, beta: Array) -> Array:
        """The tensor Σ βⱼ bⱼ ⊗ … ⊗ bⱼ, as a matrix."""
        return (B.T * beta) @ self._outer_powers(B)

    def inner(self, A: Array, w: Array) -> Array:
        return np.einsum("ij,ij->i", A @ w, self._outer_powers(A))

    def _outer_powers(self, A: Array) -> Array:
        powers = np.ones((len(A), 1), dtype=A.dtype)
        for _ in range(self.degree - 1):
            powers = (powers[:, :, None] * A[:, None, :]).reshape(len(A), -1)
        return powers


@dataclass(frozen=True)
class RBF(Shortcuts):
    """K(x, z) = exp(−γ ‖x − z‖²)"""

    gamma: float

    ignores_shifts = separates_all = any_precision = True

    def __post_init__(self) -> None:
        _check_gamma(self.gamma)

    def __call__(self, X: Floats, Z: Floats) -> Floats:
        return np.exp(-self.gamma * cdist(X, Z, "sqeuclidean"))

    def diagonal(self, X: Floats) -> Floats:
        return np.ones(len(X))

    def prepare(self, X: Array) -> Array:
        """(√2γ x, −γ‖x‖², 1). With the last two swapped on one side, a·b is −γ‖x − z‖²."""
        A = np.empty((len(X), X.shape[1] + 2), dtype=X.dtype)
        scaled = np.multiply(X, np.sqrt(X.dtype.type(2 * self.gamma)), out=A[:, :-2])
        A[:, -2], A[:, -1] = _squares(scaled) / -2, 1.0
        return A

    def fill(self, A: Array, B: Array, out: Array) -> None:
        swapped = B.copy()
        swapped[:, -2], swapped[:, -1] = 1.0, B[:, -2]
        np.matmul(A, swapped.T, out)
        a, b = -float(A[:, -2].min()), -float(B[:, -2].min())  # the largest γ‖x‖² on each side
        far = self._far(A, A.dtype.type)
        lowest = -((math.sqrt(a) + math.sqrt(b)) ** 2)  # no exponent is below this
        if lowest < 8 * LEAST_EXPONENT:
            cutoff = LEAST_EXPONENT + 4 * A.shape[1] * float(np.finfo(A.dtype).eps) * lowest
            if np.count_nonzero(near := out > cutoff) * max(A.shape[1], 12) < 2 * out.size:
                places = np.flatnonzero(near)
                i, j = np.divmod(places, len(B))
                out.fill(0.0)
                out.put(places, np.exp(_squares(A[i, :-2] - B[j, :-2]) / -2))
                return
        if min(a, b) > far:
            i, j = np.flatnonzero(A[:, -2] < -far), np.flatnonzero(B[:, -2] < -far)
            out[i[:, None], j] = cdist(A[i, :-2], B[j, :-2], "sqeuclidean") / -2
        if lowest < 2 * LEAST_EXPONENT:
            np.maximum(out, 2 * LEAST_EXPONENT, out=out)  # exp is slow where it underflows
        np.exp(out, out=out)

    def rounding(self, A: Array, diagonal: Floats, dtype: type) -> Floats:
        norms = -A[:, -2]
        cancelled = np.minimum(norms, self._far(A, dtype)) + np.sqrt(norms)
        return super().rounding(A, 1 + cancelled, dtype)

    @staticmethod
    def _far(A: Array, dtype: type) -> float:
        """The inner product loses about γ‖x‖² roundings, so rows past this are subtracted instead.

        That is slower the wider they are, and float32 is only ever asked for a rough value.
        """
        return 1000 if dtype is np.float32 else A.shape[1]


def _squares(X: Array) -> Array:
    return np.einsum("ij,ij->i", X, X)


def _scaled(X: Floats) -> Floats:
    """X, with each column brought within ±1 in place."""
    reach = np.maximum(X.max(axis=0), -X.min(axis=0))
    X /= np.where(reach > 0, reach, 1.0)
    return X


def _check_gamma(gamma: float) -> None:
    if not 0 < gamma < math.inf:
        raise MarginLabError(f"gamma must be a finite number above 0, not {gamma}.")
