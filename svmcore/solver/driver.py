"""The solver's outline: reduce the problem, find a start, run the rounds, judge the outcome."""

import math

import numpy as np
from numpy.typing import ArrayLike

from svmcore.errors import DataError, PrecisionError
from svmcore.kernels import RBF, Floats, Kernel, Linear
from svmcore.solver.block import balance
from svmcore.solver.iterate import Exact
from svmcore.solver.overlap import refuse_overlap, refuse_twins
from svmcore.solver.problem import Problem, checked, reduce
from svmcore.solver.progress import Monitor, Progress
from svmcore.solver.rounds import OSQP_ROWS, Rounds
from svmcore.solver.sketch import sketch
from svmcore.solver.solution import Expansion, Solution
from svmcore.solver.threads import borrowed_cores
from svmcore.solver.tolerances import HOPELESS, ON_MARGIN, WORST, ZERO_NORM


def solve(
    X: ArrayLike,
    y: ArrayLike,
    kernel: Kernel,
    C: ArrayLike,
    *,
    start: ArrayLike | None = None,
    progress: Progress | None = None,
) -> Solution:
    """Maximise Σα − ½ ΣΣ αᵢαⱼyᵢyⱼK(xᵢ, xⱼ) over 0 ≤ α ≤ C with Σαy = 0.

    X is (rows, features) and y is ±1. C is one bound or one a row, and `inf` is a hard margin.
    `start` is an earlier α, which need not be feasible. `progress` is called after every step and
    during long ones, and stops the work by raising.

    Raises `NotSeparableError` with proof that no hard margin exists, or `PrecisionError` if
    float64 cannot settle the problem. The solution refers to X, so do not change X afterwards.
    """
    X, y, C = checked(X, y, C)
    with borrowed_cores():
        problem = reduce(X, y, kernel, C)
        refuse_twins(problem)
        monitor = Monitor(problem, progress)
        iterate = Exact(problem, monitor.tick)
        if start is not None:
            iterate.jump(_feasible(problem, start))
        elif len(problem.y) > OSQP_ROWS:
            sketch(iterate)
        if iterate.beta.any():
            monitor.step("sketch" if start is None else "warm", iterate)
        Rounds(iterate, monitor).run()

        top, bottom = iterate.extremes()
        if top - bottom <= WORST and iterate.floor() <= HOPELESS:
            tolerance = max(ON_MARGIN, 2 * (top - bottom), 4 * iterate.floor())
            alpha, f = problem.spread(np.abs(iterate.beta)), _expansion(iterate)
            solution = Solution(kernel, y, C, alpha, tolerance, f, max(bottom - top, 0.0), X)
            # This near the limit, another order of summation could land on its other side.
            if tolerance < WORST / 10 or solution.certificate.violation <= WORST:
                return solution
        refuse_overlap(problem, X, iterate.beta, monitor.tick)
        raise PrecisionError(_advice(iterate))


def _feasible(problem: Problem, start: ArrayLike) -> Floats:
    alpha = np.asarray(start, dtype=np.float64)
    if alpha.shape != problem.bounds.shape or not (alpha.min() >= 0 and alpha.max() < math.inf):
        raise DataError("start must hold one finite α, 0 or more, for each row.")
    beta = np.minimum(problem.gather(alpha), problem.hi - problem.lo) * problem.y
    return balance(beta, problem.lo, problem.hi, 0.0)


def _expansion(iterate: Exact) -> Expansion:
    """f, in its cheapest form: a constant if w is zero, and through w for the linear kernel."""
    problem, support = iterate.problem, iterate.beta.nonzero()[0]
    points, beta = problem.points[support], iterate.beta[support]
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
    if not problem.is_hard():
        return (
            f"float64 cannot settle this problem: C × K(x, x) reaches "
            f"{np.minimum(problem.hi - problem.lo, 1e200).max() * problem.diagonal.max():.0e}, "
            "so rounding swamps the margin. Standardise the features, or choose a smaller C."
        )
    # The dual's value at any feasible α is at most ½‖w‖² = 1/(2 margin²).
    objective = iterate.objective()
    bound = f" It is at most {1 / math.sqrt(2 * objective):.1e}." if objective > 0 else ""
    if isinstance(problem.kernel, RBF):
        return (
            f"A hard margin exists, but it is too thin to compute in float64.{bound} "
            "Use a soft margin (a finite C) or a larger γ, and standardise the features."
        )
    return (
        f"The hard margin, if there is one, is too thin to compute in float64.{bound} "
        "Standardise the features, or use a soft margin (a finite C)."
    )
