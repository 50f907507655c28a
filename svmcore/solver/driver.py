"""The solver's outline: reduce the problem, take one of the two routes, judge the outcome."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from svmcore.errors import DataError, PrecisionError
from svmcore.kernels import Floats, Kernel
from svmcore.solver import linear, osqp_route
from svmcore.solver.advice import advice
from svmcore.solver.block import balance
from svmcore.solver.iterate import Iterate
from svmcore.solver.newton_route import NewtonRoute
from svmcore.solver.overlap import OverlapTest
from svmcore.solver.problem import checked, reduce
from svmcore.solver.progress import Monitor, Round
from svmcore.solver.route import Route, choose_route
from svmcore.solver.solution import Solution
from svmcore.solver.threads import one_blas_thread
from svmcore.solver.tolerances import HOPELESS, ON_MARGIN, PROMISED, WORST, ZERO_NORM

# The floor is an estimate, so a violation this many times higher can still be only rounding.
FLOOR_SLACK = 100


def solve(
    X: ArrayLike,
    y: ArrayLike,
    kernel: Kernel,
    C: ArrayLike,
    *,
    solver: str = "auto",
    start: ArrayLike | None = None,
    progress: Callable[[Round], None] | None = None,
) -> Solution:
    """Maximise Σα − ½ ΣΣ αᵢαⱼyᵢyⱼK(xᵢ, xⱼ) over 0 ≤ α ≤ C with Σαy = 0.

    X is (rows, features) and y is ±1. C is one bound or one a row, and `inf` is a hard margin.
    `solver` is "osqp", "newton", or "auto" for OSQP up to 1,000 rows. `start` is an earlier α,
    which need not be feasible. `progress` is called after every step and during long ones, and
    stops the work by raising.

    Raises `NotSeparableError` with proof that no hard margin exists, or `PrecisionError` if
    float64 cannot settle the problem. The solution refers to X, so do not change X afterwards.
    """
    X, y, C = checked(X, y, C)
    name = choose_route(solver, len(y))
    # A wild trial step may overflow. It is then rejected like any other that gains nothing.
    with one_blas_thread(), np.errstate(all="ignore"):
        problem = reduce(X, y, kernel, C)
        monitor = Monitor(problem, progress)
        overlap = OverlapTest(problem, X, monitor.working)
        overlap.refuse_twins()
        iterate = Iterate(problem, monitor.working)
        if start is not None:
            _warm_start(iterate, start)
            monitor.report("warm", iterate)
        route = _ascend(name, iterate, monitor, overlap)
        if linear.needs_finish(iterate):
            overlap.refuse(iterate.beta)
            linear.finish(iterate)
            monitor.report("polish", iterate)
        solution = _judge(iterate, X, y, kernel, route)
        if solution is None:
            overlap.refuse(iterate.beta)
            raise PrecisionError(advice(iterate))
        return solution


def _warm_start(iterate: Iterate, start: ArrayLike) -> None:
    problem, alpha = iterate.problem, np.asarray(start, dtype=np.float64)
    if alpha.shape != problem.bounds.shape or not (alpha.min() >= 0 and alpha.max() < math.inf):
        raise DataError("start must hold one finite α, 0 or more, for each row.")
    merged = np.bincount(problem.group, alpha[problem.rows])
    beta = np.minimum(merged, problem.hi - problem.lo) * problem.y
    iterate.move(np.arange(len(beta)), balance(beta, problem.lo, problem.hi, 0.0))
    iterate.drop_if_wild()


def _ascend(name: str, iterate: Iterate, monitor: Monitor, overlap: OverlapTest) -> Route:
    newton = NewtonRoute(iterate, monitor, overlap)
    if name == "newton":
        newton.start()
        newton.run()
        return Route(name, newton.rounds)
    rounds, iterations = osqp_route.ascend(iterate, monitor, overlap)
    left = iterate.limits().violation
    if left > 1:  # rows are still a whole margin from their place
        newton.start()
    if left > iterate.goal():
        newton.run()
    return Route(name, rounds, iterations, polish_took_over=left > osqp_route.LAST_DIGITS)


def _judge(iterate: Iterate, X: Floats, y: Floats, kernel: Kernel, route: Route) -> Solution | None:
    """The solution, if the iterate is as near the optimum as is promised."""
    problem, floor, w = iterate.problem, iterate.floor(), None
    alpha = problem.spread(np.abs(iterate.beta))
    if problem.kernel.is_linear:
        alpha, w = linear.conclude(iterate, X, y, alpha)
    elif floor > HOPELESS:
        return None
    limits, worst_floor = iterate.limits(), iterate.worst_floor()
    if not limits.violation <= min(max(PROMISED, FLOOR_SLACK * worst_floor), WORST):
        return None
    level = _level(iterate)
    solution = Solution(
        kernel,
        y,
        problem.bounds,
        alpha,
        w=w if w is None or level is None else np.zeros(len(w)),
        tolerance=max(ON_MARGIN, 2 * limits.violation, 4 * floor if w is None else 0.0),
        route=route,
        _centre=problem.centre,
        _offset=limits.middle + (level or 0.0),
        _is_flat=level is not None,
        _b_width=max(limits.greatest - limits.least, 0.0),
        _table=X,
    )
    # This near the limit, only the certificate can tell the violation from its rounding.
    if FLOOR_SLACK * worst_floor > WORST and solution.certify(iterate.progress).violation > WORST:
        return None
    return solution


def _level(iterate: Iterate) -> float | None:
    """If w is zero to rounding, the one value that Kβ has on every row."""
    problem, slack = iterate.problem, 2 * max(iterate.goal(), min(iterate.floor(), WORST))
    g = problem.y - iterate.F
    if (g - iterate.error).max() - (g + iterate.error).min() > slack:
        return None
    iterate.sharpen(np.arange(len(g)))
    g = problem.y - iterate.F
    terms = np.abs(iterate.beta) @ np.sqrt(problem.diagonal)
    is_zero = np.ptp(g) <= slack and iterate.beta @ (g - g.mean()) <= (ZERO_NORM * terms) ** 2
    return float(g.mean()) if is_zero else None
