"""Newton's method on a smoothed primal with explicit features. sketch.py states the problem."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import dposv

from svmcore.kernels import Floats, Ints
from svmcore.solver.threads import Tick
from svmcore.solver.tolerances import EPSILON

MOST_STEPS = 50
CHUNK = 1024  # rows copied at a time

# From this many values in Φ, it pays to work on a part of its rows.
LARGE = 100_000


@dataclass(frozen=True, eq=False)
class Smoothed:
    """Find v = (w, b) with w = Φᵀβ and Σβ = 0, where β = clip(slope · (target − Φw − b))."""

    features: Floats
    target: Floats
    slope: Floats
    lo: Floats
    hi: Floats
    held: Floats  # what rows that are not listed here add to Φᵀβ and Σβ

    def unclipped(self, v: Floats) -> Floats:
        return self.slope * (self.target - self._f(v))

    def clip(self, z: Floats) -> Floats:
        return np.minimum(np.maximum(z, self.lo), self.hi)

    def sums(self, beta: Floats) -> Floats:
        """Φᵀβ and Σβ."""
        sums = self.held.copy()
        sums[:-1] += beta @ self.features
        sums[-1] += beta.sum()
        return sums

    def on(self, rows: Ints, scale: float, held: Floats) -> "Smoothed":
        """The problem on fewer rows, each counted `scale` times."""
        slope, lo, hi = (scale * values[rows] for values in (self.slope, self.lo, self.hi))
        return Smoothed(self.features.take(rows, axis=0), self.target[rows], slope, lo, hi, held)

    def minimise(self, v: Floats, share: float, tick: Tick) -> Floats:
        """Step from v until at most `share` of the rows in the band change."""
        z = self.unclipped(v)
        beta = self.clip(z)
        in_band, sums = beta == z, self.sums(beta)
        curvature = self._curvature(in_band, tick)
        penalty = np.eye(len(v))
        for _ in range(MOST_STEPS):
            tick()
            descent, band = sums.copy(), np.count_nonzero(in_band)
            descent[:-1] -= v[:-1]
            penalty[-1, -1] = 0.0 if band else self.slope[0]  # b needs something to push against
            _, step, failed = dposv(penalty + curvature, descent)
            if failed or not descent @ step > EPSILON * np.abs(beta).sum():
                break  # the objective, which is about Σα, would gain only rounding
            before, was_in_band = beta, in_band
            length, z, beta = self._search(v, z, step, descent @ step)
            v, in_band = v + length * step, beta == z
            changes = np.count_nonzero(in_band != was_in_band)
            if length > 0.7 and changes <= share * band:
                break
            sums = self._resummed(sums, before, beta)
            if changes < band / 2 and band * len(v) > LARGE / 10:
                curvature += self._curvature(in_band & ~was_in_band, tick)
                curvature -= self._curvature(was_in_band & ~in_band, tick)
            else:
                curvature = self._curvature(in_band, tick)
        return v

    def _resummed(self, sums: Floats, before: Floats, beta: Floats) -> Floats:
        """`sums` for a new β, from the rows that changed if those are a few of many."""
        if self.features.size < LARGE or len(rows := (beta != before).nonzero()[0]) > len(beta) / 5:
            return self.sums(beta)
        change = beta[rows] - before[rows]
        return sums + np.append(change @ self.features.take(rows, axis=0), change.sum())

    def _f(self, v: Floats) -> Floats:
        return self.features @ v[:-1] + v[-1]

    def _curvature(self, chosen: NDArray[np.bool_], tick: Tick) -> Floats:
        """Σ slopeᵢ (Φᵢ, 1)ᵀ(Φᵢ, 1) over the chosen rows."""
        r, band = self.features.shape[1], chosen.nonzero()[0]
        curvature = np.zeros((r + 1, r + 1))
        for i in range(0, len(band), CHUNK):
            rows = band[i : i + CHUNK]
            scaled = np.empty((len(rows), r + 1))
            scaled[:, r] = np.sqrt(self.slope[rows])
            np.multiply(self.features.take(rows, axis=0), scaled[:, r:], out=scaled[:, :r])
            curvature += scaled.T @ scaled
            tick()
        return curvature

    def _search(
        self, v: Floats, z: Floats, step: Floats, fall: float
    ) -> tuple[float, Floats, Floats]:
        """How far to step, with z and β there. False position suits a piecewise linear slope."""
        df, dw = self._f(step), step[:-1]
        dz, constant, curve = df * self.slope, self.held @ step - v[:-1] @ dw, dw @ dw
        length, short, at_short, long, at_long = 1.0, 0.0, fall, 1.0, 0.0
        for attempt in range(12):
            if attempt:
                length = short + (long - short) * at_short / (at_short - at_long)
            moved = z - length * dz
            beta = self.clip(moved)
            slope = float(beta @ df + constant - length * curve)
            if abs(slope) <= fall / 10 or (slope > 0 and not attempt):
                break
            if slope > 0:
                short, at_short, at_long = length, slope, at_long / 2
            else:
                long, at_long, at_short = length, slope, at_short / (2 if attempt else 1)
        return length, moved, beta
