"""The solver's outline: reduce the problem, find a start, run the rounds, judge the outcome."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from svmcore.errors import DataError, PrecisionError
from svmcore.kernels import RBF, Floats, Kernel, Linear
from svmcore.solver import osqp_route
from svmcore.solver.block import balance
from svmcore.solver.iterate import Exact
from svmcore.solver.overlap import is_cheap_to_test, refuse_overlap, refuse_twins
from svmcore.solver.problem import Problem, checked, reduce
from svmcore.solver.progress import Monitor, Round
from svmcore.solver.rounds import MANY_FREE, SMALL_ROWS, Rounds
from svmcore.solver.route import Route, choose_route
from svmcore.solver.sketch import sketch
from svmcore.solver.solution import Expansion, Solution
from svmcore.solver.threads import borrowed_cores
from svmcore.solver.tolerances import HOPELESS, ON_MARGIN, PROMISED, WORST, ZERO_NORM

# A start that is worse than α = 0 is dropped if its α is so large as to raise the floor to this.
WILD_START = 1e-7

# When C changes, a share of the rows at their bound must leave it, a few dozen a round. With more
# of them than this, a sketch whose error is this small (see nystrom.py) is the better start.
MANY_BOUND, SHARP_SKETCH = 64, 0.01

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
    `start` is an earlier α, which need not be feasible. `progress` is called after every step and
    during long ones, and stops the work by raising.

    Raises `NotSeparableError` with proof that no hard margin exists, or `PrecisionError` if
    float64 cannot settle the problem. The solution refers to X, so do not change X afterwards.
    """
    X, y, C = checked(X, y, C)
    name = choose_route(solver, len(y))
    # A wild trial step may overflow. It is then rejected like any other that gains nothing.
    with borrowed_cores(), np.errstate(all="ignore"):
        problem = reduce(X, y, kernel, C)
        refuse_twins(problem)
        monitor = Monitor(problem, progress)
        iterate = Exact(problem, monitor.tick)
        stage = _begin(iterate, start, name)
        refuse = partial(refuse_overlap, problem, X, tick=monitor.tick)
        suspect = refuse if is_cheap_to_test(problem, X.shape[1]) else None
        if iterate.floor() > WILD_START and not iterate.objective() > 0:
            if suspect:
                suspect(iterate.beta)
            iterate, suspect = Exact(problem, monitor.tick), None
        if iterate.beta.any():
            monitor.step(stage, iterate)
        rounds = Rounds(iterate, monitor, suspect)
        if name == "osqp":
            counts = osqp_route.ascend(iterate, monitor)
            top, bottom = iterate.extremes()
            route = Route(name, *counts, top - bottom > 1e-5)
            if top - bottom > iterate.goal() or len(problem.y) <= SMALL_ROWS:
                rounds.run()
        else:
            rounds.run()
            route = Route(name, rounds.count)

        top, bottom = iterate.extremes()
        allowed = min(max(PROMISED, FLOOR_SLACK * iterate.worst_floor()), WORST)
        if top - bottom <= allowed and iterate.floor() <= HOPELESS:
            tolerance = max(ON_MARGIN, 2 * (top - bottom), 4 * iterate.floor())
            alpha, f = problem.spread(np.abs(iterate.beta)), _expansion(iterate, X)
            solution = Solution(kernel, y, C, alpha, tolerance, route, f, max(bottom - top, 0.0), X)
            # This near the limit, another order of summation could land on its other side.
            if tolerance < WORST / 10 or solution.certificate.violation <= WORST:
                return solution
        refuse(iterate.beta)
        raise PrecisionError(_advice(iterate))


def _begin(iterate: Exact, start: ArrayLike | None, route: str) -> str:
    """Move to the more promising of `start` and a sketch, and name it."""
    problem = iterate.problem
    if start is None:
        if route == "newton" and len(problem.y) > SMALL_ROWS:
            sketch(iterate)
        return "sketch"
    beta = _feasible(problem, start)
    bound = np.count_nonzero(np.abs(beta) == problem.hi - problem.lo)
    if route == "newton" and bound > MANY_BOUND and sketch(iterate, SHARP_SKETCH):
        return "sketch"
    iterate.jump(beta)
    return "warm"


def _feasible(problem: Problem, start: ArrayLike) -> Floats:
    alpha = np.asarray(start, dtype=np.float64)
    if alpha.shape != problem.bounds.shape or not (alpha.min() >= 0 and alpha.max() < math.inf):
        raise DataError("start must hold one finite α, 0 or more, for each row.")
    beta = np.minimum(problem.gather(alpha), problem.hi - problem.lo) * problem.y
    return balance(beta, problem.lo, problem.hi, 0.0)


def _expansion(iterate: Exact, X: Floats) -> Expansion:
    """f, in its cheapest form: a constant if w is zero, and through w for the linear kernel."""
    problem, support = iterate.problem, iterate.beta.nonzero()[0]
    points, beta = (
        X[problem.rows[problem.group.searchsorted(support)]] - problem.centre,
        iterate.beta[support],
    )
    offset = sum(iterate.extremes()) / 2
    level = iterate.level()
    if level is not None:
        terms = np.abs(beta) @ np.sqrt(problem.diagonal[support])
        if beta @ (problem.y - iterate.F - level)[support] <= (ZERO_NORM * terms) ** 2:
            return Expansion(problem.kernel, problem.centre, points[:0], beta[:0], offset + level)
    if isinstance(problem.kernel, Linear):
        points, beta = (beta @ points)[None], np.ones(1)
    return Expansion(problem.kernel, problem.centre, points, beta, offset)


def _advice(iterate: Exact) -> str:
    problem = iterate.problem
    free = np.count_nonzero((iterate.beta > problem.lo) & (iterate.beta < problem.hi))
    if free > MANY_FREE and iterate.floor() < WORST / FLOOR_SLACK:
        return (
            f"This problem did not settle: about {free:,} rows lie on the margin, and the kernel "
            "can barely tell them apart. Use a soft margin with a smaller C, or fewer rows."
        )
    if not problem.is_hard():
        return (
            f"float64 cannot settle this problem: C × K(x, x) reaches "
            f"{np.minimum(problem.hi - problem.lo, 1e200).max() * problem.diagonal.max():.0e}, "
            "so rounding swamps the margin. Standardise the features, or choose a smaller C."
        )
    # Any α gives a point in each class's hull, 2‖w‖/Σα apart, and the margin is at most half that.
    total = float(np.abs(iterate.beta).sum())
    norm_squared = abs(iterate.beta @ (problem.y - iterate.F)) + 4 * iterate.floor() * total
    bound = f" It is at most {math.sqrt(norm_squared) / total:.1e}." if total else ""
    if isinstance(problem.kernel, RBF):
        return (
            f"A hard margin exists, but it is too thin to compute in float64.{bound} "
            "Use a soft margin (a finite C) or a larger γ, and standardise the features."
        )
    return (
        f"The hard margin, if there is one, is too thin to compute in float64.{bound} "
        "Standardise the features, or use a soft margin (a finite C)."
    )
