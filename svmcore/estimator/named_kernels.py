"""From the parameters `kernel`, `degree`, `gamma` and `coef0` to a kernel."""

from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse

from svmcore.errors import MarginLabError, PrecisionError
from svmcore.kernels import RBF, Floats, Kernel, Linear, Polynomial
from svmcore.solver.gram import CHUNK_VALUES, chunks


def resolve_kernel(model: Any, X: Any, weights: Floats) -> Kernel:
    """The kernel that the model's parameters name, with γ as a number."""
    if model.kernel == "linear":
        return Linear()
    if model.kernel == "rbf":
        return RBF(_gamma(model.gamma, X, weights))
    if model.kernel == "poly":
        return Polynomial(model.degree, _gamma(model.gamma, X, weights), model.coef0)
    if model.kernel == "sigmoid":
        raise MarginLabError(
            "The sigmoid kernel is not positive semidefinite, so it has no feature space and no "
            'margin to maximise. Use "rbf".'
        )
    named = '"linear", "poly", "rbf", "precomputed"'
    raise MarginLabError(f"kernel must be {named} or a callable, not {model.kernel!r}.")


def _gamma(gamma: object, X: Any, weights: Floats) -> float:
    if isinstance(gamma, Real):
        return float(gamma)
    if gamma == "auto":
        return 1 / X.shape[1]
    if gamma != "scale":
        raise MarginLabError(f'gamma must be "scale", "auto" or a number above 0, not {gamma!r}.')
    # 1 / (features × the variance of all cells), with each row counted as often as its weight.
    spread = _spread(X, weights / weights.sum())
    if spread and not 1e-300 < spread < 1e300:
        raise PrecisionError("The features are too large or small for float64. Standardise them.")
    return 1 / spread if spread else 1.0


def _spread(X: Any, share: Floats) -> float:
    """The rows' mean squared distance from a row that holds the mean of all cells."""
    with np.errstate(over="ignore", invalid="ignore"):
        if sparse.issparse(X):
            mean = share @ X.sum(axis=1) / X.shape[1]
            return float(share @ X.multiply(X).sum(axis=1) - X.shape[1] * mean**2)
        rows = share.nonzero()[0]
        runs = [rows[run] for run in chunks(len(rows), CHUNK_VALUES / X.shape[1])]
        # Measured from one of the cells, so that a constant table has a spread of exactly 0.
        first = X[rows[0], 0]
        mean = first + sum(np.einsum("i,ij->", share[i], X[i] - first) for i in runs) / X.shape[1]
        return sum(float((share[i] * Linear().diagonal(X[i] - mean)).sum()) for i in runs)
