"""The ways a request can fail. Every message names the cause and what to do next."""

import numpy as np
from numpy.typing import NDArray


class MarginLabError(ValueError):
    """A failure whose message is written for the user."""


class DataError(MarginLabError):
    """A file or table cannot be used as it is."""


class FormatError(MarginLabError):
    """A link or saved experiment is damaged, too large, or from a newer version."""


class FitError(MarginLabError):
    """The solver has no certified answer.

    `pair` holds the two class labels concerned, negative first, once an estimator has named them.
    `reason` is the message without those labels.
    """

    pair: tuple[object, object] | None = None

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class NotSeparableError(FitError):
    """No hard margin exists.

    `weights` is the proof: one u ≥ 0 for each training row, summing to 1 within each class, with
    Σ uᵢyᵢφ(xᵢ) = 0 to rounding. That point lies in both classes' convex hulls.
    """

    def __init__(self, message: str, weights: NDArray[np.float64]) -> None:
        super().__init__(message)
        self.weights = weights

    def __reduce__(self) -> tuple[object, ...]:
        # Parallel searches send errors between processes.
        return type(self), (str(self), self.weights), self.__dict__


class PrecisionError(FitError):
    """float64 cannot settle this problem: the margin is too thin or the data too badly scaled."""
