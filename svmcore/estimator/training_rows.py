"""A fitted model together with its training rows again, for pictures and tables."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from svmcore.errors import DataError
from svmcore.estimator.numbered import KernelFunction
from svmcore.estimator.svc import SVC
from svmcore.estimator.training import install
from svmcore.kernels import Floats, Ints
from svmcore.solver.gram import TILE_SIDE, chunks

# A row's f(x), computed again, is within this many of the solver's tolerances of what it was.
SAME_ROW = 100


@dataclass(frozen=True)
class FromFunction:
    """A callable of scikit-learn's kind as a `Kernel`."""

    function: KernelFunction

    def __call__(self, X: Floats, Z: Floats) -> Floats:
        return self.function(X, Z)

    def diagonal(self, X: Floats) -> Floats:
        runs = chunks(len(X), TILE_SIDE)
        return np.concatenate([np.diagonal(self(X[run], X[run])) for run in runs])


def check_training_rows(model: SVC, X: Any, labels: Ints) -> None:
    """Raise DataError unless these rows and classes give what the model's own gave."""
    same = np.array_equal(labels, model._labels)
    if same:
        f = model.pair_decisions(X)
        for pair, column in zip(model.pairs_, f.T, strict=True):
            solution = pair.model.solution_
            same &= np.allclose(
                column[pair.rows], solution.decision, atol=SAME_ROW * solution.tolerance
            )
    if not same:
        raise DataError(
            "X and y must be the rows that the model was fitted on, in the same order: α and the "
            "margin belong to those rows. If a step of a Pipeline changes them otherwise while it "
            "is fitted, as TargetEncoder does, fit the SVC alone on the changed rows."
        )


def on_dense_rows(model: SVC, X: Floats | None) -> SVC:
    """A copy whose classes are 0, 1, … and whose solutions hold X, if there is one."""
    copy = clone(model).set_params(probability=False)
    copy.classes_, copy.class_weight_ = np.arange(len(model.classes_)), model.class_weight_
    copy.kernel_, copy.solver_, copy._labels = model.kernel_, model.solver_, model._labels
    copy._rows = copy._numbered = copy.calibration_ = None
    copy._is_sparse, solutions = False, []
    for pair in model.pairs_:
        solution, rows = pair.model.solution_, pair.rows if len(model.pairs_) > 1 else None
        if X is not None and model._numbered:
            kernel = FromFunction(model.kernel) if callable(model.kernel) else model.kernel_
            solution = solution.restated(kernel, X if rows is None else X[rows])
        solutions.append(solution if X is None else solution.within(X, rows))
    return install(copy, solutions)
