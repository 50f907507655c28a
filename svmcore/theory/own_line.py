"""A straight line of the student's own, scored as the SVM would score it."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar

from svmcore.kernels import Floats
from svmcore.theory.pair_problem import PairProblem
from svmcore.wording import counted, number

ACCURACY = 1e-10  # of the best ‖w‖ for a line, as a share of the largest that could pay
AS_GOOD = 0.99  # of the best: about as near as a hand can drag
CLOSE = 0.8  # of the best: a band so broad that it tells little of the best itself


@dataclass(frozen=True, eq=False)
class OwnLine:
    normal: Floats  # of length 1, towards the +1 side
    wrong: int  # rows that are not strictly on their own side
    margin: float  # 0 where a hard margin has wrong rows
    loss: float  # Σ ξᵢ
    cost: float  # the primal's value, which the SVM makes least


def score_line(problem: PairProblem, first: Floats, second: Floats) -> OwnLine | None:
    """The line through two points, in the model's units. None if they coincide.

    A line fixes (w, b) only up to a factor, so it is given the factor that suits it best.
    """
    along, y = second - first, problem.y
    if not along.any():
        return None
    normal = np.array([-along[1], along[0]]) / np.linalg.norm(along)
    distance = y * ((problem.X - first) @ normal)
    if (np.sign(distance).sum() if problem.hard else problem.C @ distance) < 0:
        normal, distance = -normal, -distance
    wrong = int((distance <= 0).sum())
    if problem.hard:
        margin = 0.0 if wrong else float(distance.min())
        return OwnLine(normal, wrong, margin, 0.0, 1 / (2 * margin**2) if margin else math.inf)

    def slack(norm: float) -> Floats:
        return np.maximum(1 - norm * distance, 0)

    def cost(norm: float) -> float:
        return float(norm**2 / 2 + problem.C @ slack(norm))

    longest = math.sqrt(2 * cost(0))  # past this, ½‖w‖² alone costs more than w = 0 does
    norm = minimize_scalar(cost, bounds=(0, longest), options={"xatol": ACCURACY * longest}).x
    return OwnLine(normal, wrong, float(1 / norm), float(slack(norm).sum()), cost(norm))


def report(problem: PairProblem, own: OwnLine, tell_best: bool) -> str:
    """The line against the best, in Markdown.

    The comparison is in words: from a percentage, one division would give the best away.
    """
    if problem.hard and own.wrong:
        wrong = f"{counted(own.wrong, 'row')} on the wrong side, or on the line"
        return f"Your line has **no margin**: it leaves {wrong}."
    if problem.pair is None:
        return f"Your margin is **{number(own.margin)}**. The best could not be computed."
    pair, best = problem.pair, problem.solution
    if problem.hard:
        against = _against(own.margin / best.margin, "as wide as", "well short of")
        told = f" The best is {number(best.margin)}." * tell_best
        return f"Your margin is **{number(own.margin)}**, which is **{against}**.{told}"
    least = best.certificate.primal
    against = _against(least / own.cost, "as low as", "well above")
    told = f" The best has a loss of {number(pair.slack.sum())} and costs {number(least)}."
    return (
        f"At the scale that suits it best, your line has a hinge loss of **{number(own.loss)}**. "
        f"Its cost ½‖w‖² + C Σ ξᵢ is {number(own.cost)}, which is **{against}**.{told * tell_best}"
    )


def _against(share: float, level: str, far: str) -> str:
    if share >= AS_GOOD:
        return f"{level} the best, or nearly"
    return "getting close to the best" if share >= CLOSE else f"{far} the best"
