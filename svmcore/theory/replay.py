"""The way to one pair's optimum: OSQP's own iterations, or for many rows the solver's rounds."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmcore.kernels import Floats, Ints
from svmcore.progress import Progress, Update, unwatched
from svmcore.solver import Round, qp, solve
from svmcore.theory.pair_problem import PairProblem

MAX_FRAMES = 200  # about as many stops as a slider can tell apart
MAX_KEPT = 1_000_000  # non-zero α over all frames: 16 MB with their positions
MAX_ITERATED = 200  # rows; each has a bar, and an iteration on the whole dual stays under 1 ms
MAX_ITERATIONS = 3_000
STEP_SIZES = (1.0, 10.0, 0.1, 100.0, 0.01)  # OSQP's ρ; the wrong one takes 100 times as long
# Stop once the picture no longer moves, and look at the residuals after every iteration.
_STOPPING: dict[str, Any] = {"eps_abs": 1e-5, "eps_rel": 1e-5, "check_termination": 1}


@dataclass(frozen=True, eq=False)
class Frame:
    """The state after `number` steps."""

    number: int
    stage: str  # a Round's, or "start", "iteration" or "end"
    objective: float
    violation: float | None  # of the KKT conditions; None for an α that need not be feasible
    b: float
    support: Ints
    alpha: Floats  # one for each of `support`
    residuals: tuple[float, float] | None = None  # OSQP's primal and dual


@dataclass(frozen=True, eq=False)
class Replay:
    """Frames from α = 0 to the optimum. Of a long solve, only some steps are kept."""

    frames: tuple[Frame, ...]
    steps: int
    rho: float | None = None  # OSQP's step size, if the steps are its iterations
    converged: bool = True

    @property
    def step(self) -> str:
        """Not "Round": a sketch and a finish are steps, which a route's rounds leave out."""
        return "Step" if self.rho is None else "Iteration"


# At α = 0, the +1 rows ask for b ≥ 1 and the −1 rows for b ≤ −1: they disagree by 2.
_START = Frame(0, "start", 0.0, 2.0, 0.0, np.arange(0), np.zeros(0))


def replay(problem: PairProblem, progress: Progress = unwatched) -> Replay:
    """Solve a solved problem again from α = 0, and keep the steps."""
    small = len(problem.y) <= MAX_ITERATED
    record = (small and _iterations(problem, progress)) or _rounds(problem, progress)
    end, proof = problem.solution, problem.solution.certificate
    last = _frame(record.steps + 1, "end", proof.dual, proof.violation, end.b, end.alpha)
    return replace(record, frames=(_START, *record.frames, last))


def _frame(
    number: int, stage: str, objective: float, violation: float | None, b: float, alpha: Floats
) -> Frame:
    support = np.flatnonzero(alpha)
    return Frame(number, stage, objective, violation, b, support, alpha[support])


def _iterations(problem: PairProblem, progress: Progress) -> Replay | None:
    """OSQP on the whole dual. None if it offers no point."""
    # Its tolerances are partly absolute, so it gets α in a unit that makes the largest 1.
    K, unit = problem.kernel(problem.X, problem.X), float(problem.solution.alpha.max())
    program = qp.Program.of_dual(unit * K, problem.y, problem.C / unit)
    rho = _quickest_step_size(program, progress)
    answers = list(qp.iterations(program, MAX_ITERATIONS, rho=rho, **_STOPPING))
    if not answers:
        return None
    # The first iterations change the most, so later ones are kept ever further apart.
    kept = np.geomspace(1, len(answers), MAX_FRAMES).round().astype(int) - 1
    frames = []
    for answer in answers if len(answers) <= MAX_FRAMES else [answers[i] for i in np.unique(kept)]:
        alpha, b = unit * answer.x, float(answer.multipliers[-1])
        objective = float(alpha.sum() - (alpha * problem.y) @ K @ (alpha * problem.y) / 2)
        frame = _frame(answer.iterations, "iteration", objective, None, b, alpha)
        residuals = unit * answer.primal_residual, answer.dual_residual
        frames.append(replace(frame, residuals=residuals))
    return Replay(tuple(frames), len(answers), rho, answers[-1].converged)


def _quickest_step_size(program: qp.Program, progress: Progress) -> float:
    best, fewest = STEP_SIZES[0], MAX_ITERATIONS
    for rho in STEP_SIZES:
        progress(Update("choosing OSQP's step size"))
        answer = qp.run(program, rho=rho, adaptive_rho=False, max_iter=fewest, **_STOPPING)
        if answer and answer.converged and answer.iterations < fewest:
            best, fewest = rho, answer.iterations
    return best


def _rounds(problem: PairProblem, progress: Progress) -> Replay:
    frames, rounds, stride = list[Frame](), 0, 1

    def record(round: Round) -> None:
        nonlocal frames, rounds, stride
        progress(round)
        if round.stage == "working":  # the middle of a long step, with nothing new to show
            return
        rounds += 1
        if rounds % stride:
            return
        frames.append(
            _frame(rounds, round.stage, round.objective, round.violation, round.b, round.alpha)
        )
        if len(frames) > MAX_FRAMES or sum(len(old.alpha) for old in frames) > MAX_KEPT:
            stride *= 2
            frames = [old for old in frames if old.number % stride == 0]

    route = problem.solution.route.name
    solve(problem.X, problem.y, problem.kernel, problem.C, progress=record, solver=route)
    return Replay(tuple(frames), rounds)
