"""A student's α. It is right if it is a rounding of any optimal α."""

import numpy as np

from svmcore.kernels import Floats
from svmcore.progress import Progress
from svmcore.solver.kkt import Conditions
from svmcore.theory.marking.marks import (
    MORE_DIGITS,
    Condition,
    Grade,
    Mark,
    apart,
    b_limits,
    grade,
    grade_against,
    off_margin,
    on_rows,
)
from svmcore.theory.marking.typed import Typed, read_by_row
from svmcore.theory.optima import Optima
from svmcore.theory.pair_problem import PairProblem
from svmcore.wording import counted, number

FLOAT_DOUBT = 1e-12  # relative; what even a fraction loses on its way to float64
MAX_EXCUSED = 0.05  # a larger breach of the margin is never put down to rounding
MAX_WEIGHTS = 4  # of w, in a remark


def mark_alpha(problem: PairProblem, text: str, progress: Progress) -> Mark:
    typed = read_by_row(text, problem.numbers)
    alpha, y = typed.values, problem.y
    found = grade(typed, Optima.of(problem.solution).any_between) if problem.pair else Grade.WRONG
    used = np.flatnonzero(alpha)
    g = problem.expand(used, alpha[used], problem.X, progress)

    # Rounding excuses a small breach. Where it could excuse each condition alone, but not all of
    # them at once, it excuses none.
    for doubt in (typed.doubt, np.zeros(len(y))):
        b, conditions = _conditions(problem, alpha, doubt + FLOAT_DOUBT * np.abs(alpha), g)
        if failures := sum(not condition.holds for condition in conditions):
            break
    if found is Grade.RIGHT or (problem.pair and not failures):
        met = tuple(Condition(condition.name) for condition in conditions)
        return Mark(Grade.RIGHT, _praise(problem, typed), met, complete=True)

    breaks = f"it breaks {counted(failures, 'condition')}."
    verdict = {
        Grade.COARSE: f"{MORE_DIGITS} Taken as exact, {breaks}",
        Grade.NEAR: f"A near miss, by more than rounding explains: {breaks}",
    }.get(found, f"Not optimal: {breaks}")
    model = f"b = {number(b)}"
    if problem.linear and problem.X.shape[1] <= MAX_WEIGHTS:
        model = f"w = ({', '.join(map(number, (alpha * y) @ problem.X))}) and {model}"
    # An α that is even slightly out of balance can have a value above the maximum.
    balanced = abs(alpha @ y) <= FLOAT_DOUBT * np.abs(alpha).sum()
    allowed = balanced and (alpha >= 0).all() and (alpha <= problem.C).all()
    objective = float(alpha.sum() - (alpha * y) @ g / 2) if allowed else None
    remark = f"Here f comes from your α, which gives {model}."
    return Mark(found, verdict, conditions, remark, objective=objective)


def _praise(problem: PairProblem, typed: Typed) -> str:
    solution = problem.solution
    if solution.alpha_is_unique or grade_against(typed, solution.alpha) is Grade.RIGHT:
        return "Correct: this α is optimal."
    return "Correct. It differs from the solver's α, and is just as optimal."


def _conditions(
    problem: PairProblem, alpha: Floats, doubt: Floats, g: Floats
) -> tuple[float, tuple[Condition, ...]]:
    """The b that goes with this α, and the KKT conditions for f = g + b."""
    y, F, every = problem.y, problem.y - g, np.ones(len(alpha), dtype=bool)
    zero, full = alpha <= 0, alpha + doubt >= problem.C
    # A student finds b from the free support vectors, so their word counts first.
    heard = free if (free := ~zero & ~full).any() else every
    b = float(b_limits(Conditions.of_alpha(y[heard], zero[heard], full[heard]), F[heard]).mean())
    reach = np.sqrt(problem.kernel.diagonal(problem.X))  # |K(x, z)| ≤ ‖φ(x)‖ ‖φ(z)‖
    leeway = min(2 * float(doubt @ reach * reach.max()), MAX_EXCUSED)
    which = "Every row" if problem.hard else "Every row with α below C"
    sides = {
        f"{which} clears the margin: y·f(x) ≥ 1": Conditions.of_alpha(y, every, full),
        "No support vector lies beyond the margin: y·f(x) ≤ 1": Conditions.of_alpha(y, zero, every),
    }
    margins = [
        off_margin(problem, name, side.breaches(F, b) - leeway, y * (g + b))
        for name, side in sides.items()
    ]
    return b, (_bounds(problem, alpha, doubt), _balance(float(alpha @ y), doubt.sum()), *margins)


def _bounds(problem: PairProblem, alpha: Floats, doubt: Floats) -> Condition:
    excess = np.maximum(-alpha, alpha - problem.C)

    def describe(row: int) -> str:
        value, bound = alpha[row], problem.C[row]
        side = "below 0" if value < 0 else f"above its bound of {apart(bound, value)}"
        return f"has α = {apart(value, bound)}, which is {number(excess[row])} {side}"

    name = "Every α is 0 or more" if problem.hard else "Every α is between 0 and C"
    return on_rows(problem, name, excess - doubt, describe)


def _balance(total: float, leeway: float) -> Condition:
    heavier = "+1" if total > 0 else "−1"
    finding = f"Σ αᵢyᵢ = {number(total)}: the {heavier} class has {number(abs(total))} too much α."
    return Condition("The classes balance: Σ αᵢyᵢ = 0", finding if abs(total) > leeway else "")
