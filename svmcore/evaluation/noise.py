"""Whether a difference between two ways of answering the same held-out rows is more than luck."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from svmcore.experiment.votes import DECIMALS
from svmcore.kernels import Floats, Ints

# Two standard errors would do for independent rows. Folds share training rows, which by Nadeau and
# Bengio's correction makes the error of five folds 1.5 times as large.
STANDARD_ERRORS = 3


@dataclass(frozen=True)
class Difference:
    amount: float
    noise: float  # luck alone seldom gives a difference as large

    @classmethod
    def of(cls, terms: Floats, groups: Ints) -> "Difference":
        """`terms` has each row's part of the difference.

        If neither side were better, each group's part would be as likely to have the other sign.
        For right and wrong answers on single rows, this is McNemar's test.
        """
        parts = np.bincount(groups, terms)
        return cls(float(parts.sum()), STANDARD_ERRORS * float(np.linalg.norm(parts)))

    @property
    def is_gain(self) -> bool:
        return self.amount > self.noise

    @property
    def is_loss(self) -> bool:
        return self.amount < -self.noise


def over_chance(choice: Floats, positive: NDArray[np.bool_], groups: Ints) -> Difference:
    """How many more of the +1 class the rows marked 1 hold than as many at random would."""
    return Difference.of((choice - choice.mean()) * (positive - positive.mean()), groups)


def ranks_better_than_chance(f: Floats, positive: NDArray[np.bool_], groups: Ints) -> bool:
    return over_chance(rankdata(f.round(DECIMALS)), positive, groups).is_gain
