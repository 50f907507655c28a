"""Which rows go into the next working set."""

import numpy as np

from svmcore.kernels import Floats, Ints
from svmcore.solver.iterate import Iterate
from svmcore.solver.kkt import Limits

# Up to this many rows, the working set is all of them.
SMALL_ROWS = 64


class Survey:
    """How far an iterate is from the KKT conditions, row by row."""

    def __init__(self, iterate: Iterate) -> None:
        conditions, F = iterate.conditions(), iterate.F
        least, greatest = conditions.demands(F)
        limits = Limits(float(least.max()), float(greatest.min()))
        self.violation = limits.violation
        self.free: Ints = conditions.free.nonzero()[0]
        self.b = float(F[self.free].sum() / len(self.free)) if len(self.free) else limits.middle
        # How much each row at a bound wants to rise, or to fall. Above 0, it is a violator.
        self._up, self._down = least - self.b, self.b - greatest
        self._up[self.free] = self._down[self.free] = -np.inf
        self.violators = int(np.count_nonzero(self._up > 0) + np.count_nonzero(self._down > 0))

    def working_set(self, count: int) -> tuple[Ints, bool]:
        """The free rows and about `count` others, and whether that covers every violator.

        Leaving free rows out makes the rounds zigzag.
        """
        if len(self._up) <= max(SMALL_ROWS, 1.2 * count):
            return np.arange(len(self._up)), True
        covers = self.violators <= count and len(self.free) > 0
        if covers:
            # The rows that are nearest to violating come too: the step will push some over.
            count = 3 * self.violators // 2 + len(self.free) // 10 + 16
            chosen = [largest(np.maximum(self._up, self._down), count)]
        else:
            chosen = [largest(self._up, count // 2), largest(self._down, count // 2)]
        return np.sort(np.concatenate([self.free, *chosen])), covers


def largest(scores: Floats, count: int) -> Ints:
    """The rows with the highest finite scores."""
    rows = (scores > -np.inf).nonzero()[0]
    return rows if len(rows) <= count else rows[(-scores[rows]).argpartition(count)[:count]]
