"""The one place where a decision value becomes a class."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from svmcore.kernels import Floats


@dataclass(frozen=True)
class DecisionRule:
    threshold: float = 0.0

    def picks_later(self, f: Floats) -> NDArray[np.bool_]:
        """Where a pair's later class, its +1, wins. A tie goes to it, as in LIBSVM."""
        return f >= self.threshold


AT_THE_BOUNDARY = DecisionRule()
