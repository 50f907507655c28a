"""The leave-one-out error: each row in turn is predicted by the SVM of all the others."""

import numpy as np

from svmcore.kernels import Ints
from svmcore.progress import Progress, begin_step, unwatched
from svmcore.solver import solve
from svmcore.theory.pair_problem import PairProblem

MAX_WORK = 300_000  # rows × support vectors: some seconds of solving


def is_countable(problem: PairProblem) -> bool:
    return len(problem.y) * len(problem.solution.support) <= MAX_WORK


def left_out_errors(problem: PairProblem, progress: Progress = unwatched) -> Ints:
    """The rows that end up on the wrong side, or on the boundary. Raises FitError.

    The kernel, the units and each row's bound stay as they are. Without a row whose α is 0 the
    same model is optimal, so only the support vectors need another solve. Nor do those that are
    wrong already: leaving a row out never lowers its own hinge loss.
    """
    X, y, support, errors = problem.X, problem.y, problem.solution.support, []
    for done, row in enumerate(support):
        step = begin_step(progress, f"without row {problem.numbers[row]}", done / len(support))
        alone = (y == y[row]).sum() == 1  # then its class is gone, and nothing predicts it
        if not alone and y[row] * problem.solution.decision[row] > 0:
            C = np.where(np.arange(len(y)) == row, 0.0, problem.C)
            start = np.minimum(problem.solution.alpha, C)
            rest = solve(X, y, problem.kernel, C, start=start, progress=step, solver="newton")
            if y[row] * rest.decision_function(X[[row]])[0] > rest.tolerance:
                continue
        errors.append(row)
    return np.array(errors, dtype=np.intp)
