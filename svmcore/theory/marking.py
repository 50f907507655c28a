"""A student's α, read from text and held against the KKT conditions."""

import math
import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from scipy.optimize import linprog

from svmcore.errors import DataError
from svmcore.kernels import Floats, Ints, Linear
from svmcore.progress import Progress, unwatched
from svmcore.theory.pair_problem import PairProblem, b_limits
from svmcore.wording import counted, number, quoted

MAX_CHARACTERS = 6_000
MAX_TYPED = 300  # non-zero values; the linear program below is dense in them
LARGEST = 1e30  # no α of a solvable problem comes near, and its products stay finite
FLOAT_DOUBT = 1e-12  # relative; what even a fraction loses on its way to float64
ZERO_DOUBT = 0.005  # "0.00" may stand for this share of the largest value, at most
ACCURACY = 1e-6  # in units of f: ten times the linear program's own tolerance
MAX_EXCUSED = 0.05  # a larger breach of the margin is never put down to rounding

_DECIMAL = r"(?:[0-9]{1,30}(?:\.[0-9]{0,30})?|\.[0-9]{1,30})(?:e[+-]?[0-9]{1,2})?"
_ENTRY = re.compile(
    rf"(?:(?:α|alpha|a)?_?(?P<row>[0-9]{{1,9}})=)?(?P<top>[+-]?{_DECIMAL})(?:/(?P<under>{_DECIMAL}))?"
)
_SIGNS = str.maketrans({"−": "-", "⁄": "/", ":": "="} | dict.fromkeys("()[],;、", " "))


@dataclass(frozen=True, eq=False)
class Answer:
    """One α a row of the pair, and how far rounding may have moved each."""

    alpha: Floats
    doubt: Floats


@dataclass(frozen=True)
class Condition:
    name: str
    holds: bool
    finding: str  # where it fails and by how much, or ""


@dataclass(frozen=True, eq=False)
class Marking:
    optimal: bool
    conditions: tuple[Condition, ...]
    differs: bool  # from the solver's own α, beyond rounding
    objective: float | None  # None for an α that the dual does not allow
    w: Floats | None
    b: float


def read_answer(text: str, numbers: Ints) -> Answer:
    """Read "1/4, 0, 0.25", or "1: 1/4, 3: 0.25" with the other rows at 0. Raises DataError."""
    if len(text) > MAX_CHARACTERS:
        raise DataError(f"An answer may have up to {MAX_CHARACTERS:,} characters.")
    if mixed := re.search(r"[0-9][¼-¾⅐-⅞]", text):
        raise DataError(f"Write {quoted(mixed[0])} as a single fraction, such as 5/2.")
    text = unicodedata.normalize("NFKC", text).lower().translate(_SIGNS)
    words = re.sub(r"^(α|alpha)=", "", re.sub(r" ?([=/]) ?", r"\1", " ".join(text.split()))).split()
    entries = [_entry(word) for word in words]
    named = [row for row, _, _ in entries if row is not None]
    if not named and len(entries) != len(numbers):
        raise DataError(
            f"That is {counted(len(entries), 'value')} for {counted(len(numbers), 'row')}. Give "
            f"one for each row, or name the rows whose α is not 0, as in {numbers[0]}: 1/2."
        )
    if named and not len(set(named)) == len(named) == len(entries):
        raise DataError(f"Give each value a row of its own, as in {numbers[0]}: 1/2.")
    if len(unknown := np.setdiff1d(named, numbers)):
        raise DataError(f"Row {unknown[0]} is not among the rows of these two classes.")
    places = np.searchsorted(numbers, named or numbers)
    alpha, doubt = np.zeros((2, len(numbers)))
    alpha[places], doubt[places] = np.array([entry[1:] for entry in entries]).T
    doubt = np.where(alpha == 0, np.minimum(doubt, ZERO_DOUBT * np.abs(alpha).max()), doubt)
    if np.count_nonzero(doubt) > MAX_TYPED:
        raise DataError(f"Up to {MAX_TYPED} values other than 0 can be checked.")
    return Answer(alpha, doubt)


def _entry(word: str) -> tuple[int | None, float, float]:
    """A row if one is named, its value, and half a unit of the value's last digit."""
    match = _ENTRY.fullmatch(word)
    under = float(match["under"] or 1) if match else 0.0
    if not match or not under or not abs(value := float(match["top"]) / under) < LARGEST:
        raise DataError(f"{quoted(word)} is not a number that α can be. Write 0.25 or 1/4.")
    _, digits, exponent = Decimal(match["top"]).as_tuple()
    doubt = 10.0 ** int(exponent) / 2
    if match["under"] or (value == 0 and exponent == 0):
        doubt = 0.0
    elif value and len(digits) == 1:  # 0.3 is no rounding of 1/4, so it is read as 0.300
        doubt /= 100
    return int(match["row"]) if match["row"] else None, value, doubt + FLOAT_DOUBT * abs(value)


