"""What the solver tells a callback while it works."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from svmcore.kernels import Floats


@dataclass(frozen=True, eq=False)
class Round:
    """The solver's state after one piece of work.

    `stage` is "osqp" or "polish" after a step on the dual, and another word for other work.
    `objective` is the dual's, and `violation` the worst breach of the KKT conditions.
    """

    stage: str
    violation: float
    objective: float
    b: float
    _alpha: Callable[[], Floats] = field(repr=False)

    @cached_property
    def alpha(self) -> Floats:
        """One α a training row. Read it during the callback: the solver moves on afterwards."""
        return self._alpha()


Progress = Callable[[Round], None]
