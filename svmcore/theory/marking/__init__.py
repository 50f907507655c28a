"""A student's answer, read from text and marked: what is right, and which condition fails.

No verdict or finding quotes the optimum, so an exercise can show them all.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from svmcore.errors import DataError
from svmcore.experiment.result import Outcome
from svmcore.progress import Progress, unwatched
from svmcore.theory.marking.alpha import mark_alpha
from svmcore.theory.marking.boundary import mark_boundary
from svmcore.theory.marking.margin import mark_margin, mark_overlap
from svmcore.theory.marking.marks import Grade, Mark
from svmcore.theory.marking.support import mark_support
from svmcore.theory.pair_problem import PairProblem


@dataclass(frozen=True)
class Answer:
    """What the student typed. Any part may be left empty."""

    support: str = ""
    w: str = ""
    b: str = ""
    margin: str = ""
    alpha: str = ""
    overlap: bool = False  # the claim that no hard margin exists


def mark(
    outcome: Outcome, problem: PairProblem, answer: Answer, progress: Progress = unwatched
) -> dict[str, Mark]:
    """A mark for each part that was given, by its title."""
    if problem.alpha is None:  # neither an optimum nor a proof that there is none
        verdict = "This problem is too thin or ill-scaled to compute, so no answer can be marked."
        return {"Answer": Mark(Grade.UNREADABLE, verdict)}
    parts: dict[str, Callable[[], Mark]] = {}
    if answer.overlap:
        parts["No hard margin"] = partial(mark_overlap, problem)
    if answer.support:
        parts["Support vectors"] = partial(mark_support, outcome, problem, answer.support, progress)
    if title := " and ".join(name for name, text in (("w", answer.w), ("b", answer.b)) if text):
        parts[title] = partial(mark_boundary, outcome, problem, answer.w, answer.b)
    if answer.margin:
        parts["Margin"] = partial(mark_margin, problem, answer.margin)
    if answer.alpha:
        parts["α"] = partial(mark_alpha, problem, answer.alpha, progress)
    marks = {}
    for title, part in parts.items():
        try:
            marks[title] = part()
        except DataError as error:
            marks[title] = Mark(Grade.UNREADABLE, str(error))
    return marks


def is_solved(marks: dict[str, Mark]) -> bool:
    """Whether all that was given is right, and is enough to fix the model."""
    right = all(mark.grade is Grade.RIGHT for mark in marks.values())
    return right and any(mark.complete for mark in marks.values())
