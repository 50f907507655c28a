"""A starting point from a low-rank copy of the problem.

Working sets carry rows to their bound a few dozen a round, which is slow when thousands belong
there. If K ≈ ΦΦᵀ + D with few columns and a small diagonal D, Newton's method on the primal
moves them all at once. The hinge's corner is rounded over a band that narrows level by level:

    βᵢ = clip((yᵢ − Φᵢw − b + μᵢ β̄ᵢ) / (μᵢ + Dᵢ))      w = Φᵀβ      Σβ = 0

where μᵢ = band/Cᵢ and β̄ is the level before.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dposv

from svmcore.kernels import Flags, Floats
from svmcore.progress import Progress
from svmcore.solver.block import balance
from svmcore.solver.gram import TILE_VALUES, WORKING, chunks
from svmcore.solver.iterate import Iterate
from svmcore.solver.kkt import Conditions
from svmcore.solver.nystrom import FEATURE_ROUNDING, low_rank
from svmcore.solver.problem import Problem
from svmcore.solver.tolerances import EPSILON

# The first band holds every row. Narrowing it faster costs more steps a level than it saves.
FIRST_BAND, NARROWING, MOST_LEVELS, MOST_STEPS = 2.0, 0.3, 20, 50

# μ starts above this share of K(x, x), so that a huge or infinite C is reached by degrees.
FIRST_SOFTNESS = 0.006

# The levels end once the band is this narrow, in units of f, if few of its rows are still changing.
NARROW, FEW_CHANGING = 0.1, 0.6


def sketch(iterate: Iterate, only_if_close: bool) -> bool:
    """Move the iterate near the optimum, if the kernel has a good low-rank copy, and say so."""
    problem = iterate.problem
    found = low_rank(problem, only_if_close, iterate.progress)
    if found is None:
        return False
    features, rest = found
    crowd = 4 * features.shape[1] + 200  # far more rows in the band than need be free
    beta = _thinned(_narrow(problem, features, rest, crowd, iterate.progress), problem, crowd)
    beta = balance(beta, problem.lo, problem.hi, 0.0)
    # K − ΦΦᵀ is positive semidefinite, so none of its entries exceeds √(DᵢDⱼ).
    unseen = np.sqrt(rest + FEATURE_ROUNDING * problem.diagonal)
    error = unseen * (np.abs(beta) @ unseen)
    if error.mean() < NARROW / 2 and not problem.kernel.is_linear:  # Φ can supply F as well
        iterate.beta, iterate.error = beta, error
        iterate.F = problem.y - features @ (beta @ features)
    else:
        iterate.restart()
        iterate.move(np.arange(len(beta)), beta)
    return True


def _narrow(
    problem: Problem, features: Floats, rest: Floats, crowd: int, progress: Progress
) -> Floats:
    """β at the last level."""
    lo, hi, v, beta = problem.lo, problem.hi, np.zeros(features.shape[1] + 1), 0 * problem.y
    typical = np.sqrt(problem.diagonal + problem.constant).mean() ** 2
    mu, trust = np.maximum(FIRST_BAND / (hi - lo), FIRST_SOFTNESS * typical), 1.0
    for number in range(MOST_LEVELS):
        level = _Level(features, problem.y + mu * beta, 1 / (mu + trust * rest), lo, hi)
        before, (v, beta, free) = beta, level.minimise(v, FEW_CHANGING / 3, progress)
        changes = np.count_nonzero(beta != before) - free
        width = float(np.abs(mu * (beta - before)).max())
        calm = free <= 24 or (changes <= FEW_CHANGING * free and free <= crowd)
        if (calm and width < NARROW) or (width < NARROW**4 and (free <= crowd or trust < 0.01)):
            break
        mu = mu * NARROWING
        if number and free > crowd:
            trust *= NARROWING  # D widens the band too
    return level.minimise(v, 0.0, progress)[1]  # only at a minimum does β reproduce w


@dataclass(frozen=True, eq=False)
class _Level:
    """Find v = (w, b) with w = Φᵀβ and Σβ = 0, where β = clip(slope · (target − Φw − b))."""

    features: Floats
    target: Floats
    slope: Floats
    lo: Floats
    hi: Floats

    def minimise(self, v: Floats, share: float, progress: Progress) -> tuple[Floats, Floats, int]:
        """Step until at most `share` of the band changes. Returns v, β and the band's size."""
        z = self.slope * (self.target - self.features @ v[:-1] - v[-1])
        beta = np.minimum(np.maximum(z, self.lo), self.hi)
        in_band, penalty = beta == z, np.eye(len(v))
        for _ in range(MOST_STEPS):
            band = np.count_nonzero(in_band)
            descent = np.append(beta @ self.features - v[:-1], beta.sum())
            penalty[-1, -1] = 0.0 if band else self.slope[0]  # b needs something to push against
            _, step, failed = dposv(penalty + self._curvature(in_band, progress), descent)
            if failed or not descent @ step > EPSILON * np.abs(beta).sum():
                break  # the objective, which is about Σα, would gain only rounding
            length, z, beta = self._search(v, z, step, descent @ step)
            v, was_in_band, in_band = v + length * step, in_band, beta == z
            if length > 0.7 and np.count_nonzero(in_band != was_in_band) <= share * band:
                break
        return v, beta, int(np.count_nonzero(in_band))

    def _curvature(self, chosen: Flags, progress: Progress) -> Floats:
        """Σ slopeᵢ (Φᵢ, 1)ᵀ(Φᵢ, 1) over the chosen rows."""
        rank, band = self.features.shape[1], chosen.nonzero()[0]
        curvature = np.zeros((rank + 1, rank + 1))
        for run in chunks(len(band), TILE_VALUES / rank):
            scaled = np.empty((run.stop - run.start, rank + 1))
            scaled[:, rank] = np.sqrt(self.slope[band[run]])
            np.multiply(self.features.take(band[run], axis=0), scaled[:, rank:], scaled[:, :rank])
            curvature += scaled.T @ scaled
            progress(WORKING)
        return curvature

    def _search(
        self, v: Floats, z: Floats, step: Floats, fall: float
    ) -> tuple[float, Floats, Floats]:
        """How far to step, with z and β there. False position suits a piecewise linear slope."""
        dw = step[:-1]
        df = self.features @ dw + step[-1]
        dz, length, short, at_short, long, at_long = df * self.slope, 1.0, 0.0, fall, 1.0, 0.0
        for attempt in range(12):
            if attempt:
                length = short + (long - short) * at_short / (at_short - at_long)
            moved = z - length * dz
            beta = np.minimum(np.maximum(moved, self.lo), self.hi)
            slope = float(beta @ df - (v[:-1] + length * dw) @ dw)
            if abs(slope) <= fall / 10 or (slope > 0 and not attempt):
                break
            if slope > 0:
                short, at_short, at_long = length, slope, at_long / 2
            else:
                long, at_long, at_short = length, slope, at_short / (2 if attempt else 1)
        return length, moved, beta


def _thinned(beta: Floats, problem: Problem, most: int) -> Floats:
    """Round all but `most` free rows to a bound, keeping each class's sum.

    Where f is nearly flat, as it is when one class is rare, the band holds a whole class.
    """
    extra = Conditions.of(beta, problem.lo, problem.hi).free.nonzero()[0][most:]
    for bounds in (problem.lo, problem.hi) if len(extra) > most else ():
        rows = extra[(bounds[extra] != 0) & np.isfinite(bounds[extra])]
        whole = np.round((beta[rows] / bounds[rows]).cumsum())
        beta[rows] = np.diff(whole, prepend=0.0).clip(0, 1) * bounds[rows]
    return beta
