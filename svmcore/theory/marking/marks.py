"""What a student is told about one part of an answer."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from svmcore.kernels import Floats
from svmcore.solver.kkt import Conditions
from svmcore.theory.marking.typed import Typed
from svmcore.theory.pair_problem import PairProblem
from svmcore.wording import counted, number

NEAR = 0.05  # as a share of the largest value: a slip in the arithmetic, not in the method
ACCURACY = 1e-7  # as a share of the largest value: how well the solver's own answer is known
MOST_DIGITS = 15


class Grade(IntEnum):
    """From best to worst."""

    RIGHT = 0
    RESCALED = 1  # a multiple of the right answer
    COARSE = 2  # a rounding of the right answer, but of many wrong ones too
    NEAR = 3
    WRONG = 4
    UNREADABLE = 5


@dataclass(frozen=True)
class Condition:
    name: str
    finding: str = ""  # where it fails and by how much

    @property
    def holds(self) -> bool:
        return not self.finding


@dataclass(frozen=True)
class Mark:
    grade: Grade
    verdict: str
    conditions: tuple[Condition, ...] = ()
    remark: str = ""
    complete: bool = False  # whether this part alone fixes the model
    objective: float | None = None  # the dual's value, for a wrong α that the dual allows


MORE_DIGITS = "Give more digits, or a fraction: this is too coarse to tell."


def grade(typed: Typed, any_between: Callable[[Floats, Floats], bool]) -> Grade:
    """`any_between(low, high)` says whether some right answer lies within those limits."""
    near = np.maximum(typed.rounding, NEAR * np.abs(typed.values).max())
    doubts = {Grade.RIGHT: typed.doubt, Grade.COARSE: typed.rounding, Grade.NEAR: near}
    for found, doubt in doubts.items():
        if any_between(typed.values - doubt, typed.values + doubt):
            return found
    return Grade.WRONG


def grade_against(typed: Typed, least: Floats, most: Floats | None = None) -> Grade:
    """The grade where each right value is known, or lies anywhere from `least` to `most`."""
    upper = least if most is None else most
    error = ACCURACY * np.abs([least, upper]).max()
    return grade(
        typed, lambda low, high: bool(all(low <= upper + error) and all(high >= least - error))
    )


def b_limits(conditions: Conditions, F: Floats) -> Floats:
    """The least and the greatest b, kept finite: a wrong α may leave one of them open."""
    return np.clip(conditions.limits(F), F.min(), F.max())


def apart(value: float, other: float) -> str:
    """`value`, with enough digits to tell it from `other`."""
    digits = next((n for n in range(4, MOST_DIGITS) if number(value, n) != number(other, n)), 4)
    return number(value, digits)


def on_rows(
    problem: PairProblem, name: str, breach: Floats, describe: Callable[[int], str]
) -> Condition:
    """A condition on each row, which fails where `breach` is above 0. It names the worst row."""
    failures, worst = int((breach > 0).sum()), int(breach.argmax())
    if not failures:
        return Condition(name)
    others = f" It is the worst of {counted(failures, 'row')}." if failures > 1 else ""
    return Condition(name, f"Row {problem.numbers[worst]} {describe(worst)}.{others}")


def off_margin(problem: PairProblem, name: str, breach: Floats, agreement: Floats) -> Condition:
    """A condition on y·f(x), which fails where `breach` is more than the solver's tolerance."""

    def describe(row: int) -> str:
        value = agreement[row] * (abs(agreement[row]) > problem.tolerance)
        side = "short of" if value < 1 else "more than"
        return f"has y·f(x) = {apart(value, 1)}, which is {number(abs(value - 1))} {side} 1"

    return on_rows(problem, name, breach - problem.tolerance, describe)
