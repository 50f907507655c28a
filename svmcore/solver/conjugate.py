"""The free variables' KKT system by conjugate gradients, for when no dense factor would fit."""

import numpy as np
from scipy.linalg import lu_factor, lu_solve

from svmcore.kernels import Floats
from svmcore.solver.gram import Array
from svmcore.solver.panels import Panels

# The preconditioner is K's own values within groups of near neighbours, and low-rank across them.
GROUP, RANK = 64, 256

# A step ends once its residual has shrunk this much. The next step starts from there.
REDUCTION = 0.03
MOST_ITERATIONS = 40


class Conjugate:
    """Takes the place of `Newton`, with steps that are only nearly exact."""

    def __init__(self, K: Panels, ridge: Floats) -> None:
        self.K, self.ridge = K, ridge
        self._groups, self._features, self._rests = K.structure(GROUP, RANK)
        self._used = np.zeros(self._groups.shape, dtype=bool)
        self._inverses, self._weighted = np.zeros_like(self._rests), np.zeros_like(self._features)
        self._core = np.eye(self._features.shape[2])

    def step(self, is_free: Array, g: Floats, total: float) -> tuple[Floats, float]:
        """d, which is zero off the free set, and b."""
        self._prepare(is_free)
        even = self._even
        d = total * even
        residual = g - self._apply(d) if abs(total) > 1e-9 else g.copy()
        b, direction, energy, first = 0.0, np.zeros(len(g)), 1.0, None
        for _ in range(MOST_ITERATIONS):
            # b takes the part of the residual that no step with Σd = 0 can remove.
            shift = float(even @ residual)
            b, residual = b + shift, (residual - shift) * is_free
            z = self._precondition(residual)
            z -= z.sum() * even
            before, energy = energy, float(residual @ z)
            first = energy if first is None else first
            if energy <= REDUCTION**2 * first:
                break
            direction = z + energy / before * direction
            image = self._apply(direction)
            curvature = direction @ image
            if not curvature > 0:
                break
            d = d + energy / curvature * direction
            residual = residual - energy / curvature * image
        return d, b

    def _apply(self, d: Floats) -> Floats:
        return self.K @ d + self.ridge * d

    def _prepare(self, is_free: Array) -> None:
        """Invert blockdiag(K − ΦΦᵀ + ridge) + ΦΦᵀ on the free rows, by Woodbury's identity."""
        used = (self._groups >= 0) & is_free[self._groups]
        changed = (used != self._used).any(axis=1).nonzero()[0]
        self._used, used, groups = used, used[changed], self._groups[changed]
        blocks = self._rests[changed] * (used[:, :, None] & used[:, None, :])
        within = np.arange(GROUP)
        floor = 1e-6 * self.K.diagonal()[groups]  # the panels' own rounding
        blocks[:, within, within] += np.where(used, self.ridge[groups] + floor, 1.0)
        self._inverses[changed] = np.linalg.inv(blocks)
        features = self._features[changed]
        weighted = self._inverses[changed] @ (features * used[:, :, None])
        self._core += np.tensordot(features, weighted - self._weighted[changed], ([0, 1], [0, 1]))
        self._weighted[changed] = weighted
        self._core_factor = lu_factor(self._core, check_finite=False)
        even = self._precondition(is_free.astype(np.float64))
        self._even = even / even.sum()

    def _precondition(self, residual: Floats) -> Floats:
        grouped = residual[self._groups] * self._used
        z = (self._inverses @ grouped[:, :, None]).ravel()
        weighted = self._weighted.reshape(len(z), -1)
        z -= weighted @ lu_solve(self._core_factor, grouped.ravel() @ weighted, check_finite=False)
        out = np.zeros(len(residual))
        out[self._groups[self._used]] = z[self._used.ravel()]
        return out
