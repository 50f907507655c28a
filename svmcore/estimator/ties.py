"""Which of two classes a decision value picks."""

import numpy as np

from svmcore.kernels import Flags, Floats

# The last digits of f vary with the rows that it is computed beside. They must not break a tie.
TIE = 1e-12


def settle_ties(f: Floats) -> Floats:
    """f, with exactly 0 where only rounding tells it from 0."""
    return np.where(np.abs(f) < TIE, 0.0, f)


def later_wins(f: Floats, threshold: float = 0.0) -> Flags:
    """Where a pair's later class, its +1, is picked. A tie goes to it, as in LIBSVM."""
    return settle_ties(f) >= threshold
