"""One problem, built backwards from its answer in whole numbers and fractions.

Two parallel margin lines come first, then points on them, and under a soft margin points inside.
The optimality conditions then fix α, and the problem is kept if that α is allowed and simple.

A seed must give the same problems for good. So nothing here uses floating point or the solver, the
stream is `RandomState`, which NumPy has frozen, and no constant or draw may change.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import TypeVar

import numpy as np
from numpy.random import RandomState

from svmcore.kernels import Ints

REACH = 5  # no coordinate is further from 0
MAX_DENOMINATOR = 16  # of an α
GAPS = range(2, 11)  # between the margin lines, in units of normal·x
BOUNDS = (Fraction(1, 2), Fraction(1), Fraction(2))
VIOLATORS = ((1,), (-1,), (1, -1))  # their classes
TRIES = 64  # places for the violators that are tried at once, since few leave α within its bounds
ROWS = (5, 6)  # and one more under a soft margin: few enough to write the dual out

T = TypeVar("T")
Point = tuple[int, int]

_AXIS = range(-REACH, REACH + 1)
_GRID = list(product(_AXIS, _AXIS))
_ARRAY = np.array(_GRID)
_NORMALS = [(p, q) for p, q in _GRID if max(abs(p), abs(q)) <= 3 and math.gcd(p, q) == 1]


@dataclass(frozen=True)
class Answer:
    """The optimum, exactly."""

    alpha: tuple[Fraction, ...]
    w: tuple[Fraction, Fraction]
    b: Fraction

    @property
    def support(self) -> tuple[int, ...]:
        """The support vectors' row numbers, which start at 1."""
        return tuple(row for row, alpha in enumerate(self.alpha, 1) if alpha)

    @property
    def margin_squared(self) -> Fraction:
        return 1 / (self.w[0] ** 2 + self.w[1] ** 2)


@dataclass(frozen=True)
class Draft:
    points: tuple[Point, ...]
    y: tuple[int, ...]
    C: Fraction | None  # None is a hard margin
    answer: Answer


def draw(random: RandomState, soft: bool) -> Draft | None:
    """One attempt. None if it gave no good problem."""

    def pick(options: Sequence[T]) -> T:
        return options[int(random.randint(len(options), dtype="int32"))]

    (p, q), gap = pick(_NORMALS), pick(GAPS)
    low = pick(range(-gap - 3, 4))  # the margin lines are p x₁ + q x₂ = low, and low + gap
    w, b = (Fraction(2 * p, gap), Fraction(2 * q, gap)), Fraction(-2 * low - gap, gap)
    scaled_f = 2 * (_ARRAY @ (p, q) - low) - gap  # gap × f(x), a whole number

    def where(y: int, least: int, most: int) -> list[Point]:
        """The points with least ≤ gap × y·f(x) ≤ most."""
        return [_GRID[i] for i in np.flatnonzero((least <= y * scaled_f) & (y * scaled_f <= most))]

    side = pick((1, -1))  # of the margin line that gets two points
    near, far = where(side, gap, gap), where(-side, gap, gap)
    if len(near) < 2 or not far:
        return None
    corners = [(pick(near), side), (pick(near), side), (pick(far), -side)]
    C, violators = pick(BOUNDS) if soft else None, []
    for y in pick(VIOLATORS) if soft else ():
        inside = np.array(where(y, -2 * gap, gap - 1))
        violators.append((inside[random.randint(len(inside), size=TRIES, dtype="int32")], y))
    if (found := _first_that_works(corners, violators, w, C)) is None:
        return None
    chosen, alphas = found
    rows = [((int(x[chosen, 0]), int(x[chosen, 1])), y, Fraction(C or 0)) for x, y in violators]
    # A corner with no weight goes. At most three rows, not in line, are then on the margin, and
    # all are free: so α and b are unique.
    rows += [(x, y, alpha) for (x, y), alpha in zip(corners, alphas, strict=True) if alpha]
    for _ in range(pick(ROWS) + soft - len(rows)):
        y = -1 if sum(row[1] for row in rows) > 0 else 1
        if not (beyond := where(y, gap + 1, 4 * gap)):
            return None
        rows.append((pick(beyond), y, Fraction(0)))
    points, labels, alpha = zip(*(rows[i] for i in random.permutation(len(rows))), strict=True)
    return Draft(points, labels, C, Answer(alpha, w, b)) if len(set(points)) == len(rows) else None


def _first_that_works(
    corners: list[tuple[Point, int]],
    violators: list[tuple[Ints, int]],
    w: tuple[Fraction, Fraction],
    C: Fraction | None,
) -> tuple[int, list[Fraction]] | None:
    """Which of the violators' TRIES places leaves the corners an allowed, simple α, and that α.

    It solves Σ αy(x₁, x₂, 1) = (w₁, w₂, 0) by Cramer's rule, in a unit that keeps it all whole.
    """
    unit = math.lcm(*(value.denominator for value in (*w, *BOUNDS)))
    bound = int(unit * (C or 0))
    target = np.tile([int(unit * value) for value in (*w, 0)], (TRIES, 1))
    for x, y in violators:
        target -= bound * y * np.insert(x, 2, 1, axis=1)
    columns = np.array([[y * value for value in (*x, 1)] for x, y in corners])
    cofactors = np.cross(columns[[1, 2, 0]], columns[[2, 0, 1]])
    if not (determinant := int(columns[0] @ cofactors[0])):
        return None
    tops, under = np.sign(determinant) * target @ cofactors.T, unit * abs(determinant)
    good = (tops >= 0) & (under <= MAX_DENOMINATOR * np.gcd(tops, under))
    if C is not None:
        good &= tops < bound * abs(determinant)
    works = np.flatnonzero(good.all(axis=1) & tops.any(axis=1))
    if not len(works):
        return None
    return int(works[0]), [Fraction(top, under) for top in tops[works[0]].tolist()]
