"""A student's margin, or their claim that there is no hard margin."""

import numpy as np

from svmcore.theory.marking.marks import MORE_DIGITS, Grade, Mark, grade_against
from svmcore.theory.marking.typed import read_values
from svmcore.theory.pair_problem import PairProblem

INFINITE = ("∞", "inf", "infinite", "infinity")


def mark_margin(problem: PairProblem, text: str) -> Mark:
    typed = None if text.lower() in INFINITE else read_values(text, 1, "margin")
    if not problem.pair:
        return Mark(Grade.WRONG, "No boundary keeps that far from every row.")
    margin = problem.solution.margin
    if typed is None and np.isinf(margin):
        return Mark(Grade.RIGHT, "Correct: with w = 0, the margin is infinite.")
    if typed is None or np.isinf(margin):
        return _missed(Grade.WRONG, too_wide=typed is None)
    found = grade_against(typed, np.array([margin]))
    if found is Grade.RIGHT:
        return Mark(found, "Correct: that is the margin.")
    mistakes = {
        "That is the whole band, 2/‖w‖. The margin here is half of it, 1/‖w‖.": 2 * margin,
        "That is ‖w‖. The margin is 1/‖w‖.": 1 / margin,
    }
    for verdict, value in mistakes.items():
        if grade_against(typed, np.array([value])) is Grade.RIGHT:
            return Mark(Grade.RESCALED, verdict)
    return _missed(found, too_wide=typed.values[0] > margin)


def _missed(found: Grade, too_wide: bool) -> Mark:
    side = "wide" if too_wide else "narrow"
    verdicts = {Grade.COARSE: MORE_DIGITS, Grade.NEAR: f"A near miss: it is a little too {side}."}
    return Mark(found, verdicts.get(found, f"Too {side}. The margin is 1/‖w‖, for the best w."))


def mark_overlap(problem: PairProblem) -> Mark:
    if problem.pair:
        return Mark(Grade.WRONG, "Not so: some boundary has every row on its own side.")
    return Mark(Grade.RIGHT, "Correct: no boundary separates the classes.", complete=True)
