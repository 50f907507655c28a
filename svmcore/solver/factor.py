"""The KKT system of the free variables: (K + ridge) d + b = g, with Σd given."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.linalg import svd
from scipy.linalg.blas import dtrsm, dtrsv
from scipy.linalg.lapack import dgesv, dposv, dpotrf, spotrf

from svmcore.kernels import Array, Flags, Floats, Ints

# Below this many free variables, a new factor costs less than updating the old one.
SMALL = 150

# Past this share of changed variables, it does so again.
MOST_CHANGED = 0.25

# Past this condition number ΦᵀΦ keeps too few digits, and Φ itself is decomposed.
MOST_CONDITION = 1e13


class System(Protocol):
    """Solves the system for one free set after another."""

    ridge: Floats

    def step(self, is_free: Flags, g: Floats, total: float) -> tuple[Floats, float]:
        """d, which is zero off the free set and sums to `total`, and b."""


def cholesky(K: Array, rows: Ints, ridge: Array) -> tuple[Array, Array]:
    """The lower factor of K + ridge on `rows`, and the ridge, raised if rounding required it."""
    potrf = dpotrf if K.dtype == np.float64 else spotrf
    while True:
        system = K.copy() if len(rows) == len(K) else K.take(rows, axis=0).take(rows, axis=1)
        system.reshape(-1)[:: len(rows) + 1] += ridge[rows]
        factor, failed = potrf(system.T, 1, 0, 1)  # lower, not cleaned, in place
        if not failed or not np.isfinite(ridge).all():
            return factor, ridge
        ridge = (
            10 * ridge
            + np.finfo(K.dtype).eps * (K.diagonal() + K.diagonal().mean())
            + np.finfo(K.dtype).tiny
        )


class Cholesky:
    """A `System` for a dense K.

    A factor LLᵀ of an earlier set is kept. Each variable that has joined or left since, and b,
    adds one border column c to that system, and only L⁻¹c has to be computed.
    """

    def __init__(self, K: Floats, ridge: Floats) -> None:
        self.K, self.ridge = K, ridge
        self._in_base = np.zeros(len(K), dtype=bool)
        self._borders: dict[int, Floats] = {}

    def step(self, is_free: Flags, g: Floats, total: float) -> tuple[Floats, float]:
        changed = (is_free != self._in_base).nonzero()[0]
        if len(changed) and (
            not self._in_base.any()
            or len(self._base) < SMALL
            or len(changed) > MOST_CHANGED * len(self._base)
        ):
            self._rebase(is_free)
            changed = changed[:0]
        base, factor = self._base, self._factor
        h = dtrsv(factor, g[base] * is_free[base], lower=1)
        d = np.zeros(len(g))
        if not len(changed):
            b = (self._ones @ h - total) / (self._ones @ self._ones)
            d[base] = dtrsv(factor, h - b * self._ones, lower=1, trans=1)
            return d, b

        joined, left = changed[is_free[changed]], changed[~is_free[changed]]
        V, k = self._border(np.concatenate([joined, left])), len(joined)
        schur, side = V @ V.T, V @ h
        schur[:k, :k] -= self.K[np.ix_(joined, joined)] + np.diag(self.ridge[joined])
        schur[-1, :k] -= 1
        schur[:k, -1] -= 1
        side[:k] -= g[joined]
        side[-1] -= total
        x = dgesv(schur, side)[2]
        d[base] = dtrsv(factor, h - x @ V, lower=1, trans=1)
        d[joined], d[left] = x[:k], 0.0
        return d, x[-1]

    def _rebase(self, is_free: Flags) -> None:
        self._in_base, self._base = is_free.copy(), is_free.nonzero()[0]
        self._factor = np.empty(0)  # two large factors need not be held at once
        self._factor, self.ridge = cholesky(self.K, self._base, self.ridge)
        self._ones = dtrsv(self._factor, np.ones(len(self._base)), lower=1)
        self._borders = {}

    def _border(self, changed: Ints) -> Floats:
        """L⁻¹c as rows. c is K's column for a joiner, a unit vector for a leaver, 1 for b."""
        fresh = np.array([i for i in changed.tolist() if i not in self._borders], dtype=np.intp)
        if len(fresh):
            columns = self.K.take(fresh, axis=0).take(self._base, axis=1)
            left = self._in_base[fresh]
            columns[left] = fresh[left, None] == self._base
            solved = dtrsm(1.0, self._factor, columns.T, lower=1, overwrite_b=1).T
            self._borders.update(zip(fresh.tolist(), solved, strict=True))
        return np.array([*(self._borders[i] for i in changed.tolist()), self._ones])


class LowRank:
    """The linear kernel's K = XXᵀ + constant, held as X."""

    dtype = np.dtype(np.float64)

    def __init__(self, X: Floats, constant: float) -> None:
        self.X, self.constant = X, constant
        self._diagonal = np.einsum("ij,ij->i", X, X) + constant

    def diagonal(self) -> Floats:
        return self._diagonal

    def system(self, ridge: Floats) -> "Woodbury":
        return Woodbury(self, ridge)

    def __matmul__(self, d: Floats) -> Floats:
        return self.X @ (d @ self.X) + self.constant * d.sum()


@dataclass(eq=False)
class Woodbury:
    """A `System` solved among the features: (I + ΦΦᵀ)⁻¹ = I − Φ(I + ΦᵀΦ)⁻¹Φᵀ."""

    K: LowRank
    ridge: Floats

    def step(self, is_free: Flags, g: Floats, total: float) -> tuple[Floats, float]:
        rows = is_free.nonzero()[0]
        scale = self.ridge[rows, None] ** -0.5
        features = np.column_stack([self.K.X[rows], np.full(len(rows), self.K.constant**0.5)])
        features *= scale
        sides = np.column_stack([g[rows], np.ones(len(rows))]) * scale
        condition = self.K.diagonal()[rows] @ scale[:, 0] ** 2
        if len(rows) > features.shape[1] and condition < MOST_CONDITION:
            core = features.T @ features + np.eye(features.shape[1])
            solved = sides - features @ dposv(core, features.T @ sides)[1]
        else:
            U, strengths, _ = svd(features, full_matrices=False, check_finite=False)
            within = U.T @ sides
            solved = U @ (within / (1 + strengths[:, None] ** 2))
            if len(rows) > len(strengths):  # the ones lie in U's span, but g may not
                rest = sides[:, 0] - U @ within[:, 0]
                solved[:, 0] += rest - U @ (rest @ U)
        (pull, even), d = (solved * scale).T, np.zeros(len(g))
        b = (pull.sum() - total) / even.sum()
        d[rows] = pull - b * even
        return d, b
