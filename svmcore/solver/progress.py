"""What the solver tells a callback while it works."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field, replace

import numpy as np

from svmcore.kernels import Floats
from svmcore.progress import Progress, Update, paced, unwatched
from svmcore.solver.iterate import Iterate
from svmcore.solver.problem import Problem
from svmcore.wording import number

# Up to this many rows, each step's figures are recomputed from its α.
TRACED_ROWS = 500


@dataclass(frozen=True, eq=False, kw_only=True)
class Round(Update):
    """The solver's state after one piece of work.

    `stage` is "warm", "osqp", "sketch", "admm" or "polish" after that step, and "working" during a
    long one. `objective` is the dual's, and `violation` the worst breach of the KKT conditions.
    Above 500 rows, they and `b` may rest on kernel values of about six digits.
    """

    stage: str = "working"
    violation: float = 2.0  # at α = 0, one class asks for b ≥ 1 and the other for b ≤ −1
    objective: float = 0.0
    b: float = 0.0
    _problem: Problem = field(repr=False)
    _beta: Floats = field(repr=False)

    @property
    def alpha(self) -> Floats:
        """One α a training row."""
        return self._problem.spread(np.abs(self._beta))


class Monitor:
    """Turns the solver's steps into `Round`s for one callback, or into nothing without one."""

    def __init__(self, problem: Problem, callback: Callable[[Round], None] | None) -> None:
        self._callback = callback
        # In a list, because a closure over `self` would keep the rows until Python next collects.
        last = self._last = [Round("starting", _problem=problem, _beta=np.zeros(len(problem.y)))]
        self.working: Progress = unwatched
        if callback:
            self.working = paced(lambda _: callback(replace(last[0], stage="working")))

    def report(self, stage: str, iterate: Iterate) -> None:
        if not self._callback:
            return
        problem = iterate.problem
        if len(problem.y) <= TRACED_ROWS:  # on a copy, so that watching changes no result
            iterate = copy(iterate)
            iterate.F, iterate.error = iterate.F.copy(), iterate.error.copy()
            iterate.sharpen(np.arange(len(problem.y)))
        limits = iterate.limits()
        b = limits.middle
        if problem.kernel.is_linear:  # the user's b is measured from the origin
            b -= float(iterate.beta @ problem.points @ problem.centre)
        self._last[0] = Round(
            f"KKT violation {number(limits.violation, 2)}",
            stage=stage,
            violation=limits.violation,
            objective=iterate.objective(),
            b=b,
            _problem=problem,
            _beta=iterate.beta.copy(),
        )
        self._callback(self._last[0])
