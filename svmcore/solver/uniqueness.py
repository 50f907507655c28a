"""Whether another α gives the same optimum.

w is unique, so another optimum is β + d with Σ dᵢφ(xᵢ) = 0 and Σd = 0. Only rows on the margin can
move: free ones either way, and those at a bound only inwards.
"""

import numpy as np
from scipy.optimize import nnls

from svmcore.kernels import Floats, Shortcuts
from svmcore.solver.kkt import Conditions
from svmcore.solver.problem import hash_rows
from svmcore.solver.tolerances import EPSILON

# Past this many rows on the margin, the decomposition below takes more than a moment.
MOST_ROWS = 1000

# Unit vectors that cancel to within this are dependent: the accuracy of a Gram matrix's root.
CANCELLED = 1e-7


def is_unique(kernel: Shortcuts, X: Floats, y: Floats, C: Floats, alpha: Floats) -> bool | None:
    """Decide from the rows on the margin, which may be overwritten. None means too many to tell."""
    if len(y) < 2:
        return True
    conditions = Conditions.of_alpha(y, alpha == 0, alpha == C)
    (can_rise, can_fall), free = conditions, conditions.free

    # Identical rows can trade α if one can rise while another falls.
    point = np.unique(hash_rows(X), return_inverse=True)[1]
    copies, risers, fallers = (
        np.bincount(point, weights) for weights in (None, can_rise, can_fall)
    )
    if ((copies > 1) & (risers > 0) & (fallers > 0)).any():
        return False
    if kernel.separates_all:
        return True
    if free.sum() > kernel.feature_count(X.shape[1]) + 1:
        return False
    if len(y) > MOST_ROWS:
        return None

    vectors = _unit_vectors(kernel, X)
    basis, strengths, _ = np.linalg.svd(vectors[:, free], full_matrices=False)
    if (strengths > CANCELLED).sum() < free.sum():
        return False
    if free.all():
        return True
    # Free rows absorb whatever lies in their span. Does a mix of inward moves cancel in the rest?
    inward = vectors[:, ~free] * np.where(can_rise[~free], 1.0, -1.0)
    inward -= basis @ (basis.T @ inward)
    system = np.vstack([inward, np.ones(inward.shape[1])])
    try:
        residual = nnls(system, np.append(np.zeros(len(inward)), 1.0))[1]
    except RuntimeError:
        return None
    return bool(residual > CANCELLED)


def _unit_vectors(kernel: Shortcuts, X: Floats) -> Floats:
    """One column a row, with the same linear dependences as the vectors (φ(x), 1)."""
    if kernel.is_linear:
        X = kernel.features(X)
        if X.shape[1] <= MOST_ROWS:  # for wider rows, K is far smaller than they are
            vectors = np.vstack([X.T, np.ones(len(X))])
            return vectors / np.linalg.norm(vectors, axis=0)
    K = kernel(X, X)
    K += np.median(K.diagonal()) or 1.0
    lengths = np.sqrt(K.diagonal())
    values, directions = np.linalg.eigh(K / np.outer(lengths, lengths))
    kept = values > len(K) * EPSILON * values[-1]
    return (directions[:, kept] * np.sqrt(values[kept])).T
