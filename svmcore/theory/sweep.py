"""One pair's soft margin at a ladder of C, each solved from its neighbour."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from functools import reduce

import numpy as np

from svmcore.errors import FitError, NotSeparableError
from svmcore.experiment.result import Outcome, Refusal
from svmcore.kernels import Floats, Ints
from svmcore.progress import OutOfTimeError, Progress, begin_step, time_limited, unwatched
from svmcore.solver import Solution, solve
from svmcore.theory.optima import Optima
from svmcore.theory.pair_problem import PairProblem
from svmcore.wording import number

MAX_STEPS = 24
MAX_PATHS = 24  # more lines of α cannot be told apart
DECADES = 5  # how far C grows when no hard margin ends the ladder
SAMPLE = 200  # rows from which the kernel's scale is judged
SECONDS = 45.0  # then the sweep ends with what it has, well inside the app's limit for one job
HARD_SHARE = 1 / 3  # of that time, for finding the hard margin


@dataclass(frozen=True)
class Stop:
    """The optimum at one C."""

    C: float
    margin: float
    support: int
    bounded: int  # support vectors with α = C


@dataclass(frozen=True, eq=False)
class Sweep:
    stops: tuple[Stop, ...]
    tracked: Ints  # positions within the pair
    alpha: Floats  # (stops, tracked)
    hard: Stop | None  # its C is the least at which the soft margin is this one
    overlap: bool  # whether it is proved that there is no hard margin
    cut_short: str  # why the ladder was not finished, or ""


def sweep(
    outcome: Outcome,
    problem: PairProblem,
    progress: Progress = unwatched,
    seconds: float = SECONDS,
) -> Sweep:
    whole, hard_part = time_limited(progress, seconds), time_limited(progress, HARD_SHARE * seconds)

    def attempt(C: float, near: Solution | None, done: float, watch: Progress) -> Solution:
        step = begin_step(watch, f"C = {number(C)}", done)
        bounds = C * problem.weights
        start = None if near is None else near.start_for(bounds)
        return solve(
            problem.X,
            problem.y,
            problem.kernel,
            bounds,
            start=start,
            progress=step,
            solver="newton",
        )

    limit = problem.solution if problem.pair else None
    overlap = isinstance(outcome, Refusal) and outcome.witness is not None
    if not outcome.settings.hard:
        try:
            limit = attempt(math.inf, None, 0.0, hard_part)
        except (FitError, OutOfTimeError) as error:
            limit, overlap = None, isinstance(error, NotSeparableError)
    hard = None if limit is None else _stop(Optima.of(limit).least_bound(problem.weights), limit)

    current = None if outcome.settings.hard else outcome.settings.C
    ladder = _ladder(problem, hard, current)
    # Working outwards from the model on show, a sweep that is cut short has the nearest part.
    known = problem.solution if problem.pair else None
    first = bisect_left(ladder, current or (hard.C if hard else 0.0)) if known else 0
    ends = {"up": known, "down": known}
    found: dict[Stop, np.ndarray] = {}
    cut_short = ""
    for step in sorted(range(len(ladder)), key=lambda step: abs(step - first)):
        C, way = ladder[step], "up" if step >= first else "down"
        if way not in ends:
            continue
        try:
            solution = ends[way] = attempt(C, ends[way], len(found) / len(ladder), whole)
        except FitError:
            cut_short = f"At C = {number(C)} the problem is too ill-scaled to compute."
            del ends[way]
        except OutOfTimeError:
            share = f"{len(found)} of its {len(ladder)} values of C"
            cut_short = f"The sweep reached its limit of {seconds:.0f} seconds after {share}."
            break
        else:
            found[_stop(C, solution)] = solution.alpha.astype(np.float32)

    stops = sorted(found, key=lambda stop: stop.C)
    alphas = [found[stop] for stop in stops]
    tracked = _tracked(alphas) if alphas else np.arange(0)
    paths = np.array([alpha[tracked] for alpha in alphas], dtype=float)
    return Sweep(tuple(stops), tracked, paths, hard, overlap, cut_short)


def _stop(C: float, solution: Solution) -> Stop:
    return Stop(
        C, solution.margin, len(solution.support), int((solution.alpha == solution.C).sum())
    )


def _ladder(problem: PairProblem, hard: Stop | None, current: float | None) -> list[float]:
    """Round values of C, from where nearly every α is at its bound to past the hard margin."""
    sample = problem.X[:: math.ceil(len(problem.X) / SAMPLE)]
    with np.errstate(all="ignore"):
        K = problem.kernel(sample, sample)
        spread = float(K.diagonal().mean() - K.mean())  # the variance in feature space
    # With every α at C, f is of the order of C × rows × spread, and reaches the margin at 1.
    low = math.floor(-math.log10(len(problem.y) * (spread if 0 < spread < 1e100 else 1.0)))
    high = low + DECADES if hard is None else math.ceil(math.log10(2 * hard.C))
    low = min(low, high - 2)
    if current is not None:
        low = min(low, math.floor(math.log10(current)))
        high = max(high, math.ceil(math.log10(current)))
    for digits in ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
        if (high - low) * len(digits) <= MAX_STEPS:
            break
    powers = range(low, high, math.ceil((high - low) / MAX_STEPS))
    ladder = {float(f"{digit}e{power}") for power in powers for digit in digits}
    return sorted(ladder | {float(f"1e{high}")} | ({current} if current else set()))


def _tracked(alphas: list[np.ndarray]) -> Ints:
    """Some of the last support vectors, and of the other rows those whose α rose highest."""
    last, peak = alphas[-1], reduce(np.maximum, alphas)
    if len(last) <= MAX_PATHS:
        return np.arange(len(last))
    support, others = np.split(np.lexsort((-peak, -last)), [np.count_nonzero(last)])
    support = support[:: math.ceil(2 * len(support) / MAX_PATHS)]
    return np.append(support, others[: MAX_PATHS - len(support)])
