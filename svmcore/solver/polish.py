"""Exact steps on one working set, by solving the KKT system of its free variables."""

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from svmcore.kernels import Floats, Ints
from svmcore.solver.tolerances import EPSILON


def newton(K: Floats, free: Ints, F: Floats, total: float, ridge: float) -> tuple[Floats, float]:
    """Solve (K + ridge·I) d + b = F with Σd = total, on the free variables."""
    while True:
        system = K.take(free, axis=0).take(free, axis=1)
        system.flat[:: len(free) + 1] += ridge + 4 * EPSILON * len(free) * system.diagonal()
        factor, failed = dpotrf(system.T, lower=1, clean=0, overwrite_a=1)
        if not failed:
            break
        ridge = max(10 * ridge, EPSILON * K.diagonal().max(), 1e-200)
    mean = F.sum() / len(F)
    sides = np.ones((2, len(free)))
    sides[0] = F - mean
    u, v = dpotrs(factor, sides.T, lower=1)[0].T
    b = (u.sum() - total) / v.sum()
    d = u - b * v
    d -= (d.sum() - total) / len(d)
    return d, b + mean


def exchange(
    K: Floats, F: Floats, beta: Floats, lo: Floats, hi: Floats, guess: Floats, ridge: float
) -> Floats:
    """Correct the guess's active set many variables at a time."""
    new, is_free = guess.copy(), (guess > lo) & (guess < hi)
    for _ in range(10):
        free = is_free.nonzero()[0]
        if not len(free):
            break
        step = new - beta
        d, b = newton(K, free, (F - K @ step - ridge * step)[free], -step.sum(), ridge)
        new[free] += d
        step = new - beta
        pull = F - K @ step - ridge * step - b
        enter = ~is_free & np.where(new == lo, pull > 1e-10, pull < -1e-10)
        leave = is_free & ((new <= lo) | (new >= hi))
        new = np.clip(new, lo, hi)
        if not (enter.any() or leave.any()):
            break
        is_free ^= enter | leave
    return new


def pivot(K: Floats, F: Floats, beta: Floats, lo: Floats, hi: Floats, tolerance: float) -> Floats:
    """Change the active set one variable at a time. Slow, but every step is an ascent."""
    new, F = beta.copy(), F.copy()
    is_free = (new > lo) & (new < hi)
    settled = is_free.sum() < 2
    for _ in range(min(200, 10 + 10**8 // (1 + is_free.sum()) ** 3)):
        up, down = np.where(new < hi, F, -np.inf), np.where(new > lo, F, np.inf)
        i, j = up.argmax(), down.argmin()
        if up[i] - down[j] <= tolerance:
            break
        if settled:
            if is_free.any():
                b = F[is_free].mean()
                is_free[i if up[i] - b > b - down[j] else j] = True
            else:
                is_free[[i, j]] = True
        free = is_free.nonzero()[0]
        d = newton(K, free, F[free], 0.0, 0.0)[0]
        edge = np.where(d > 0, hi[free], lo[free])
        with np.errstate(divide="ignore", invalid="ignore"):
            room = np.where(d == 0, np.inf, (edge - new[free]) / d)
        length = min(1.0, room.min())
        moved = np.where(room <= length * (1 + 1e-12), edge, new[free] + length * d)
        F -= (moved - new[free]) @ K[free]
        new[free] = moved
        is_free[free[room <= length * (1 + 1e-12)]] = False
        if length > 0:
            is_free = (new > lo) & (new < hi)
        settled = length == 1 or is_free.sum() < 2
    return np.clip(new, lo, hi)


def balance(beta: Floats, lo: Floats, hi: Floats, total: float) -> Floats:
    """Restore Σβ = total, moving free variables where they have the room."""
    excess = beta.sum() - total
    if abs(excess) <= 4 * EPSILON * np.abs(beta).sum():
        return beta
    edge = lo if excess > 0 else hi
    room = np.minimum(np.abs(edge - beta), abs(excess) + np.abs(beta))
    inner = np.where((beta > lo) & (beta < hi), room, 0.0)
    if inner.sum() >= abs(excess):
        room = inner
    return np.clip(beta - room * (excess / room.sum()), lo, hi)
