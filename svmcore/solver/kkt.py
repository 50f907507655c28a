"""The KKT conditions. They are stated here and nowhere else.

Write f = g + b. Row i lies exactly on its margin if b = Fᵢ = yᵢ − g(xᵢ), so Fᵢ is the b that it
asks for. It is also the dual's slope along βᵢ = αᵢyᵢ. A feasible β is optimal when one b has

    b ≥ Fᵢ for every row whose β can rise,      b ≤ Fᵢ for every row whose β can fall.

A free row (0 < α < C) can do both, so it lies on the margin.
"""

from typing import NamedTuple

import numpy as np

from svmcore.kernels import Flags, Floats


class Limits(NamedTuple):
    """The values of b that the rows allow. Short of the optimum, the least is the larger."""

    least: float
    greatest: float

    @property
    def violation(self) -> float:
        """The furthest that two rows disagree about b, in units of f."""
        return max(self.least - self.greatest, 0.0)

    @property
    def middle(self) -> float:
        return (self.least + self.greatest) / 2


class Conditions(NamedTuple):
    """Which way each row's β can move."""

    can_rise: Flags
    can_fall: Flags

    @classmethod
    def of(cls, beta: Floats, lo: Floats, hi: Floats) -> "Conditions":
        return cls(beta < hi, beta > lo)

    @classmethod
    def of_alpha(cls, y: Floats, at_zero: Flags, at_C: Flags) -> "Conditions":
        """The same from where each α lies. For y = −1, β rises as α falls."""
        return cls(~np.where(y > 0, at_C, at_zero), ~np.where(y > 0, at_zero, at_C))

    @property
    def free(self) -> Flags:
        return self.can_rise & self.can_fall

    def demands(self, F: Floats) -> tuple[Floats, Floats]:
        """The least and the greatest b that each row allows, infinite where it sets no limit."""
        return np.where(self.can_rise, F, -np.inf), np.where(self.can_fall, F, np.inf)

    def limits(self, F: Floats, error: Floats | None = None) -> Limits:
        """What all the rows allow, at worst if each F may be out by `error`."""
        least, greatest = self.demands(F)
        if error is not None:
            least, greatest = least + error, greatest - error
        return Limits(float(least.max()), float(greatest.min()))

    def could_decide(self, F: Floats, error: Floats, limits: Limits) -> Flags:
        """The rows that reach one of these limits, if each F may be out by `error`."""
        least, greatest = self.demands(F)
        return (least + error >= limits.least) | (greatest - error <= limits.greatest)

    def breaches(self, F: Floats, b: float) -> Floats:
        """How far b is from what each row allows. Below 0, the row has that much to spare."""
        least, greatest = self.demands(F)
        return np.maximum(least - b, b - greatest)
