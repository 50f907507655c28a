"""The dual problem of one pair of classes, which everything on the Theory page is about."""

from dataclasses import dataclass

import numpy as np
from sklearn.utils.class_weight import compute_class_weight

from svmcore.estimator import resolve_kernel
from svmcore.experiment.result import Outcome, PairResult, Result
from svmcore.kernels import Floats, Ints, Kernel, Linear, with_shortcuts
from svmcore.progress import Progress, unwatched
from svmcore.solver import Expansion, Solution
from svmcore.solver.tolerances import ON_MARGIN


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
    C: Floats  # each row's bound on α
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
        y = np.where(labels[rows] == codes[1], 1.0, -1.0)
        model = settings.estimator()
        weights = compute_class_weight(model.class_weight, classes=np.unique(labels), y=labels)
        C = pair.solution.C if pair else weights[labels[rows]] * model.C
        weights = np.where(C > 0, 1.0, 0.0) if settings.hard else C / settings.C
        return cls(codes, rows, outcome.row_numbers(rows), X, y, kernel, weights, C, pair, alpha)

    @property
    def hard(self) -> bool:
        return bool(np.isinf(self.C).all())

    @property
    def linear(self) -> bool:
        return isinstance(self.kernel, Linear)

    @property
    def tolerance(self) -> float:
        """How near y·f must be to 1 for a row to count as on the margin."""
        return self.solution.tolerance if self.pair else ON_MARGIN

    @property
    def solution(self) -> Solution:
        """For a problem that was solved."""
        assert self.pair is not None
        return self.pair.solution

    def expand(
        self, support: Ints, alpha: Floats, Z: Floats, progress: Progress = unwatched
    ) -> Floats:
        """Σ αᵢyᵢK(xᵢ, z) over `support`, for each row of Z. The α need not be optimal."""
        X, offers = self.X[support], with_shortcuts(self.kernel)
        # A shift saves digits, but would change a linear kernel's sum unless Σαy = 0.
        shifts = len(X) and offers.ignores_shifts and not offers.is_linear
        centre = np.median(X, axis=0) if shifts else np.zeros(X.shape[1])
        return Expansion(self.kernel, centre, X - centre, alpha * self.y[support], 0.0)(Z, progress)
