"""A small solution again, in rational arithmetic. Each function returns None unless it checks out.

The solver says which α are at 0, at C or in between. That leaves linear equations, which are solved
without rounding, and then every optimality condition is tested with no tolerance at all.
"""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np

from svmcore.kernels import Floats, Kernel, Linear, Polynomial
from svmcore.solver.kkt import Conditions

MAX_DENOMINATOR = 10_000  # four decimal places, or a class weight
LAST_BITS = 1e-15  # relative; what computing γ or a class's C may have cost
NEAR = 1e-9  # relative to the largest α; the solver's own accuracy
SAME = 1e-6  # relative to the largest α; a larger difference would show in the digits printed

Fractions = np.ndarray  # of dtype object


def rational(values: Floats) -> Fractions | None:
    """The simple fractions that these floats stand for, if they all have one."""
    found = []
    for value in values.ravel().tolist():
        fraction = Fraction(value).limit_denominator(MAX_DENOMINATOR)
        if not math.isclose(fraction, value, rel_tol=LAST_BITS):
            return None
        found.append(fraction)
    return np.array(found, dtype=object).reshape(values.shape)


def rational_kernel(kernel: Kernel) -> Kernel | None:
    if isinstance(kernel, Polynomial):
        exact = rational(np.array([kernel.gamma, kernel.coef0]))
        return None if exact is None else replace(kernel, gamma=exact[0], coef0=exact[1])
    return kernel if isinstance(kernel, Linear) else None


def exact_optimum(
    K: Fractions, y: np.ndarray, C: Fractions, alpha: Floats, full: np.ndarray
) -> tuple[Fractions, tuple[Fraction, Fraction]] | None:
    """α, and the least and greatest optimal b. `full` marks the solver's α = C."""
    free = (alpha > 0) & ~full
    exact = np.full(len(y), Fraction(0))
    exact[full] = C[full]
    # Unknowns: b, then the free α. Equations: f = y on the free rows, and Σαy = 0.
    A = np.vstack([K[free] * y, y])
    ones = np.append(np.ones(free.sum(), dtype=int), 0)
    solved = _solve(
        np.column_stack([ones, A[:, free]]),
        np.append(y[free], 0) - A @ exact,
        np.append(0.0, alpha[free]),
    )
    if solved is None:
        return None
    exact[free] = solved[1:]
    least, greatest = Conditions.of_alpha(y, exact == 0, exact == C).demands(y - K @ (exact * y))
    low, high = least.max(), greatest.min()
    optimal = (exact >= 0).all() and (exact <= C).all() and low <= high
    return (exact, (low, high)) if optimal and _same(exact, alpha) else None


def exact_witness(K: Fractions, y: np.ndarray, u: Floats) -> Fractions | None:
    """Weights that sum to 1 in each class, with Σ uᵢyᵢφ(xᵢ) = 0."""
    used = u > 0
    A = np.vstack([K * y, (1 + y) // 2, (1 - y) // 2])[:, used]
    solved = _solve(A, np.append(np.zeros(len(y), dtype=int), [1, 1]), u[used])
    if solved is None:
        return None
    exact = np.full(len(y), Fraction(0))
    exact[used] = solved
    return exact if (exact >= 0).all() and _same(exact, u) else None


def _same(exact: Fractions, values: Floats) -> bool:
    return bool(np.abs(exact.astype(float) - values).max() <= SAME * values.max())


def _solve(A: np.ndarray, target: np.ndarray, guess: Floats) -> Fractions | None:
    """Gauss–Jordan elimination. Unknowns that the equations leave open keep their guess."""
    M = np.array([[Fraction(entry) for entry in row] for row in np.column_stack([A, target])])
    pivots: list[int] = []
    for column in range(len(guess)):
        top = len(pivots)
        if len(below := np.flatnonzero(M[top:, column])):
            M[[top, top + below[0]]] = M[[top + below[0], top]]
            row = M[top] / M[top, column]
            M -= np.outer(M[:, column], row)
            M[top] = row
            pivots.append(column)
    if M[len(pivots) :, -1].any():
        return None
    x = np.array([_simplest(value, NEAR * guess.max()) for value in guess.tolist()])
    x[pivots] = Fraction(0)
    x[pivots] = (M[:, -1] - M[:, :-1] @ x)[: len(pivots)]
    return x


def _simplest(value: float, error: float) -> Fraction:
    simple = Fraction(value).limit_denominator(MAX_DENOMINATOR)
    return simple if abs(simple - value) <= error else Fraction(value)
