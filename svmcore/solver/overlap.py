"""Proof that no hard margin exists: a point in both classes' convex hulls."""

import math
from itertools import combinations_with_replacement

import numpy as np
from scipy.optimize import nnls

from svmcore.errors import NotSeparableError
from svmcore.kernels import RBF, Floats, Polynomial
from svmcore.solver.problem import Problem


def refuse_twins(problem: Problem) -> None:
    """Raise if identical rows with opposite labels are both held to a hard margin."""
    if not len(problem.twins):
        return
    hard = np.isinf(problem.hi - problem.lo)
    twins = problem.twins[hard[problem.twins] & hard[problem.twins + 1]]
    if len(twins):
        first = np.full(len(hard), len(problem.bounds))
        held = np.isinf(problem.bounds[problem.rows])
        np.minimum.at(first, problem.group[held], problem.rows[held])
        i, j = min(sorted(pair) for pair in zip(first[twins], first[twins + 1], strict=True))
        weights = np.zeros(len(problem.bounds))
        weights[[i, j]] = 1.0
        raise NotSeparableError(
            f"No hard margin exists: rows {i} and {j} (counting from 0) are identical but have "
            "opposite labels, so no kernel can separate them. Use a soft margin (a finite C), or "
            "correct one of them.",
            weights,
        )


def refuse_overlap(problem: Problem) -> None:
    kernel = problem.kernel
    if isinstance(kernel, RBF):
        return
    rows = np.isinf(problem.hi - problem.lo).nonzero()[0]
    X, y = problem.X[rows], problem.y[rows]
    if isinstance(kernel, Polynomial):
        if kernel.coef0:
            X = np.column_stack([X, np.ones(len(X))])
        if math.comb(X.shape[1] + kernel.degree - 1, kernel.degree) * len(X) > 1e7:
            return
        terms = combinations_with_replacement(range(X.shape[1]), kernel.degree)
        X = np.column_stack([X[:, list(term)].prod(axis=1) for term in terms])
    X = X - X.mean(axis=0)
    X = X / np.maximum(np.abs(X).max(axis=0), 1e-300)
    A = np.vstack([X.T * y, y > 0, y < 0])
    target: Floats = np.zeros(len(A))
    target[-2:] = 1
    try:
        u, residual = nnls(A, target)
    except RuntimeError:
        return
    if residual < 1e-13:
        u[u < 1e-14] = 0
        weights = np.zeros(len(problem.y))
        weights[rows] = u / np.where(y > 0, u[y > 0].sum(), u[y < 0].sum())
        raise NotSeparableError(
            "No hard margin exists: the two classes overlap under this kernel. Use a soft margin "
            "(a finite C), or a more flexible kernel such as RBF.",
            problem.spread(weights),
        )
