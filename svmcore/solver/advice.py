"""What to tell the user when float64 cannot settle a problem."""

import math

import numpy as np

from svmcore.solver.iterate import Iterate
from svmcore.solver.newton_route import MOST_FREE
from svmcore.solver.tolerances import WORST


def advice(iterate: Iterate) -> str:
    problem, free = iterate.problem, np.count_nonzero(iterate.conditions().free)
    if free > MOST_FREE / 3 and iterate.floor() < WORST / 100:
        return (
            f"This problem does not settle: {free:,} rows or more lie on the margin, and the "
            "kernel can barely tell them apart. Use a soft margin with a smaller C, or fewer rows."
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
    if problem.kernel.separates_all:
        return (
            f"A hard margin exists, but it is too thin to compute in float64.{bound} "
            "Use a soft margin (a finite C) or a larger γ, and standardise the features."
        )
    return (
        f"The hard margin, if there is one, is too thin to compute in float64.{bound} "
        "Standardise the features, or use a soft margin (a finite C)."
    )
