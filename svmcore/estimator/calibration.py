"""From decision values to probabilities, by a sigmoid for each pair of classes (Platt's method)."""

from dataclasses import dataclass
from itertools import combinations
from math import isqrt

import numpy as np
from scipy.special import logit, softmax
from sklearn.linear_model import LogisticRegression

from svmcore.kernels import Floats, Ints

# Decision values that differ by less than this differ only by the solver's rounding.
ROUNDING = 1e-7


@dataclass(frozen=True)
class Calibration:
    """The log-odds of a pair's later class against its earlier one are slope × f(x) + intercept.

    There is an entry for each of the pairs (0, 1), (0, 2), … (1, 2), … No slope is negative.
    """

    slopes: tuple[float, ...]
    intercepts: tuple[float, ...]

    @property
    def classes(self) -> int:
        return (1 + isqrt(1 + 8 * len(self.slopes))) // 2

    def probabilities(self, f: Floats) -> Floats:
        """(rows, classes), from each pair's f(x) as (rows, pairs). Each row sums to 1.

        1/pᵢ = 1 + Σⱼ pⱼ/pᵢ, and the pair of i and j gives the odds pⱼ/pᵢ. Separate pairs need not
        agree exactly, so the result is scaled to sum to 1.
        """
        log_odds = f * self.slopes + self.intercepts
        log_inverse = np.zeros((len(f), self.classes))
        pairs = combinations(range(self.classes), 2)
        for (earlier, later), odds in zip(pairs, log_odds.T, strict=True):
            log_inverse[:, earlier] = np.logaddexp(log_inverse[:, earlier], odds)
            log_inverse[:, later] = np.logaddexp(log_inverse[:, later], -odds)
        return softmax(-log_inverse, axis=1)

    def decision_at(self, probability: float) -> float:
        """Of two classes, the f(x) past which +1 is more probable than this. It may be ±∞."""
        (slope,), (intercept,) = self.slopes, self.intercepts
        shortfall = float(logit(min(probability, 1.0))) - intercept
        if slope == 0:
            return -np.inf if shortfall < 0 else np.inf
        return shortfall / slope


def calibrate(f: Floats, y: Ints, classes: int, weights: Floats | None = None) -> Calibration:
    """Fit to rows that the models behind `f` never saw.

    `f` is (rows, pairs), with NaN where a row's model lacked one of the pair's classes, and `y`
    counts classes from 0. `weights` say how many rows each stands for. They must not include
    class weights: left out, the probabilities follow the classes' real shares whatever the fit's.
    """
    weights = np.ones(len(y)) if weights is None else weights
    sigmoids = []
    for pair, values in zip(combinations(range(classes), 2), f.T, strict=True):
        rows = np.isin(y, pair) & (weights > 0)
        sigmoids.append(_sigmoid(values[rows], y[rows] == pair[1], weights[rows]))
    slopes, intercepts = zip(*sigmoids, strict=True)
    return Calibration(slopes, intercepts)


def _sigmoid(f: Floats, later: np.ndarray, weights: Floats) -> tuple[float, float]:
    """One pair's slope and intercept."""
    if not len(f):
        return 0.0, 0.0
    # Platt's targets stop short of 0 and 1, so a few rows that separate do not claim certainty.
    positives, negatives = weights[later].sum(), weights[~later].sum()
    targets = np.where(later, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    flat = 0.0, float(logit(np.average(targets, weights=weights)))
    known = ~np.isnan(f)
    f, targets, weights = f[known], targets[known], weights[known]
    if len(np.unique(later[known])) < 2 or np.ptp(f) < ROUNDING:
        return flat
    # A fractional target is the row twice, once in each class, sharing its weight.
    centre, spread = f.mean(), f.std()
    fitted = LogisticRegression(C=np.inf, solver="newton-cg", tol=1e-10).fit(
        np.tile((f - centre) / spread, 2)[:, None],
        np.repeat([1, 0], len(f)),
        np.concatenate([weights * targets, weights * (1 - targets)]),
    )
    slope = float(fitted.coef_[0, 0] / spread)
    # A model that ranks held-out rows backwards knows nothing, and must not be read upside down.
    return (slope, float(fitted.intercept_[0] - slope * centre)) if slope > 0 else flat
