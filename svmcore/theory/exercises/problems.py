"""A seeded set of problems, each with a different answer."""

import math
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from svmcore.errors import DataError
from svmcore.experiment.experiment import Experiment, View
from svmcore.experiment.formats.link import to_link
from svmcore.experiment.settings import RANGES, Settings
from svmcore.experiment.sources import Drawn
from svmcore.kernels import Floats, Ints
from svmcore.theory.exercises.drawing import Answer, Draft, draw

MAX_PROBLEMS = 200  # a large class; the small fractions would run out at some thousands
MARGINS = ("hard", "soft")
LOCAL_APP = "http://localhost:8501/"


@dataclass(frozen=True, eq=False)
class Exercise:
    """A linear SVM to solve by hand. `answer` has the solution in exact fractions."""

    number: int  # from 1
    X: Floats  # (rows, 2), all whole numbers
    y: Ints  # ±1
    C: float  # infinite for a hard margin
    link: str  # opens it as an exercise
    answer: Answer
    experiment: Experiment

    @property
    def alpha(self) -> Floats:
        return np.array(self.answer.alpha, dtype=float)

    @property
    def w(self) -> Floats:
        return np.array(self.answer.w, dtype=float)

    @property
    def b(self) -> float:
        return float(self.answer.b)

    @property
    def margin(self) -> float:
        return math.sqrt(self.answer.margin_squared)


def exercises(
    count: int, seed: int = 0, *, margin: str = "hard", address: str = LOCAL_APP
) -> list[Exercise]:
    """`count` problems with small whole coordinates, and a unique α in small fractions.

    No two share their boundary or their α. A seed always gives the same problems, and a longer set
    starts with the shorter one. `margin` is "hard" or "soft". Links lead to the app at `address`.
    """
    for name, value, (low, high) in (
        ("count", count, (1, MAX_PROBLEMS)),
        ("seed", seed, RANGES["seed"]),
    ):
        if not isinstance(value, Integral) or not low <= value <= high:
            raise DataError(f"{name} must be a whole number from {low} to {high:,}, not {value!r}.")
    if margin not in MARGINS:
        raise DataError(f'margin must be "hard" or "soft", not {margin!r}.')
    random, found, taken = np.random.RandomState(seed), list[Exercise](), set[object]()
    while len(found) < count:
        if draft := draw(random, soft=margin == "soft"):
            (w1, w2), b = draft.answer.w, draft.answer.b
            # The line, whatever its scale and whichever side is +1.
            line = "line", *(value / (w1 or w2) for value in (w1, w2, b))
            if taken.isdisjoint([line, draft.answer.alpha]):
                taken |= {line, draft.answer.alpha}
                found.append(_exercise(len(found) + 1, draft, address))
    return found


def _exercise(number: int, draft: Draft, address: str) -> Exercise:
    points = tuple((float(across), float(up)) for across, up in draft.points)
    source = Drawn(points, tuple(int(y > 0) for y in draft.y))
    settings = Settings() if draft.C is None else Settings(hard=False, C=float(draft.C))
    experiment = Experiment(source, settings, view=View(exercise=True))
    C, link = float(draft.C or math.inf), f"{address}?{to_link(experiment)}"
    return Exercise(number, source.X, np.array(draft.y), C, link, draft.answer, experiment)
