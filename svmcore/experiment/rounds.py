"""One pair's dual problem, and the solver's way through it, round by round."""

from dataclasses import dataclass

import numpy as np
from sklearn.utils.class_weight import compute_class_weight

from svmcore.estimator import resolve_kernel
from svmcore.experiment.result import Outcome, PairResult, Result
from svmcore.kernels import Floats, Ints, Kernel
from svmcore.solver import Expansion, Progress, Round, Solution, Tick, solve

MAX_FRAMES = 200  # about as many stops as a slider can tell apart
MAX_KEPT = 1_000_000  # non-zero α over all frames: 16 MB with their positions


@dataclass(frozen=True, eq=False)
class PairProblem:
    """What the solver was given for two classes, whether or not it found an answer."""

    codes: tuple[int, int]  # −1, then +1, as indexes into the dataset's classes
    rows: Ints  # into the dataset
    numbers: Ints  # the same rows, as the user counts them
    X: Floats
    y: Floats
    kernel: Kernel
    weights: Floats  # under a soft margin, a row's bound is C times its weight
    pair: PairResult | None
    alpha: Floats | None  # the optimum or, where the dual is unbounded, the witness

    @classmethod
    def of(cls, outcome: Outcome, index: int) -> "PairProblem":
        """A result's pair at `index`, or the pair that a refusal names."""
        labels, settings = outcome.dataset.y, outcome.settings
        pair: PairResult | None
        alpha: Floats | None
        if isinstance(outcome, Result):
            pair = outcome.pair(index)
            codes, rows, solution = pair.codes, pair.rows, pair.solution
            X, kernel, alpha = solution.X, solution.kernel, solution.alpha
        else:
            codes, pair = outcome.codes, None
            rows = np.flatnonzero(np.isin(labels, codes))
            X = outcome.X if len(rows) == len(labels) else outcome.X[rows]
            kernel = resolve_kernel(settings.estimator(), outcome.X, np.ones(len(labels)))
            alpha = None if outcome.witness is None else outcome.witness[rows]
        balance = settings.estimator().class_weight
        weights = compute_class_weight(balance, classes=np.unique(labels), y=labels)[labels[rows]]
        y = np.where(labels[rows] == codes[1], 1.0, -1.0)
        return cls(codes, rows, outcome.row_numbers(rows), X, y, kernel, weights, pair, alpha)

    @property
    def solution(self) -> Solution:
        """For a problem that was solved."""
        assert self.pair is not None
        return self.pair.solution

    def expand(self, support: Ints, alpha: Floats, Z: Floats, tick: Tick = lambda: None) -> Floats:
        """Σ αᵢyᵢK(xᵢ, z) over `support`, for each row of Z. The α need not be optimal."""
        return Expansion.of(self.kernel, self.X[support], alpha * self.y[support])(Z, tick)


def b_limits(y: np.ndarray, g: np.ndarray, zero: np.ndarray, full: np.ndarray) -> tuple:
    """The least and the greatest b that the KKT conditions allow, for f = g + b.

    `zero` and `full` mark α = 0 and α = C. Short of an optimum, the least is the larger.
    """
    wanted = y - g
    from_below, from_above = ~np.where(y > 0, full, zero), ~np.where(y > 0, zero, full)
    return (
        wanted[from_below].max(initial=wanted.min()),
        wanted[from_above].min(initial=wanted.max()),
    )


@dataclass(frozen=True, eq=False)
class Frame:
    """The solver's state after `number` rounds."""

    number: int
    stage: str  # a Round's, or "start" or "end"
    objective: float
    violation: float
    b: float
    support: Ints
    alpha: Floats  # one for each of `support`


@dataclass(frozen=True, eq=False)
class Replay:
    """Frames from α = 0 to the optimum. Of a long solve, evenly spaced rounds are kept."""

    frames: tuple[Frame, ...]
    rounds: int

    @property
    def nbytes(self) -> int:
        return sum(500 + 2 * frame.alpha.nbytes for frame in self.frames)


def replay(problem: PairProblem, progress: Progress = lambda round: None) -> Replay:
    """Solve a solved problem again from the start, and keep what the solver reports."""
    X, y, C = problem.X, problem.y, problem.solution.C

    def frame(
        number: int, stage: str, objective: float, violation: float, b: float, alpha: Floats
    ) -> Frame:
        support = np.flatnonzero(alpha)
        return Frame(number, stage, objective, violation, b, support, alpha[support])

    # At α = 0, the +1 rows ask for b ≥ 1 and the −1 rows for b ≤ −1: they disagree by 2.
    frames, rounds, stride = [frame(0, "start", 0.0, 2.0, 0.0, np.zeros(len(y)))], 0, 1

    def record(round: Round) -> None:
        nonlocal frames, rounds, stride
        progress(round)
        if round.stage == "working":  # the middle of a long step, with nothing new to show
            return
        rounds += 1
        if rounds % stride:
            return
        frames.append(
            frame(rounds, round.stage, round.objective, round.violation, round.b, round.alpha)
        )
        if len(frames) > MAX_FRAMES or sum(len(old.alpha) for old in frames) > MAX_KEPT:
            stride *= 2
            frames = [old for old in frames if old.number % stride == 0]

    end = solve(X, y, problem.kernel, C, progress=record)
    proof = end.certificate
    frames.append(frame(rounds + 1, "end", proof.dual, proof.violation, end.b, end.alpha))
    return Replay(tuple(frames), rounds)
