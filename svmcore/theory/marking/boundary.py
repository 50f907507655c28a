"""A student's w and b, held against the primal problem."""

from dataclasses import dataclass, replace

import numpy as np

from svmcore.experiment.result import Outcome, Result
from svmcore.kernels import Floats
from svmcore.theory.marking.marks import (
    ACCURACY,
    MORE_DIGITS,
    Condition,
    Grade,
    Mark,
    apart,
    grade_against,
    off_margin,
    on_rows,
)
from svmcore.theory.marking.typed import Typed, read_values
from svmcore.theory.pair_problem import PairProblem
from svmcore.wording import number

SAME_SCALE = 0.01  # a factor this near 1 comes of a slip in the last digit, not of scaling


@dataclass(frozen=True, eq=False)
class _Best:
    """The optimum in one system of units. Every b from `b_range`'s first to its last is optimal."""

    w: Floats | None
    b_range: Floats


def mark_boundary(outcome: Outcome, problem: PairProblem, w_text: str, b_text: str) -> Mark:
    """Either may be left empty. With standardised features, the data's own units are right too."""
    w = read_values(w_text, problem.X.shape[1], "feature") if w_text and problem.linear else None
    b = read_values(b_text, 1, "b") if b_text else None
    marks = [_against(best, w, b, problem.hard) for best in _optimum(outcome, problem)]
    found = min(marks, key=lambda mark: mark.grade, default=Mark(Grade.WRONG, "Not optimal."))
    if w is None or b is None:
        return found
    if found.grade is Grade.RIGHT:
        return replace(found, complete=True)
    if marks and found is not marks[0]:
        return found  # in the data's units, where the conditions below would not be the model's
    agreement = problem.y * (problem.X @ w.values + b.values[0])
    if problem.hard:
        return replace(found, conditions=_hard_conditions(problem, w.values, agreement))
    half, loss = float(w.values @ w.values) / 2, float(problem.C @ np.maximum(1 - agreement, 0))
    cost = f"Its cost ½‖w‖² + C Σ ξᵢ is {number(half)} + {number(loss)} = {number(half + loss)}."
    return replace(found, conditions=_soft_conditions(problem, w, b, agreement), remark=cost)


def _optimum(outcome: Outcome, problem: PairProblem) -> list[_Best]:
    if not isinstance(outcome, Result) or problem.pair is None:
        return []
    pair, b_range = problem.pair, np.array(problem.solution.b_range)
    b_range += np.array([-1, 1]) * problem.tolerance
    if not problem.linear:
        return [_Best(None, b_range)]
    found = [_Best(pair.w, b_range)]
    if outcome.settings.standardise:
        w, b = outcome.user_hyperplane(pair)
        found.append(_Best(w, b_range + b - pair.b))
    return found


def _against(best: _Best, w: Typed | None, b: Typed | None, hard: bool) -> Mark:
    grades = {}
    if w is not None and best.w is not None:
        grades["w"] = grade_against(w, best.w)
    if b is not None:
        grades["b"] = grade_against(b, best.b_range[:1], best.b_range[1:])
    worst = max(grades.values(), default=Grade.WRONG)
    if worst is Grade.RIGHT:
        return Mark(worst, f"Correct: that is the optimal {' and '.join(grades)}.")
    right = "".join(f"{name} is right. " for name, found in grades.items() if found is Grade.RIGHT)
    if w is not None and best.w is not None and grades["w"] is not Grade.RIGHT:
        if (factor := _multiple(best, w, b)) and abs(factor - 1) > SAME_SCALE:
            return Mark(Grade.RESCALED, _rescaled(factor, hard, whole=b is not None))
        if worst is Grade.WRONG and (_multiple(best, w, None) or 0) > 0:
            right = "w points the right way, but has the wrong length. "
    missed = " and ".join(name for name, found in grades.items() if found is not Grade.RIGHT)
    if worst is Grade.COARSE:
        exact = " Taken as exact, it does not meet the conditions." * (len(grades) > 1)
        return Mark(worst, f"{MORE_DIGITS}{exact}")
    if worst is Grade.NEAR:
        return Mark(worst, f"{right}A near miss in {missed}, by more than rounding explains.")
    return Mark(worst, f"{right}That is not the optimal {missed}.")


