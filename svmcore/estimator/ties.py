"""Which of two classes a decision value picks."""

from collections.abc import Sequence

import numpy as np

from svmcore.kernels import Flags, Floats
from svmcore.solver import Expansion
from svmcore.solver.tolerances import TARGET


def settle_ties(f: Floats, functions: Sequence[Expansion]) -> Floats:
    """Values as (rows, functions), with exactly 0 where only rounding tells them from 0.

    The last digits of f vary with the rows that it is computed beside, and must not break a tie.
    """
    return np.where(np.abs(f) < [TARGET * _size(function) for function in functions], 0.0, f)


def later_wins(f: Floats, threshold: float = 0.0) -> Flags:
    """Where a pair's later class, its +1, is picked. A tie goes to it, as in LIBSVM."""
    return f >= threshold


def _size(f: Expansion) -> float:
    """Usually 1, the margin. With a tiny C or tiny features, all of f is tiny and yet no tie."""
    if not len(f.beta):
        return 1.0
    return min(float(np.abs(f.beta) @ f.kernel.diagonal(f.points)) + abs(f.offset), 1.0)
