"""What turns a decision value into a probability and a class."""

from dataclasses import dataclass

import numpy as np

from svmcore.estimator.calibration import Calibration
from svmcore.experiment.goal import Goal
from svmcore.kernels import Floats, Ints


@dataclass(frozen=True)
class DecisionRule:
    """It is fixed when the model is fitted, so no later row has a say in another's answer."""

    threshold: float = 0.0  # on f(x). It may be ±∞, and only a goal moves it from 0
    calibration: Calibration | None = None
    goal: Goal | None = None

    def probability(self, f: Floats, winner: Ints) -> Floats:
        """That of the +1 class of two, or of the winner among more. `f` is (rows, pairs)."""
        if self.calibration is None:
            return np.full(len(f), np.nan)
        each = self.calibration.probabilities(f)
        return each[:, 1] if self.calibration.classes == 2 else each[np.arange(len(f)), winner]


AT_THE_BOUNDARY = DecisionRule()
