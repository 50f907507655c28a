"""A starting point from a low-rank copy of the problem.

Working sets carry rows to their bound a few dozen a round, which is slow when thousands belong
there. If K ≈ ΦΦᵀ + D with few columns and a small diagonal D, Newton's method on the primal
moves them all at once. The hinge's corner is rounded over a band that narrows level by level:

    βᵢ = clip((yᵢ − Φᵢw − b + μᵢ β̄ᵢ) / (μᵢ + Dᵢ))      w = Φᵀβ      Σβ = 0

where μᵢ = band/Cᵢ and β̄ is the level before.
"""

import math

import numpy as np

from svmcore.kernels import Floats, Linear, Polynomial
from svmcore.solver.block import balance
from svmcore.solver.iterate import Exact
from svmcore.solver.nystrom import Landmarks
from svmcore.solver.primal import Smoothed
from svmcore.solver.problem import Problem
from svmcore.solver.threads import Tick

# C × D is how far a row at C moves its own f unseen. Landmarks are added until it is this small,
# and if it stays this large the start would be worse than none.
WANTED_ERROR, USEFUL_ERROR = 0.01, 3.0

# The more rows, the more a poor copy crowds the band. This share of K(x, x) may always be missing.
USEFUL_SHARE = 0.15

# A step costs rank² a row, and Φ is held in memory.
MOST_FEATURES, MOST_VALUES = 400, 12_000_000

FIRST_BAND, NARROWING, MOST_LEVELS = 2.0, 0.3, 20

# μ is also kept above this share of K(x, x), so that a huge or infinite C is reached by degrees.
FIRST_SOFTNESS, HARDENING = 0.003, 0.1

# The share of K(x, x) that covers the rounding in ΦΦᵀ, given the tolerance of its landmarks.
FEATURE_ROUNDING = 1e-8

# A band of this few rows fits OSQP's first working set.
FEW_ROWS = 24

# From this many values in Φ, a level is worth solving on a part of the rows.
LARGE = 50_000


def sketch(iterate: Exact) -> bool:
    """Move the iterate near the optimum. False if the kernel has no good low-rank copy."""
    problem, tick = iterate.problem, iterate.tick
    C = problem.hi - problem.lo
    found = _features(problem, float(C.sum()) / len(C), tick)
    if found is None:
        return False
    features, rest = found
    n, rank = features.shape
    v, beta = np.zeros(rank + 1), np.zeros(n)
    lengths = np.sqrt(problem.diagonal + problem.diagonal.sum() / n) + 1e-100
    band, softness = FIRST_BAND, FIRST_SOFTNESS * float(lengths.mean()) ** 2
    trust, width = 1.0, math.inf
    crowd = 4 * rank + 200  # far more rows in the band than the optimum can leave free
    for level in range(MOST_LEVELS):
        mu = np.maximum(band / C, softness)
        smoothed = Smoothed(
            features, problem.y + mu * beta, 1 / (mu + trust * rest), problem.lo, problem.hi, 0 * v
        )
        v = _minimise(smoothed, v, level if width < 0.6 or not level else 1, 0.1, lengths, tick)
        z, before = smoothed.unclipped(v), beta
        beta = smoothed.clip(z)
        free = np.count_nonzero(beta == z)
        settling = np.count_nonzero(beta != before) - free
        width = np.abs(mu * (beta - before)).max()
        calm = free <= FEW_ROWS or (settling <= 0.3 * free and free <= crowd)
        if (width < 1e-4 and (free <= crowd or trust < 0.01)) or (calm and width < 0.1):
            break
        factor = HARDENING if width > 1.5 and level else NARROWING
        band, softness = band * factor, softness * factor
        if level and free > crowd:
            trust *= 0.3  # D widens the band too
    v = _minimise(smoothed, v, MOST_LEVELS, 0.0, lengths, tick)  # only there does β reproduce w
    beta = _thinned(smoothed.clip(smoothed.unclipped(v)), problem, crowd)
    beta = balance(beta, problem.lo, problem.hi, 0.0)
    # K − ΦΦᵀ is positive semidefinite, so none of its entries exceeds √(DᵢDⱼ).
    unseen = np.sqrt(rest + FEATURE_ROUNDING * problem.diagonal)
    blur = unseen * (np.abs(beta) @ unseen)
    if blur.sum() < 0.05 * n and not isinstance(problem.kernel, Linear):
        iterate.place(beta, problem.y - features @ (beta @ features), blur)
    else:
        iterate.jump(beta)
    return True