def _multiple(best: _Best, w: Typed, b: Typed | None) -> float | None:
    """A factor that turns the optimum into the typed values, within their doubt."""
    assert best.w is not None
    error = w.doubt + ACCURACY * np.abs(w.values).max()
    used = best.w != 0
    if not used.any() or not w.values.any() or (np.abs(w.values) > error)[~used].any():
        return None
    ends = np.sort(np.array([w.values - error, w.values + error])[:, used] / best.w[used], axis=0)
    low, high = float(ends[0].max()), float(ends[1].min())
    if low > high:
        return None
    if b is not None:
        reached = np.outer([low, high], best.b_range)
        if not reached.min() - b.doubt[0] <= b.values[0] <= reached.max() + b.doubt[0]:
            return None
    return (low + high) / 2


def _rescaled(factor: float, hard: bool, whole: bool) -> str:
    what = "the right line" if whole else "the right direction"
    if factor < 0:
        return f"That is {what}, but with the sides swapped: f must be positive on the +1 side."
    rule = "The scale sets the margin, and so the cost."
    if hard:
        rule = "Scale w and b together until the nearest rows have y·f(x) = 1."
    return (
        f"That is {what} at the wrong scale: w is too {'long' if factor > 1 else 'short'}. {rule}"
    )


def _hard_conditions(problem: PairProblem, w: Floats, agreement: Floats) -> tuple[Condition, ...]:
    sides = on_rows(
        problem,
        "Every row is on its own side: y·f(x) > 0",
        problem.tolerance - agreement,
        lambda row: f"has y·f(x) = {number(agreement[row])}",
    )
    if not sides.holds:
        return (sides,)
    nearest = {name: agreement[problem.y == y].min() for name, y in (("+1", 1), ("−1", -1))}
    name, room = max(nearest.items(), key=lambda item: item[1])
    spare = (
        f"The nearest row of class {name} has y·f(x) = {apart(room, 1)}: there is room to spare."
    )
    conditions = (
        sides,
        off_margin(problem, "Every row clears the margin: y·f(x) ≥ 1", 1 - agreement, agreement),
        Condition("Each class has a row on the margin", spare * bool(room > 1 + problem.tolerance)),
    )
    if not all(condition.holds for condition in conditions):
        return conditions
    margin = number(1 / float(np.linalg.norm(w)))
    finding = f"Your margin 1/‖w‖ is {margin}. A boundary at another angle has a wider one."
    return *conditions, Condition("No shorter w meets these conditions", finding)


def _soft_conditions(
    problem: PairProblem, w: Typed, b: Typed, agreement: Floats
) -> tuple[Condition, ...]:
    """A row inside the margin must have α = C, and one beyond it 0. Can the rest make up w?"""
    leeway = np.abs(problem.X) @ w.doubt + b.doubt[0] + problem.tolerance
    least, most = problem.C * (agreement < 1 - leeway), problem.C * (agreement <= 1 + leeway)
    balance = "With α = C inside your margin and α = 0 beyond it, the classes can balance"
    for heavy, light, y in (("+1", "−1", 1), ("−1", "+1", -1)):
        needed, offered = least[problem.y == y].sum(), most[problem.y != y].sum()
        if needed > offered * (1 + ACCURACY):
            finding = f"Class {heavy} carries at least {apart(needed, offered)}, and class {light} "
            finding += f"at most {apart(offered, needed)}. Another b would cost less."
            return (Condition(balance, finding),)
    finding = "None gives exactly your w, so a small change to w or b would cost less."
    return Condition(balance), Condition("Some such α gives w = Σ αᵢyᵢxᵢ", finding)
