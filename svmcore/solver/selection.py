"""Which rows go into the next working set."""

from dataclasses import dataclass

import numpy as np

from svmcore.kernels import Floats, Ints


@dataclass(frozen=True, eq=False)
class Survey:
    """How far a β is from the KKT conditions, row by row."""

    violation: float
    b: float
    free: Ints
    up: Floats  # F − b on rows at their lower bound, else −∞. Above 0, the row should rise
    down: Floats  # b − F on rows at their upper bound, else −∞
    violators: int  # rows at a bound that should leave it

    def working_set(self, count: int) -> tuple[Ints, bool]:
        """The free rows and about `count` others, and whether that covers every violator.

        Leaving free rows out makes the rounds zigzag.
        """
        covers = self.violators <= count and len(self.free) > 0
        if covers:
            # The rows that are nearest to violating come too: the step will push some over.
            count = 3 * self.violators // 2 + len(self.free) // 10 + 16
            chosen = [_largest(np.maximum(self.up, self.down), count)]
        else:
            chosen = [_largest(self.up, count // 2), _largest(self.down, count // 2)]
        return np.sort(np.concatenate([self.free, *chosen])), covers


def survey(F: Floats, beta: Floats, lo: Floats, hi: Floats) -> Survey:
    can_rise, can_fall = beta < hi, beta > lo
    up, down = np.where(can_rise, F, -np.inf), np.where(can_fall, F, np.inf)
    top, bottom = up.max(), down.min()
    free = (can_rise & can_fall).nonzero()[0]
    b = F[free].sum() / len(free) if len(free) else (top + bottom) / 2
    up, down = up - b, b - down
    up[free] = down[free] = -np.inf
    violators = int(np.count_nonzero(up > 0) + np.count_nonzero(down > 0))
    return Survey(float(top - bottom), float(b), free, up, down, violators)


def worst(F: Floats, beta: Floats, lo: Floats, hi: Floats, count: int) -> Ints:
    """At most `count` rows, free or not: those that most want to rise, and to fall."""
    chosen = np.zeros(len(F), dtype=bool)
    chosen[_largest(np.where(beta < hi, F, -np.inf), count // 2)] = True
    chosen[_largest(np.where(beta > lo, -F, -np.inf), count // 2)] = True
    return chosen.nonzero()[0]


def _largest(scores: Floats, count: int) -> Ints:
    rows = (scores > -np.inf).nonzero()[0]
    return rows if len(rows) <= count else rows[(-scores[rows]).argpartition(count)[:count]]