def _minimise(
    smoothed: Smoothed, v: Floats, level: int, share: float, lengths: Floats, tick: Tick
) -> Floats:
    """One level. Of many rows, the first needs only a sample, and later ones those near the band."""
    n, rank = smoothed.features.shape
    if n * rank >= LARGE and level == 0 and 1:
        count = min(max(n // 8, 12 * rank, 500), n)
        return smoothed.on(np.arange(count), n / count, 0 * v).minimise(v, share, tick)
    near = np.zeros(n, dtype=bool)
    if n * rank >= LARGE and level > 1:
        z = smoothed.unclipped(v)
        beta = smoothed.clip(z)
        distance = np.abs(z - beta) / (smoothed.slope * lengths)
        count = min(max(n // 8, 2 * np.count_nonzero(distance == 0) + 4 * rank), n - 1)
        near[distance.argpartition(count)[:count]] = True
    while 0 < np.count_nonzero(near) < n / 2:
        held = smoothed.sums(np.where(near, 0.0, beta))
        trial = smoothed.on(near.nonzero()[0], 1.0, held).minimise(v, share, tick)
        missed = (smoothed.clip(smoothed.unclipped(trial)) != beta) & ~near
        if np.count_nonzero(missed) > 0.05 * np.count_nonzero(near):
            break  # the rows held still were needed to keep it in check
        v = trial
        if np.count_nonzero(missed) <= share * rank:
            return v
        near |= missed
    return smoothed.minimise(v, share, tick)


def _thinned(beta: Floats, problem: Problem, most: int) -> Floats:
    """Round all but `most` free rows to a bound, keeping each class's sum.

    Where f is nearly flat, as it is when one class is rare, the band holds a whole class.
    """
    extra = ((beta > problem.lo) & (beta < problem.hi)).nonzero()[0][most:]
    for bounds in (problem.lo, problem.hi) if len(extra) > most else ():
        rows = extra[(bounds[extra] != 0) & np.isfinite(bounds[extra])]
        whole = np.round((beta[rows] / bounds[rows]).cumsum())
        beta[rows] = np.diff(whole, prepend=0.0).clip(0, 1) * bounds[rows]
    return beta


def _features(problem: Problem, C: float, tick: Tick) -> tuple[Floats, Floats] | None:
    """Φ and D."""
    kernel, points = problem.kernel, problem.points
    n, d = points.shape
    if isinstance(kernel, Linear) and d <= min(2 * MOST_FEATURES, n / 2):
        return points, np.zeros(n)
    most, wanted = int(1.1 * math.sqrt(n)) + 8, WANTED_ERROR * min(1000 / n, 1.0) ** 1.5
    if isinstance(kernel, Polynomial):
        monomials = math.comb(d - 1 - (kernel.coef0 == 0) + kernel.degree, kernel.degree)
        if monomials <= min(n / 8, MOST_FEATURES):
            most, wanted = monomials, 0.0
    most = min(most, MOST_FEATURES, MOST_VALUES // n)
    diagonal = problem.diagonal[: 2 * most + 8]
    marks = Landmarks(kernel, points[: len(diagonal)], diagonal, 1e-11)
    scale = min(C * diagonal.sum() / len(diagonal), USEFUL_ERROR / FEATURE_ROUNDING)
    errors = marks.errors * scale
    rank = min(most, int(np.argmax(errors <= wanted)) + 4, marks.rank)
    if errors[rank] > USEFUL_ERROR or marks.errors[rank] > max(USEFUL_SHARE, 14 / math.sqrt(n)):
        return None
    features = marks.features(points, rank, tick)
    return features, np.maximum(problem.diagonal - Linear().diagonal(features), 0.0)
