"""The KKT system of the free variables: (K + ridge) d + b = g, with Σd given."""

import numpy as np
from scipy.linalg import svd
from scipy.linalg.blas import dtrsm, dtrsv, strsm
from scipy.linalg.lapack import dgesv, dposv, dpotrf, dpotrs, spotrf

from svmcore.kernels import Array, Flags, Floats, Ints
from svmcore.solver.block import Matrix
from svmcore.solver.gram import TILE_SIDE, chunks

# Updating a factor beats making a new one from this many rows on, until this share has changed.
LEAST_UPDATED, MOST_CHANGED = 150, 0.25

# Past this condition number ΦᵀΦ keeps too few digits, and Φ itself is decomposed.
MOST_CONDITION = 1e13


class System:
    """`newton_step` for one free set after another, which on a large dense K share one factor.

    LLᵀ belongs to an earlier set. Each row that has joined or left since, and b, adds a column c
    to that system, and only L⁻¹c has to be computed.
    """

    def __init__(self, K: Matrix, ridge: Floats) -> None:
        self.K, self.ridge, self._in_base = K, ridge, np.zeros(len(ridge), dtype=bool)
        self._solved: dict[int, Floats] = {}

    def step(self, is_free: Flags, g: Floats, total: float) -> tuple[Floats, float]:
        K, in_base = self.K, self._in_base
        if not isinstance(K, np.ndarray) or np.count_nonzero(is_free) < LEAST_UPDATED:
            return newton_step(K, self.ridge, is_free, g, total)
        if np.count_nonzero(is_free != in_base) > MOST_CHANGED * np.count_nonzero(in_base):
            in_base = self._in_base = is_free.copy()
            self._L = np.empty(0)  # two large factors need not be held at once
            self._L, self._solved = cholesky(K, in_base.nonzero()[0], self.ridge), {}
        joined, left = (is_free & ~in_base).nonzero()[0], (in_base & ~is_free).nonzero()[0]
        h, k = dtrsv(self._L, (g * is_free)[in_base], lower=1), len(joined)
        V = self._borders([*joined.tolist(), *left.tolist(), -1])
        schur, side = V @ V.T, V @ h - np.concatenate([g[joined], 0 * left, [total]])
        schur[:k, :k] -= K[np.ix_(joined, joined)] + np.diag(self.ridge[joined])
        schur[-1, :k] = schur[:k, -1] = schur[-1, :k] - 1
        x, d = dgesv(schur, side)[2], np.zeros(len(g))
        d[in_base] = dtrsv(self._L, h - x @ V, lower=1, trans=1)
        d[joined], d[left] = x[:k], 0.0
        return d, x[-1]

    def _borders(self, rows: list[int]) -> Floats:
        """L⁻¹c: c is K's column for a joiner, a unit vector for a leaver, and ones for b (−1)."""
        fresh = np.array([row for row in rows if row not in self._solved], dtype=np.intp)
        if len(fresh):
            base, left = self._in_base.nonzero()[0], self._in_base[fresh]
            c = self.K.take(fresh, axis=0).take(base, axis=1)
            c[left], c[fresh < 0] = fresh[left, None] == base, 1.0
            self._solved.update(
                zip(fresh.tolist(), dtrsm(1.0, self._L, c.T, lower=1).T, strict=True)
            )
        return np.array([self._solved[row] for row in rows])


def newton_step(
    K: Matrix, ridge: Floats, is_free: Flags, g: Floats, total: float
) -> tuple[Floats, float]:
    """d, which is zero off the free set and sums to `total`, and b."""
    rows, d = is_free.nonzero()[0], np.zeros(len(g))
    sides = np.ones((len(rows), 2), order="F")
    sides[:, 0] = g[rows]
    if isinstance(K, np.ndarray):
        pull, even = dpotrs(cholesky(K, rows, ridge), sides, lower=1)[0].T
    else:
        pull, even = K.solve(rows, ridge[rows], sides).T
    b = (pull.sum() - total) / even.sum()
    d[rows] = pull - b * even
    return d, b


def cholesky(K: Array, rows: Ints, ridge: Array) -> Array:
    """The lower factor of K + ridge on `rows`. If need be, the ridge is raised in place."""
    potrf, trsm = (dpotrf, dtrsm) if K.dtype == np.float64 else (spotrf, strsm)
    while True:
        U = K.copy() if len(rows) == len(K) else K.take(rows, axis=0).take(rows, axis=1)
        U.reshape(-1)[:: len(rows) + 1] += ridge[rows]
        # In strips, since SciPy halts every other thread while it works, and NumPy's `@` does not.
        for run in chunks(len(rows), TILE_SIDE):
            U[run, run.start :] -= U[: run.start, run].T @ U[: run.start, run.start :]
            corner, failed = potrf(U[run, run].T, 1, 0, 1)  # lower, not cleaned, in place
            if failed:
                break
            U[run, run] = corner.T
            if run.stop < len(rows):
                U[run, run.stop :] = trsm(1, corner, U[run, run.stop :].T, 1, 1, 1).T  # · corner⁻ᵀ
        if not failed or not np.isfinite(ridge).all():
            return U.T
        precision, diagonal = np.finfo(K.dtype), K.diagonal()
        ridge += 9 * ridge + precision.eps * (diagonal + diagonal.mean()) + precision.tiny


class LowRank:
    """The linear kernel's K = XXᵀ + constant, held as X."""

    dtype = np.dtype(np.float64)

    def __init__(self, X: Floats, constant: float) -> None:
        self._X, self._constant = X, constant
        self._diagonal = np.einsum("ij,ij->i", X, X) + constant

    def diagonal(self) -> Floats:
        return self._diagonal

    def __matmul__(self, d: Floats) -> Floats:
        return self._X @ (d @ self._X) + self._constant * d.sum()

    def solve(self, rows: Ints, ridge: Floats, sides: Floats) -> Floats:
        """(K + ridge)⁻¹ (g, 1) on `rows`, by (I + ΦΦᵀ)⁻¹ = I − Φ(I + ΦᵀΦ)⁻¹Φᵀ."""
        scale = ridge[:, None] ** -0.5
        features = np.column_stack([self._X[rows], np.full(len(rows), self._constant**0.5)])
        features, sides = features * scale, sides * scale
        if len(rows) > features.shape[1] and (self._diagonal[rows] / ridge).sum() < MOST_CONDITION:
            core = features.T @ features + np.eye(features.shape[1])
            return (sides - features @ dposv(core, features.T @ sides)[1]) * scale
        U, strengths, _ = svd(features, full_matrices=False, check_finite=False)
        within = U.T @ sides
        solved = U @ (within / (1 + strengths[:, None] ** 2))
        if len(rows) > len(strengths):  # the ones lie in U's span, but g may not
            rest = sides[:, 0] - U @ within[:, 0]
            solved[:, 0] += rest - U @ (rest @ U)
        return solved * scale
