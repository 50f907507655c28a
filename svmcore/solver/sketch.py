"""A starting point from a low-rank copy of the problem.

Working sets carry rows to their bound a few dozen a round, which is slow when thousands belong
there. If K ≈ ΦΦᵀ + D with few columns and a small diagonal D, Newton's method on the primal
moves them all at once. The hinge's corner is rounded over a band that narrows level by level:

    βᵢ = clip((yᵢ − Φᵢw − b + μᵢ β̄ᵢ) / (μᵢ + Dᵢ))      w = Φᵀβ      Σβ = 0

where μᵢ = band/Cᵢ and β̄ is the level before.
"""

import numpy as np

from svmcore.kernels import Floats, Linear
from svmcore.solver.block import balance
from svmcore.solver.iterate import Exact
from svmcore.solver.nystrom import FEATURE_ROUNDING, USEFUL_ERROR, low_rank
from svmcore.solver.primal import LARGE, Smoothed
from svmcore.solver.problem import Problem
from svmcore.solver.threads import Tick

# The first band holds every row. Narrowing it faster costs more steps a level than it saves.
FIRST_BAND, NARROWING, MOST_LEVELS = 2.0, 0.3, 20

# μ is also kept above this share of K(x, x), so that a huge or infinite C is reached by degrees.
# Until that brings the band's true width under WIDE, it can fall faster.
FIRST_SOFTNESS, HARDENING, WIDE = 0.003, 0.1, 1.5

# Widths of the band, in units of f: rows far from it stay put; the levels may end; they must.
STEADY, NARROW, NARROWEST = 0.6, 0.1, 1e-4

# Shares of the band's rows: those still changing when a level ends, and when the last one does.
LEVEL_CHANGES, LAST_CHANGES = 0.1, 0.3

# A band of this few rows fits OSQP's first working set.
FEW_ROWS = 24

# A solve on the rows near the band is thrown away if this share as many others end up misplaced.
MOST_MISSED = 0.05

# Φ supplies F as well if that leaves no more blur than this on the average row.
MOST_BLUR = 0.05


def sketch(iterate: Exact, useful_error: float = USEFUL_ERROR) -> bool:
    """Move the iterate near the optimum, if the kernel has a good low-rank copy, and say so."""
    problem = iterate.problem
    found = low_rank(problem, useful_error, iterate.tick)
    if found is None:
        return False
    features, rest = found
    crowd = 4 * features.shape[1] + 200  # far more rows in the band than need be free
    beta = _thinned(_narrow(problem, features, rest, crowd, iterate.tick), problem, crowd)
    beta = balance(beta, problem.lo, problem.hi, 0.0)
    # K − ΦΦᵀ is positive semidefinite, so none of its entries exceeds √(DᵢDⱼ).
    unseen = np.sqrt(rest + FEATURE_ROUNDING * problem.diagonal)
    blur = unseen * (np.abs(beta) @ unseen)
    if blur.mean() < MOST_BLUR and not isinstance(problem.kernel, Linear):
        iterate.place(beta, problem.y - features @ (beta @ features), blur)
    else:
        iterate.jump(beta)
    return True


def _narrow(problem: Problem, features: Floats, rest: Floats, crowd: int, tick: Tick) -> Floats:
    """β at the last level."""
    (n, rank), lo, hi = features.shape, problem.lo, problem.hi
    v, beta = np.zeros(rank + 1), np.zeros(n)
    lengths = np.sqrt(problem.diagonal + problem.constant)
    mu = np.maximum(FIRST_BAND / (hi - lo), FIRST_SOFTNESS * 2 * (lengths.sum() / n) ** 2)
    width, trust = FIRST_BAND, 1.0
    for level in range(MOST_LEVELS):
        smoothed = Smoothed(features, problem.y + mu * beta, 1 / (mu + trust * rest), lo, hi, 0 * v)
        if level == 0:
            v = _sampled(smoothed).minimise(v, LEVEL_CHANGES, tick)
        elif level == 1 or width >= STEADY:
            v = smoothed.minimise(v, LEVEL_CHANGES, tick)
        else:
            v = _minimise_near(smoothed, v, LEVEL_CHANGES, lengths, tick)
        z, before = smoothed.unclipped(v), beta
        beta = smoothed.clip(z)
        free = np.count_nonzero(beta == z)
        changes = np.count_nonzero(beta != before) - free
        width = float(np.abs(mu * (beta - before)).max())
        calm = free <= FEW_ROWS or (changes <= LAST_CHANGES * free and free <= crowd)
        if (calm and width < NARROW) or (width < NARROWEST and (free <= crowd or trust < 0.01)):
            break
        mu = mu * (HARDENING if level and width > WIDE else NARROWING)
        if level and free > crowd:
            trust *= NARROWING  # D widens the band too
    v = _minimise_near(smoothed, v, 0.0, lengths, tick)  # only at a minimum does β reproduce w
    return smoothed.clip(smoothed.unclipped(v))


def _sampled(smoothed: Smoothed) -> Smoothed:
    """The problem on as many rows as it takes to place a wide band."""
    n, rank = smoothed.features.shape
    count = max(n // 8, 12 * rank, 500)
    if n * rank < LARGE or count >= n:
        return smoothed
    return smoothed.on(np.arange(count), n / count, smoothed.held)


def _minimise_near(
    smoothed: Smoothed, v: Floats, share: float, lengths: Floats, tick: Tick
) -> Floats:
    """Minimise over the rows near the band, with the rest held still as long as that is right."""
    n, rank = smoothed.features.shape
    if n * rank < LARGE:
        return smoothed.minimise(v, share, tick)
    z = smoothed.unclipped(v)
    beta = smoothed.clip(z)
    distance = np.abs(z - beta) / (smoothed.slope * lengths)
    count = min(max(n // 8, 2 * int(np.count_nonzero(distance == 0)) + 4 * rank), n - 1)
    near = np.zeros(n, dtype=bool)
    near[distance.argpartition(count)[:count]] = True
    while len(rows := near.nonzero()[0]) < n / 2:
        held = smoothed.sums(np.where(near, 0.0, beta))
        trial = smoothed.on(rows, 1.0, held).minimise(v, share, tick)
        missed = (smoothed.clip(smoothed.unclipped(trial)) != beta) & ~near
        if np.count_nonzero(missed) > MOST_MISSED * len(rows):
            break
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
