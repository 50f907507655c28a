"""What the solver tells a callback while it works."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from svmcore.kernels import Floats, Ints
from svmcore.progress import Update
from svmcore.solver import gram
from svmcore.solver.block import Block, extremes
from svmcore.solver.iterate import Iterate
from svmcore.solver.problem import Problem
from svmcore.solver.threads import Tick
from svmcore.wording import number

# Seconds between calls during one long piece of work.
INTERVAL = 0.1

# Up to this many rows, each step's figures are recomputed from its α.
TRACED_ROWS = 500


@dataclass(frozen=True, eq=False, kw_only=True)
class Round(Update):
    """The solver's state after one piece of work.

    `stage` is "sketch", "warm", "osqp", "admm" or "polish" after that step, and "working" during a
    long one. `objective` is the dual's, and `violation` the worst breach of the KKT conditions.
    Above 500 rows they are running estimates, and `violation` and `b` lag by up to one round.
    """

    stage: str
    violation: float
    objective: float
    b: float
    _alpha: Callable[[], Floats] = field(repr=False)

    @cached_property
    def alpha(self) -> Floats:
        """One α a training row."""
        return self._alpha()


def paced(call: Tick) -> Tick:
    """A tick that makes the call only once in each interval."""
    due = time.monotonic() + INTERVAL

    def tick() -> None:
        nonlocal due
        if time.monotonic() >= due:
            call()
            due = time.monotonic() + INTERVAL

    return tick


class Monitor:
    """Turns the solver's steps into calls of one `Progress`, or into nothing without one."""

    def __init__(self, problem: Problem, progress: Callable[[Round], None] | None) -> None:
        self._problem, self._progress = problem, progress
        self._last = Round(
            "starting",
            stage="working",
            violation=2.0,
            objective=0.0,
            b=0.0,
            _alpha=lambda: np.zeros(len(problem.bounds)),
        )
        self.tick = (
            paced(lambda: progress(replace(self._last, stage="working"))) if progress else gram.idle
        )

    def step(
        self, stage: str, iterate: Iterate, rows: Ints | None = None, block: Block | None = None
    ) -> None:
        """Report the iterate, with the block's β in place on `rows` if one is given."""
        if not self._progress:
            return
        problem, beta, F = self._problem, iterate.beta.copy(), iterate.F
        objective, (top, bottom) = iterate.objective(), iterate.extremes()
        if block is not None:
            beta[rows] = block.beta
            objective += block.gain
        if len(beta) <= TRACED_ROWS:
            support, points = beta.nonzero()[0], problem.points
            F = problem.y - gram.product(problem.kernel, points, points[support], beta[support])
            objective = float(beta @ (problem.y + F)) / 2
            top, bottom = extremes(F, beta, problem.lo, problem.hi)
        b = (top + bottom) / 2 - problem.shift(beta)
        violation = max(top - bottom, 0.0)
        self._last = Round(
            f"KKT violation {number(violation, 2)}",
            stage=stage,
            violation=violation,
            objective=objective,
            b=b,
            _alpha=lambda: problem.spread(np.abs(beta)),
        )
        self._progress(self._last)
