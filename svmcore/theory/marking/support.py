"""A student's support vectors. They are put to the test: the SVM is solved on those rows alone."""

import re

import numpy as np

from svmcore.errors import DataError, FitError
from svmcore.experiment.result import Outcome
from svmcore.kernels import Ints
from svmcore.progress import Progress
from svmcore.solver import solve
from svmcore.solver.kkt import Conditions
from svmcore.theory.marking.marks import Condition, Grade, Mark, b_limits, off_margin, on_rows
from svmcore.theory.marking.typed import places_of, plain, read_values
from svmcore.theory.optima import Optima
from svmcore.theory.pair_problem import PairProblem
from svmcore.wording import quoted

SAME_POINT = 1e-9  # relative; what standardising a row and undoing it may cost
_POINT = re.compile(r"\([^()]*\)")
_FILLER = re.compile(r"rows?|and|x_?(?=[0-9])|[,;&#(){}\[\]]")
_BOTH_CLASSES = "Each class has a support vector"
_OTHERS_CLEAR = "Every other row then clears the margin: y·f(x) ≥ 1"


def mark_support(outcome: Outcome, problem: PairProblem, text: str, progress: Progress) -> Mark:
    rows = _read_rows(outcome, problem, plain(text))
    if problem.pair and Optima.of(problem.solution).any_supported_by(rows):
        if problem.solution.alpha_is_unique is False:
            return Mark(Grade.RIGHT, "Correct: these are the support vectors of an optimal α.")
        return Mark(Grade.RIGHT, "Correct: these are the support vectors.")
    verdict = "These are not the support vectors."
    if problem.pair and problem.solution.alpha_is_unique:
        right = np.count_nonzero(problem.solution.alpha[rows])
        if right == len(rows):
            verdict = "Each of these is a support vector, but there are more."
        elif right:
            verdict = f"Not yet: {right:,} of your {len(rows):,} rows "
            verdict += "is a support vector." if right == 1 else "are support vectors."
    return Mark(Grade.WRONG, verdict, _conditions(problem, rows, progress))


def _read_rows(outcome: Outcome, problem: PairProblem, text: str) -> Ints:
    """Row numbers, as in "1, 3", or points, as in "(3, 3), (1, 1)"."""
    if len(points := _POINT.findall(text)) > 1:
        return np.unique(np.concatenate([_rows_at(outcome, problem, point) for point in points]))
    words = _FILLER.sub(" ", text).split()
    if not words or not all(re.fullmatch("[0-9]{1,9}", word) for word in words):
        raise DataError("Give the rows' numbers, separated by commas.")
    return np.unique(places_of([int(word) for word in words], problem.numbers))


def _rows_at(outcome: Outcome, problem: PairProblem, point: str) -> Ints:
    X = outcome.to_user(problem.X)
    values = read_values(point, X.shape[1], "feature").values
    rows = np.flatnonzero((np.abs(X - values) <= SAME_POINT * np.abs(X).max(axis=0)).all(axis=1))
    if not len(rows):
        raise DataError(f"No row is at {quoted(point)}. Give the rows' numbers instead.")
    return rows


def _conditions(problem: PairProblem, rows: Ints, progress: Progress) -> tuple[Condition, ...]:
    y = problem.y
    if len(np.unique(y[rows])) < 2:
        finding = f"Yours are all of class {'+1' if y[rows[0]] > 0 else '−1'}, so Σ αᵢyᵢ is not 0."
        return (Condition(_BOTH_CLASSES, finding),)
    try:
        alone = solve(problem.X[rows], y[rows], problem.kernel, problem.C[rows], progress=progress)
    except FitError:
        finding = "No boundary was found that has just these rows on their own sides."
        return Condition(_BOTH_CLASSES), Condition("A margin rests on them", finding)
    alpha = np.zeros(len(y))
    alpha[rows] = alone.alpha
    g = problem.expand(rows, alone.alpha, problem.X, progress)
    # Where these rows leave b open, the others have their say.
    F, everyone = y - g, Conditions.of_alpha(y, alpha == 0, alpha == problem.C)
    own = Conditions.of_alpha(alone.y, alone.alpha == 0, alone.alpha == alone.C)
    b = float(np.clip(b_limits(everyone, F).mean(), *b_limits(own, F[rows])))
    agreement, chosen = y * (g + b), np.isin(np.arange(len(y)), rows)

    def describe(row: int) -> str:
        place = "beyond" if agreement[row] > 1 + problem.tolerance else "on"
        return f"gets α = 0: it lies {place} the margin that the others hold up"

    idle = np.where(chosen & (alpha == 0), agreement, 0.0)
    return (
        Condition(_BOTH_CLASSES),
        on_rows(problem, "Solved on these rows alone, each has α > 0", idle, describe),
        off_margin(problem, _OTHERS_CLEAR, np.where(chosen, 0, everyone.breaches(F, b)), agreement),
    )