def mark(problem: PairProblem, answer: Answer, progress: Progress = unwatched) -> Marking:
    """An answer is optimal if it is a rounding of any optimal α."""
    solution, y, alpha, doubt = problem.solution, problem.y, answer.alpha, answer.doubt
    typed = np.flatnonzero(doubt)
    g = problem.expand(typed, alpha[typed], problem.X, progress)
    zero, full = alpha <= 0, alpha + doubt >= solution.C
    # A student finds b from the free support vectors, so their word counts first.
    heard = free if (free := ~zero & ~full).any() else slice(None)
    b = float(np.mean(b_limits(y[heard], g[heard], zero[heard], full[heard])))
    agreement = y * (g + b)

    differs = bool((np.abs(alpha - solution.alpha) > doubt + FLOAT_DOUBT * alpha.max()).any())
    optimal = not differs or _rounds_an_optimum(problem, answer)
    reach = np.sqrt(problem.kernel.diagonal(problem.X))  # |K(x, z)| ≤ ‖φ(x)‖ ‖φ(z)‖
    excused = min(2 * float(doubt @ reach * reach.max()), MAX_EXCUSED)
    leeways = [(math.inf, math.inf)] if optimal else [(doubt.sum(), excused)]
    # Where rounding could excuse each condition alone, but not all at once, it excuses none.
    for imbalance, breach in [*leeways, (FLOAT_DOUBT * np.abs(alpha).sum(), 0.0)]:
        breach += solution.tolerance
        conditions = (
            _bounds(problem, answer, optimal),
            _balance(float(alpha @ y), imbalance),
            *_margins(problem, agreement, zero, full, breach),
        )
        if optimal or not all(condition.holds for condition in conditions):
            break
    feasible = conditions[0].holds and conditions[1].holds
    return Marking(
        all(condition.holds for condition in conditions),
        conditions,
        differs,
        float(alpha.sum() - (alpha * y) @ g / 2) if feasible else None,
        (alpha * y) @ problem.X if isinstance(problem.kernel, Linear) else None,
        b,
    )


def _rounds_an_optimum(problem: PairProblem, answer: Answer) -> bool:
    """Whether some feasible α within the doubt has the optimum's Σα, and its f on the typed rows.

    Its w is then a projection of the optimal w, so Σα − ½‖w‖² is no less than the optimum.
    """
    solution, typed = problem.solution, np.flatnonzero(answer.doubt)
    alpha, doubt, y = answer.alpha[typed], answer.doubt[typed], problem.y[typed]
    low, high = np.maximum(alpha - doubt, 0), np.minimum(alpha + doubt, solution.C[typed])
    if not len(typed) or (low > high).any():
        return False
    X = problem.X[typed]
    if isinstance(problem.kernel, Linear):
        X = X - X.mean(axis=0)  # saves digits, and changes only b
    total = solution.alpha.sum()
    A = np.vstack([problem.kernel(X, X) * y, y / total, np.full(len(y), 1 / total)])
    miss = np.append(solution.decision[typed], [0, 1]) - A @ low
    # Minimise t with |A (high − low) z + b − miss| ≤ t, over z in [0, 1] and any b.
    A = np.column_stack([A * (high - low), np.append(np.ones(len(y)), [0, 0])])
    found = linprog(
        np.append(np.zeros(A.shape[1]), 1),
        np.column_stack([np.vstack([A, -A]), np.full(2 * len(A), -1)]),
        np.append(miss, -miss),
        bounds=[(0, 1)] * len(y) + [(None, None), (0, None)],
    )
    return bool(found.success and found.fun <= max(ACCURACY, solution.tolerance))


def _bounds(problem: PairProblem, answer: Answer, optimal: bool) -> Condition:
    solution = problem.solution
    name = "Every α is 0 or more" if np.isinf(solution.C).all() else "Every α is between 0 and C"
    excess = np.maximum(-answer.alpha, answer.alpha - solution.C)
    broken = (excess > answer.doubt) & (not optimal)
    row = int(np.where(broken, excess, -np.inf).argmax())
    side = "below 0" if answer.alpha[row] < 0 else f"above its bound of {number(solution.C[row])}"
    finding = f"α = {number(answer.alpha[row])}, which is {number(excess[row])} {side}"
    return _condition(name, broken, problem.numbers[row], finding)


def _balance(total: float, leeway: float) -> Condition:
    holds, heavier = abs(total) <= leeway, "+1" if total > 0 else "−1"
    finding = f"Σ αᵢyᵢ = {number(total)}: the {heavier} class has {number(abs(total))} too much α."
    return Condition("The classes balance: Σ αᵢyᵢ = 0", holds, "" if holds else finding)


def _margins(
    problem: PairProblem,
    agreement: Floats,
    zero: np.ndarray,
    full: np.ndarray,
    leeway: float,
) -> list[Condition]:
    solution = problem.solution
    which = "Every row" if np.isinf(solution.C).all() else "Every row with α below C"
    rules = [
        (f"{which} clears the margin: y·f(x) ≥ 1", ~full, 1 - agreement, "short of"),
        ("No support vector lies beyond the margin: y·f(x) ≤ 1", ~zero, agreement - 1, "more than"),
    ]
    conditions = []
    for name, subject, breach, side in rules:
        row = int(np.where(subject, breach, -np.inf).argmax())
        value = number(agreement[row] if abs(agreement[row]) > solution.tolerance else 0.0)
        finding = f"y·f(x) = {value}, which is {number(breach[row])} {side} 1"
        broken = subject & (breach > leeway)
        conditions.append(_condition(name, broken, problem.numbers[row], finding))
    return conditions


def _condition(name: str, broken: np.ndarray, worst: int, finding: str) -> Condition:
    failures = int(broken.sum())
    others = f" It is the worst of {counted(failures, 'row')}." if failures > 1 else ""
    return Condition(name, not failures, f"Row {worst} has {finding}.{others}" if failures else "")
