"""What the user wants of a two-class model, and the threshold on f(x) that gives it."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from svmcore.errors import DataError
from svmcore.estimator.calibration import ROUNDING, Calibration
from svmcore.kernels import Floats, Ints

LARGEST_AMOUNT = 1e12  # of money or of rows; sums of these stay exact to well under one unit


@dataclass(frozen=True)
class Goal:
    """To act on a row is to predict the +1 class for it.

    A `capacity` or a `recall` sets the threshold, and a gain and a cost then only price it.
    Without either, a row is acted on when probability × gain > cost.
    """

    gain: float | None = None  # from acting on a row that is in the +1 class
    cost: float | None = None  # of acting on any row
    capacity: int | None = None  # the rows that can be acted on, …
    out_of: int | None = None  # … among every so many
    recall: float | None = None  # the share of the +1 class that must be found

    def __post_init__(self) -> None:
        if (self.gain is None) != (self.cost is None):
            raise DataError("Give both a gain and a cost. The cost may be 0.")
        if (self.capacity is None) != (self.out_of is None):
            raise DataError("A capacity is some rows out of so many. Give both numbers.")
        if self.capacity is not None and self.recall is not None:
            raise DataError("Give a capacity or a recall, not both: each sets the threshold.")
        if self.gain is None and self.capacity is None and self.recall is None:
            raise DataError("Give a gain and a cost, a capacity, or a recall.")
        if self.gain is not None and not 0 < self.gain <= LARGEST_AMOUNT:
            raise DataError(f"The gain must be above 0 and at most {LARGEST_AMOUNT:g}.")
        if self.cost is not None and not 0 <= self.cost <= LARGEST_AMOUNT:
            raise DataError(f"The cost must be between 0 and {LARGEST_AMOUNT:g}.")
        for rows in (self.capacity, self.out_of):
            if rows is not None and not (1 <= rows <= LARGEST_AMOUNT and rows == int(rows)):
                raise DataError("A capacity counts rows, so its numbers are whole and at least 1.")
        if self.recall is not None and not 0 < self.recall <= 1:
            raise DataError("The recall must be above 0 and at most 1. For 80%, give 0.8.")

    @property
    def kind(self) -> str:
        """What sets the threshold: "profit", "capacity" or "recall"."""
        if self.capacity is not None:
            return "capacity"
        return "profit" if self.recall is None else "recall"

    @property
    def priced(self) -> bool:
        return self.gain is not None

    def profit(self, acted: float, found: float) -> float:
        """Of acting on some rows, `found` of which are in the +1 class."""
        assert self.gain is not None
        assert self.cost is not None
        return self.gain * found - self.cost * acted

    def threshold(self, f: Floats, positive: NDArray[np.bool_], calibration: Calibration) -> float:
        """From held-out rows' f(x) and classes. −∞ acts on everyone, and +∞ on no one."""
        ranking = Ranking.of(f, positive)
        if self.capacity is not None and self.out_of is not None:
            affordable = ranking.acted <= self.capacity * len(f) // self.out_of
            return float(ranking.thresholds[affordable][-1])
        if self.recall is not None:
            # Rounded first, or 0.07 × 100 would ask for 8.
            enough = ranking.found >= math.ceil(round(self.recall * positive.sum(), 9))
            return float(ranking.thresholds[enough][0])
        assert self.gain is not None
        assert self.cost is not None
        return calibration.decision_at(self.cost / self.gain)


@dataclass(frozen=True, eq=False)
class Ranking:
    """Every way to act on the rows with the highest f(x), from no one to everyone."""

    thresholds: Floats  # halfway between neighbours, so rows that tie always go together
    acted: Ints
    found: Ints  # those of them that are in the +1 class

    @classmethod
    def of(cls, f: Floats, positive: NDArray[np.bool_]) -> "Ranking":
        order = np.argsort(-f, kind="stable")
        f, found = f[order], np.cumsum(positive[order])
        last = np.flatnonzero(f[:-1] - f[1:] > ROUNDING)
        return cls(
            np.concatenate([[np.inf], (f[last] + f[last + 1]) / 2, [-np.inf]]),
            np.concatenate([[0], last + 1, [len(f)]]),
            np.concatenate([[0], found[last], found[-1:]]),
        )
