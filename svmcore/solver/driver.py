"""The solver's outline."""

import numpy as np
from numpy.typing import ArrayLike

from svmcore.errors import PrecisionError
from svmcore.kernels import Kernel
from svmcore.solver.gram import block, product
from svmcore.solver.overlap import refuse_overlap, refuse_twins
from svmcore.solver.polish import balance, exchange, pivot
from svmcore.solver.problem import checked, reduce
from svmcore.solver.progress import Progress, Round
from svmcore.solver.qp import osqp_step
from svmcore.solver.solution import Expansion, Solution
from svmcore.solver.tolerances import EPSILON, ON_MARGIN, TARGET, WORST


def solve(
    X: ArrayLike,
    y: ArrayLike,
    kernel: Kernel,
    C: ArrayLike,
    *,
    start: ArrayLike | None = None,
    progress: Progress | None = None,
) -> Solution:
    """Maximise Σα − ½ ΣΣ αᵢαⱼyᵢyⱼK(xᵢ, xⱼ) over 0 ≤ α ≤ C with Σαy = 0."""
    X, y, C = checked(X, y, C)
    p = reduce(X, y, kernel, C)
    refuse_twins(p)
    lo, hi = p.lo, p.hi
    hard = np.isinf(hi).any() and np.isinf(lo).any()
    if hard:
        refuse_overlap(p)
    beta = np.zeros(len(lo))
    if start is not None:
        beta = balance(np.clip(p.gather(np.asarray(start)) * p.y, lo, hi), lo, hi, 0.0)
    F = p.y - product(kernel, p.X, p.X[beta != 0], beta[beta != 0])

    def extremes() -> tuple[float, float]:
        return float(F[beta < hi].max()), float(F[beta > lo].min())

    def report(stage: str) -> None:
        if progress:
            top, low = extremes()
            dual = float(beta @ (p.y + F)) / 2
            b = (top + low) / 2
            progress(Round(stage, max(top - low, 0), dual, b, lambda: p.spread(np.abs(beta))))

    damping, best, idle = 0.03, -np.inf, 0
    for _ in range(100_000):
        top, low = extremes()
        floor = 4 * EPSILON * float(np.abs(beta) @ p.diagonal)
        dual = beta @ (p.y + F) / 2
        idle = 0 if dual > best + 1e-13 * abs(dual) else idle + 1
        best = max(best, dual)
        if top - low <= TARGET or idle > 8 or floor > 1:
            break
        is_free = (beta > lo) & (beta < hi)
        free = is_free.nonzero()[0]
        if len(free) > 2000:
            free = free[np.argsort(-np.abs(F[free] - np.median(F[free])))[:1500]]
        count = min(400, max(24, 3 * len(free) // 8))
        up = np.where((beta < hi) & ~is_free, F, -np.inf)
        down = np.where((beta > lo) & ~is_free, F, np.inf)
        i, j = np.argsort(-up, kind="stable")[:count], np.argsort(down, kind="stable")[:count]
        W = np.concatenate([free, i[up[i] > -np.inf], j[down[j] < np.inf]])
        K = block(kernel, p.X[W], p.X[W])
        size = min(max(np.abs(beta).max(), 1 / max(K.diagonal().mean(), 1e-100)), (hi - lo).max())

        def attempt(new: np.ndarray, stage: str, W: np.ndarray = W, K: np.ndarray = K) -> bool:
            new = balance(new, lo[W], hi[W], beta[W].sum() - beta.sum())
            d = new - beta[W]
            if not d @ (F[W] - sum(extremes()) / 2 - K @ d / 2) > 0:
                return False
            F[:] -= product(kernel, p.X, p.X[W[d != 0]], d[d != 0])
            beta[W] = new
            report(stage)
            return True

        guess = beta[W]
        if len(W) <= 128:
            guess = osqp_step(K, F[W], beta[W], lo[W], hi[W], size)
            attempt(guess, "osqp")
        ridge = damping * (top - low) / size
        if attempt(exchange(K, F[W], beta[W], lo[W], hi[W], guess, ridge), "polish") and not idle:
            damping = max(damping / 3, 1e-3)
        else:
            damping = min(10 * damping, 1)
            attempt(pivot(K, F[W], beta[W], lo[W], hi[W], TARGET / 10), "polish")
        if len(W) <= 128 and damping < 0.01:
            attempt(pivot(K, F[W], beta[W], lo[W], hi[W], TARGET / 10), "polish")

    beta[np.abs(beta) < 1e-14 * np.abs(beta).max()] = 0
    support = beta.nonzero()[0]
    F = p.y - product(kernel, p.X, p.X[support], beta[support])
    top, low = extremes()
    if max(top - low, floor / 4) > WORST:
        raise PrecisionError(
            "The margin is too thin, or the data too badly scaled, to compute in float64. "
            "Standardise the features, or use a soft margin with a smaller C."
        )
    f = Expansion(kernel, p.centre, p.X[support], beta[support], (top + low) / 2)
    tolerance = max(ON_MARGIN, 2 * (top - low), floor)
    return Solution(kernel, X, y, C, p.spread(np.abs(beta)), tolerance, f, max(low - top, 0))
