"""Evidence that a solution is optimal, recomputed from its α and the data alone."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from svmcore.kernels import Array, Flags, Floats, with_shortcuts
from svmcore.progress import Progress, claim_memory
from svmcore.solver.expansion import Expansion
from svmcore.solver.gram import CHUNK_VALUES, chunks
from svmcore.solver.kkt import Conditions
from svmcore.solver.linear import accurate_weights
from svmcore.solver.tolerances import EPSILON, PROMISED

if TYPE_CHECKING:
    from svmcore.solver.solution import Solution

# Extended precision is some twenty times slower, so it computes at most this many kernel values.
MOST_EXTENDED = 20_000_000


@dataclass(frozen=True)
class Certificate:
    """The primal ½‖w‖² + Σ Cᵢξᵢ and the dual Σα − ½‖w‖². The optimum lies between them.

    `violation` bounds how far any two rows disagree about b, in units of f. It holds for the f
    that is returned, and for the α that is returned in exact arithmetic.
    """

    primal: float
    dual: float
    gap: float
    violation: float


def certify(solution: "Solution", f: Floats, progress: Progress) -> Certificate:
    """`f` is the solution's own, on its rows."""
    y, C, alpha = solution.y, solution.C, solution.alpha
    slack, soft, norm_squared = 1 - y * f, np.isfinite(C), solution.norm**2

    def primal_clearing(rows: Flags) -> float:
        stretch = 1 / (1 - slack[rows].max(initial=0.0))
        left = np.maximum(1 - stretch * (1 - slack) - 4 * EPSILON, 0)
        return float(stretch**2 * norm_squared / 2 + C[soft] @ left[soft])

    # Rounding leaves rows on the margin a trace of slack, whose price may be huge or infinite.
    # Stretching (w, b) clears it, and any (w, b) gives a true upper bound.
    primal = min(primal_clearing(~soft), primal_clearing(~soft | (slack < solution.tolerance)))
    dual = float(alpha.sum() - norm_squared / 2)
    conditions = Conditions.of_alpha(y, alpha == 0, alpha == C)
    if solution.w is None:
        g, error = _through_kernel(solution, f, conditions, progress)
    else:
        g, error = _through_weights(solution)
    of_alpha = conditions.limits(y - g, error + EPSILON * (1 + np.abs(g)))
    violation = max(of_alpha.violation, conditions.limits(y - f).violation)
    return Certificate(primal, dual, max(primal - dual, 0.0), violation)


def _through_weights(solution: "Solution") -> tuple[Floats, Floats]:
    """Σ βⱼ xⱼ·x on each row, less a constant, and the most that rounding can have done to it."""
    X, support, centre = solution.X, solution.support, solution.f.centre
    beta = (solution.alpha * solution.y)[support]
    w = accurate_weights(X, support, beta, centre) + math.fsum(beta.tolist()) * centre
    reach = np.maximum(X.max(axis=0) - centre, centre - X.min(axis=0))
    tails = np.abs(beta).sum() * reach * len(beta) / 2**22  # what `accurate_weights` may leave
    doubt = EPSILON * ((len(w) / 2 + 2) * np.abs(w) + tails)
    g, error = np.empty((2, len(X)))
    for run in chunks(len(X), CHUNK_VALUES / len(w)):
        points = X[run] - centre
        g[run], error[run] = points @ w, np.abs(points) @ doubt
    return g, error


def _through_kernel(
    solution: "Solution", f: Floats, conditions: Conditions, progress: Progress
) -> tuple[Floats, Floats]:
    """The same for Σ βⱼK(xⱼ, x), allowing every term its own rounding in the same direction."""
    X, support, model = solution.X, solution.support, solution.f
    kernel = with_shortcuts(solution.kernel)
    beta, centre, g = (solution.alpha * solution.y)[support], model.centre, f - model.offset
    if len(model.beta) < len(beta):  # f was made flat, so it says nothing about α
        g = Expansion(kernel, centre, X[support] - centre, beta, 0.0)(X, progress)
    del model
    r = np.empty(len(X))
    for run in chunks(len(X), CHUNK_VALUES / X.shape[1]):
        points = X[run] - centre
        r[run] = kernel.rounding(kernel.prepare(points), kernel.diagonal(points), np.float64)
    error = EPSILON * ((np.abs(beta) @ r[support]) * r + np.abs(f))
    F = solution.y - g
    rows = conditions.could_decide(F, error, conditions.limits(F, -error)).nonzero()[0]
    affordable = kernel.any_precision and len(rows) * len(support) <= MOST_EXTENDED
    if affordable and error[rows].max(initial=0.0) > PROMISED / 4:
        # Where the processor has no wider float, this is float64 again and the error stays.
        claim_memory(32 * len(support) * X.shape[1])
        wide: Array = X[support].astype(np.longdouble) - centre
        g[rows] = Expansion(kernel, centre, wide, beta, 0.0)(X[rows].astype(wide.dtype), progress)
        error[rows] *= float(np.finfo(np.longdouble).eps) / EPSILON
    return g, error
