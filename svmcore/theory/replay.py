"""The solver's way through one pair's problem, round by round."""

from dataclasses import dataclass

import numpy as np

from svmcore.kernels import Floats, Ints
from svmcore.progress import Progress, unwatched
from svmcore.solver import Round, solve
from svmcore.theory.pair_problem import PairProblem

MAX_FRAMES = 200  # about as many stops as a slider can tell apart
MAX_KEPT = 1_000_000  # non-zero α over all frames: 16 MB with their positions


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


def replay(problem: PairProblem, progress: Progress = unwatched) -> Replay:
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
