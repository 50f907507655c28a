"""Proof that no hard margin exists: a point in both classes' convex hulls."""

import math

import numpy as np
from scipy.linalg import qr
from scipy.optimize import nnls

from svmcore.errors import NotSeparableError
from svmcore.kernels import Floats
from svmcore.progress import Progress, claim_memory
from svmcore.solver.gram import WORKING
from svmcore.solver.problem import Problem
from svmcore.solver.tolerances import EPSILON

# Explicit features are built only up to this many values, and this many a row.
MOST_VALUES, MOST_FEATURES = 10_000_000, 50_000

# Σ αᵢK(xᵢ, xᵢ) is about (the data's radius / the margin)². Past this, there may be no margin, and
# with at most this many features it costs little to look.
RUNAWAY, FEW_FEATURES = 1e8, 1000

# A witness must cancel in every feature to this share of the terms summed: rounding, and no more.
CANCELLED = 256 * EPSILON

MOST_SEARCHES = 100


class OverlapTest:
    """Each method raises `NotSeparableError` if it finds the proof."""

    def __init__(self, problem: Problem, X: Floats, progress: Progress) -> None:
        self._problem, self._X, self._progress = problem, X, progress
        self._possible = problem.rank <= MOST_FEATURES and problem.is_hard()
        self._cheap = self._possible and problem.rank <= min(len(problem.y), FEW_FEATURES)

    def refuse_twins(self) -> None:
        """Look for identical rows with opposite labels that are both held to a hard margin."""
        problem, twins = self._problem, self._problem.twins
        hard = np.isinf(problem.hi - problem.lo)
        twins = twins[hard[twins] & hard[twins + 1]]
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

    def suspect(self, beta: Floats) -> None:
        """Look once, if β seems to be running off to infinity and the search is cheap."""
        if self._cheap and np.abs(beta) @ self._problem.magnitude > RUNAWAY:
            self._cheap = False
            self.refuse(beta)

    def refuse(self, beta: Floats) -> None:
        """Look for a point in both hulls, first among the rows with the largest |β|."""
        if not self._possible:
            return
        problem, X, width = self._problem, self._X, int(self._problem.rank)
        rows = np.argsort(-np.abs(beta), kind="stable")
        rows = rows[np.isinf(problem.hi - problem.lo)[rows]][: max(MOST_VALUES, X.size) // width]
        y, originals = problem.y[rows], problem.first_hard_rows()[rows]
        if abs(y.sum()) == len(y):
            return
        claim_memory(8 * 3 * len(y) * width)
        features = problem.kernel.features(X[originals])
        if width > max(len(y), X.shape[1]):  # so few rows depend alike in fewer coordinates
            features = qr(features.T, mode="raw")[1].T
        count = min(2 * width, 2 * int(np.count_nonzero(beta))) + 16
        if (u := _common_point(features, y, count, self._progress)) is not None:
            weights = np.zeros(len(X))
            weights[originals] = u
            raise NotSeparableError(
                "No hard margin exists: the two classes overlap under this kernel. Use a soft "
                "margin (a finite C), or a more flexible kernel such as RBF.",
                weights,
            )


def _common_point(features: Floats, y: Floats, count: int, progress: Progress) -> Floats | None:
    """u ≥ 0, summing to 1 in each class, with Σ uᵢyᵢφᵢ = 0, or None if none is found.

    Non-negative least squares tries `count` rows at a time. What it leaves over is a direction
    that separates those, and the rows that this direction gets most wrong are tried next.
    """
    rows, least = np.arange(min(count, len(y))), math.inf
    target = np.append(np.zeros(features.shape[1]), [1.0, 1.0])
    reach = np.abs(features[rows]).max(axis=0)
    reach[reach == 0] = 1.0
    for _ in range(MOST_SEARCHES):
        progress(WORKING)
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
