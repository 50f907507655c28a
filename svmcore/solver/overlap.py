"""Proof that no hard margin exists: a point in both classes' convex hulls."""

import math
from itertools import combinations_with_replacement

import numpy as np
from scipy.linalg import qr
from scipy.optimize import nnls

from svmcore.errors import NotSeparableError
from svmcore.kernels import RBF, Floats, Kernel, Polynomial
from svmcore.solver.problem import Problem
from svmcore.solver.threads import Tick
from svmcore.solver.tolerances import EPSILON

# Explicit features are built only up to this many values, and this many a row.
MOST_VALUES, MOST_FEATURES = 10_000_000, 50_000

# A witness must cancel in every feature to this share of the terms summed: rounding, and no more.
CANCELLED = 256 * EPSILON

MOST_SEARCHES = 100


def refuse_twins(problem: Problem) -> None:
    """Raise if identical rows with opposite labels are both held to a hard margin."""
    if not len(problem.twins):
        return
    hard = np.isinf(problem.hi - problem.lo)
    twins = problem.twins[hard[problem.twins] & hard[problem.twins + 1]]
    if len(twins):
        first = problem.first_hard_rows()
        i, j = min(sorted(pair) for pair in zip(first[twins], first[twins + 1], strict=True))
        weights = np.zeros(len(problem.bounds))
        weights[[i, j]] = 1.0
        raise NotSeparableError(
            "No hard margin exists: two identical rows have opposite labels, so no kernel can "
            "separate them. Use a soft margin (a finite C), or correct one of them.",
            weights,
        )


def is_cheap_to_test(problem: Problem, features: int) -> bool:
    """Whether a search for overlap costs little enough to be made on a mere suspicion."""
    return problem.is_hard() and _feature_count(problem.kernel, features) <= min(
        len(problem.y), 1000
    )


def refuse_overlap(problem: Problem, X: Floats, beta: Floats, tick: Tick) -> None:
    """Raise if the hulls meet. `beta` is on its way to infinity, and suggests where."""
    if isinstance(problem.kernel, RBF) or not problem.is_hard():
        return  # RBF separates all distinct points
    rows = np.argsort(-np.abs(beta), kind="stable")
    rows = rows[np.isinf(problem.hi - problem.lo)[rows]]
    width = _feature_count(problem.kernel, X.shape[1])
    rows = rows[: max(MOST_VALUES, X.size) // width]
    y = problem.y[rows]
    if abs(y.sum()) == len(y) or width > MOST_FEATURES:
        return
    originals = problem.first_hard_rows()[rows]
    features = _features(problem.kernel, X[originals])
    u = _common_point(features, y, min(2 * width, 2 * int(np.count_nonzero(beta))) + 16, tick)
    if u is not None:
        weights = np.zeros(len(X))
        weights[originals] = u
        raise NotSeparableError(
            "No hard margin exists: the two classes overlap under this kernel. Use a soft margin "
            "(a finite C), or a more flexible kernel such as RBF.",
            weights,
        )


def _feature_count(kernel: Kernel, d: int) -> int:
    if not isinstance(kernel, Polynomial):
        return d
    return math.comb(d + (kernel.coef0 > 0) + kernel.degree - 1, kernel.degree)


def _features(kernel: Kernel, X: Floats) -> Floats:
    """Well-scaled features with the same affine dependences as φ(x). X is used up."""
    if not isinstance(kernel, Polynomial) or kernel.coef0 > 0:
        X -= X[0].copy()  # without coef0, a polynomial's origin is special and must stay
    X /= _reach(X)
    if not isinstance(kernel, Polynomial):
        return X
    if kernel.coef0 > 0:
        X = np.column_stack([X, np.ones(len(X))])
    terms = np.array(list(combinations_with_replacement(range(X.shape[1]), kernel.degree)))
    features = np.ones((len(X), len(terms)))
    for factor in terms.T:
        features *= X[:, factor]
    features -= features[0].copy()
    if len(terms) > len(X):  # so few rows have the same dependences in fewer coordinates
        features = qr((features / _reach(features)).T, mode="raw")[1].T
    return features


def _reach(X: Floats) -> Floats:
    reach = np.maximum(X.max(axis=0), -X.min(axis=0))
    return np.where(reach > 0, reach, 1.0)


def _common_point(features: Floats, y: Floats, count: int, tick: Tick) -> Floats | None:
    """u ≥ 0, summing to 1 in each class, with Σ uᵢyᵢφᵢ = 0, or None if none is found.

    Non-negative least squares tries `count` rows at a time. What it leaves over is a direction
    that separates those, and the rows that this direction gets most wrong are tried next.
    """
    rows, least = np.arange(min(count, len(y))), math.inf
    target = np.append(np.zeros(features.shape[1]), [1.0, 1.0])
    reach = _reach(features[rows])
    for _ in range(MOST_SEARCHES):
        tick()
        system = np.vstack([(features[rows] / reach).T * y[rows], y[rows] > 0, y[rows] < 0])
        lengths = np.linalg.norm(system, axis=0)
        try:
            found, distance = nnls(system / lengths, target, maxiter=10 * len(rows) + 50)
        except RuntimeError:
            return None
        # One step of refinement makes the residual small beside the terms, however small they are.
        u, used = np.zeros(len(y)), found > CANCELLED
        part, weights = system[:, used], (found / lengths)[used]
        u[rows[used]] = np.maximum(weights + np.linalg.lstsq(part, target - part @ weights)[0], 0)
        if _normalise(u, y) and _cancels(features[u > 0], (u * y)[u > 0], reach):
            return u
        if distance >= least:
            return None
        least, left = distance, target - system @ (found / lengths)
        wrong = y * (features @ (left[:-2] / reach)) + np.where(y > 0, left[-2], left[-1])
        rows = np.union1d(rows[found > 0], np.argsort(-wrong)[:count])
    return None


def _normalise(u: Floats, y: Floats) -> bool:
    """Scale u in place to sum to 1 in each class. False if a class has no weight."""
    sums = np.where(y > 0, u[y > 0].sum(), u[y < 0].sum())
    u /= np.where(sums > 0, sums, 1.0)
    return bool(sums.all())


def _cancels(features: Floats, signed: Floats, reach: Floats) -> bool:
    terms = np.abs(signed) @ np.abs(features) / reach
    return bool(np.abs(signed @ features / reach).max() <= CANCELLED * terms.max())
