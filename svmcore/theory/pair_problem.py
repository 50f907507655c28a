"""The dual problem of one pair of classes, which everything on the Theory page is about."""

from dataclasses import dataclass

import numpy as np
from sklearn.utils.class_weight import compute_class_weight

from svmcore.estimator import resolve_kernel
from svmcore.experiment.result import Outcome, PairResult, Result
from svmcore.kernels import Floats, Ints, Kernel
from svmcore.progress import Progress, unwatched
from svmcore.solver import Expansion, Solution


@dataclass(frozen=True, eq=False)
class PairProblem:
    """What the solver was given for two classes, whether or not it found an answer."""

    codes: tuple[int, int]  # −1, then +1, as indexes into the dataset's classes
    rows: Ints  # into the dataset
    numbers: Ints  # the same rows, as the user counts them
    X: Floats
    y: Floats
    kernel: Kernel
    weights: Floats  # under a soft margin, a row's bound is C times its weight
    pair: PairResult | None
    alpha: Floats | None  # the optimum or, where the dual is unbounded, the witness

    @classmethod
    def of(cls, outcome: Outcome, index: int) -> "PairProblem":
        """A result's pair at `index`, or the pair that a refusal names."""
        labels, settings = outcome.dataset.y, outcome.settings
        pair: PairResult | None
        alpha: Floats | None
        if isinstance(outcome, Result):
            pair = outcome.pair(index)
            codes, rows, solution = pair.codes, pair.rows, pair.solution
            X, kernel, alpha = solution.X, solution.kernel, solution.alpha
        else:
            codes, pair = outcome.codes, None
            rows = np.flatnonzero(np.isin(labels, codes))
            X = outcome.X if len(rows) == len(labels) else outcome.X[rows]
            kernel = resolve_kernel(settings.estimator(), outcome.X, np.ones(len(labels)))
            alpha = None if outcome.witness is None else outcome.witness[rows]
        balance = settings.estimator().class_weight
        weights = compute_class_weight(balance, classes=np.unique(labels), y=labels)[labels[rows]]
        y = np.where(labels[rows] == codes[1], 1.0, -1.0)
        return cls(codes, rows, outcome.row_numbers(rows), X, y, kernel, weights, pair, alpha)

    @property
    def solution(self) -> Solution:
        """For a problem that was solved."""
        assert self.pair is not None
        return self.pair.solution

    def expand(
        self, support: Ints, alpha: Floats, Z: Floats, progress: Progress = unwatched
    ) -> Floats:
        """Σ αᵢyᵢK(xᵢ, z) over `support`, for each row of Z. The α need not be optimal."""
        return Expansion.of(self.kernel, self.X[support], alpha * self.y[support])(Z, progress)


def b_limits(y: np.ndarray, g: np.ndarray, zero: np.ndarray, full: np.ndarray) -> tuple:
    """The least and the greatest b that the KKT conditions allow, for f = g + b.

    `zero` and `full` mark α = 0 and α = C. Short of an optimum, the least is the larger.
    """
    wanted = y - g
    from_below, from_above = ~np.where(y > 0, full, zero), ~np.where(y > 0, zero, full)
    return (
        wanted[from_below].max(initial=wanted.min()),
        wanted[from_above].min(initial=wanted.max()),
    )
