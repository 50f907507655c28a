"""The last digits of a linear model, found from X itself.

K = XXᵀ squares the spread of the columns' scales, and w = Σ βᵢxᵢ is what is left when far larger
terms cancel. On unstandardised data either can cost all of float64's digits, and neither need.
"""

import math

import numpy as np
from scipy.linalg import qr

from svmcore.kernels import Floats, Ints
from svmcore.solver.factor import LowRank
from svmcore.solver.gram import CHUNK_VALUES, chunks
from svmcore.solver.iterate import Iterate
from svmcore.solver.kkt import Conditions
from svmcore.solver.polish import pivot
from svmcore.solver.tolerances import EPSILON, PROMISED, TARGET

# The work here grows with the cube of the features or of the free rows, up to this many.
MOST_SIZE = 300


def accurate_weights(X: Floats, rows: Ints, beta: Floats, centre: Floats) -> Floats:
    """Σ βᵢ(xᵢ − centre) over `rows`, with about a millionth of the usual rounding.

    Each factor is split into a short head and a small tail. The heads' products add up exactly.
    """
    heads, tails, reach = np.zeros((3, X.shape[1]))
    runs, bits = chunks(len(rows), CHUNK_VALUES / X.shape[1]), (51 - len(rows).bit_length()) // 2
    for run in runs:
        reach = np.maximum(reach, np.abs(X[rows[run]] - centre).max(axis=0))
    beta_head = _head(beta, np.abs(beta).max(initial=0.0), bits)
    centre_head = _head(centre, reach, bits)
    for run in runs:
        part = X[rows[run]]
        head = _head(part, reach, bits)
        part -= head
        head -= centre_head
        heads += beta_head[run] @ head
        tails += (beta - beta_head)[run] @ head + beta[run] @ part
    return heads + (tails - math.fsum(beta.tolist()) * (centre - centre_head))


def _head(values: Floats, reach: Floats, bits: int) -> Floats:
    unit = np.ldexp(1.0, np.maximum(np.frexp(reach)[1] - bits, -500))
    return np.rint(values / unit) * unit


def needs_finish(iterate: Iterate) -> bool:
    """Whether K's rounding has cost digits that `finish` can win back."""
    problem = iterate.problem
    if not problem.kernel.is_linear or min(problem.points.shape) > MOST_SIZE:
        return False
    return iterate.floor() > 10 * PROMISED or iterate.limits().violation > PROMISED


def finish(iterate: Iterate) -> None:
    """Pivot to the optimum, with every system solved from the rows and never from K."""
    problem, rows = iterate.problem, np.arange(len(iterate.F))
    points = problem.points

    def refresh() -> None:
        support = iterate.beta.nonzero()[0]
        w = accurate_weights(points, support, iterate.beta[support], 0 * problem.centre)
        iterate.F = problem.y - points @ w

    refresh()
    ridge = np.full(len(rows), (16 * EPSILON) ** 2 * problem.magnitude.max())
    most = 20 * min(points.shape) + min(2 * len(rows), 4000)
    block = iterate.block(rows, LowRank(points, problem.constant), 0.0)
    iterate.beta = pivot(block, ridge, TARGET, iterate.progress, most)
    refresh()


def conclude(iterate: Iterate, X: Floats, y: Floats, alpha: Floats) -> tuple[Floats, Floats]:
    """The user's α in its best float64 form, and its w. The iterate gets that w's F."""
    problem, beta = iterate.problem, alpha * y
    support = problem.rows[alpha[problem.rows] > 0]
    free = support[alpha[support] < problem.bounds[support]]
    free = free[alpha[free].argsort(kind="stable")]
    if X.size > CHUNK_VALUES:  # a large table may lie in a file, which is best read in order
        support.sort()
    if len(free):
        # Far from the origin, even a trace of Σβ would tilt w. The least β has the finest steps.
        beta[free[0]] -= math.fsum(beta[support].tolist())
    w = accurate_weights(X, support, beta[support], problem.centre)
    if 1 < len(free) <= MOST_SIZE + 1 and iterate.floor() > PROMISED:
        points = X[free] - problem.centre
        beta[free] = _round_together(points, y[free] - points @ w, beta[free])
        w = accurate_weights(X, support, beta[support], problem.centre)
    at_zero, at_C = beta[free] * y[free] <= 0, beta[free] * y[free] >= problem.bounds[free]
    if not Conditions.of_alpha(y[free], at_zero, at_C).free.all():  # it had no room for that
        beta = alpha * y
        w = accurate_weights(X, support, beta[support], problem.centre)
    iterate.F, iterate.error = problem.y - problem.points @ w, 0 * iterate.error
    return np.abs(beta), w


def _round_together(points: Floats, F: Floats, beta: Floats) -> Floats:
    """The free β, in rising order of size, moved by a few last digits to make F level.

    The last digit of a large β can move f by 1e-3. So the largest is rounded first, and each
    smaller one makes up for those before it (Babai's nearest plane). The least keeps Σβ as it is.
    """
    effect = (points - points.mean(axis=0)) @ (points[1:] - points[0]).T
    digit = np.spacing(np.abs(beta[1:]))
    restraint = np.diag(TARGET / 100 / digit)  # without it, β would roam where K is flat
    Q, R = qr(np.vstack([effect, restraint]), mode="economic", check_finite=False)
    wanted, d = Q[: len(F)].T @ (F - F.mean()), np.zeros(len(digit))
    for i in reversed(range(len(d))):
        d[i] = (beta[i + 1] + (wanted[i] - R[i] @ d) / R[i, i]) - beta[i + 1]
    return beta + np.append(-math.fsum(d.tolist()), d)
