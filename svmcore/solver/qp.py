"""One working set's dual, handed to OSQP. No other module knows OSQP."""

import threading
from functools import lru_cache
from types import SimpleNamespace

import numpy as np
from osqp import ext_builtin as osqp

from svmcore.kernels import Floats, Ints

# Enough to tell which variables end at a bound. The polish supplies the digits.
ITERATIONS = 50

# What OSQP reads as "no bound".
INFINITY = 1e30

# solve() swaps the process's SIGINT handler in and out, so two overlapping calls would leave
# OSQP's handler installed and Ctrl-C dead for good.
_solving = threading.Lock()


def osqp_step(K: Floats, F: Floats, beta: Floats, lo: Floats, hi: Floats, size: float) -> Floats:
    """β + d, where d roughly maximises F·d − ½ dᵀKd over lo ≤ β + d ≤ hi with Σd = 0.

    `size` is a guess at d. Variables that OSQP finds at a bound are exactly on it, while Σd is
    only near zero.
    """
    n = len(F)
    triangle, P, A = _pattern(n)
    F = F - F.sum() / n
    force = np.abs(F).sum() / n
    if not force > 0:
        return beta.copy()

    # In units of `size` and `force`, steps and multipliers are both near 1, which suits ρ = 1.
    settings = osqp.OSQPSettings()
    osqp.osqp_set_default_settings(settings)
    settings.verbose = settings.scaling = settings.adaptive_rho = settings.check_termination = 0
    settings.rho, settings.max_iter = 1.0, ITERATIONS
    lower, upper = np.zeros(n + 1), np.zeros(n + 1)
    np.maximum((lo - beta) / size, -INFINITY, out=lower[:n])
    np.minimum((hi - beta) / size, INFINITY, out=upper[:n])
    curvature = osqp.CSC(SimpleNamespace(data=K.take(triangle) * (size / force), **P))
    try:
        solver = osqp.OSQPSolver(curvature, F / -force, A, lower, upper, n + 1, n, settings)
    except ValueError:
        return beta.copy()
    with _solving:
        solver.solve()
    result = solver.solution
    step = (result.x + result.y[:n]) * size
    return np.minimum(np.maximum(beta + step, lo), hi)


@lru_cache(maxsize=128)
def _pattern(n: int) -> tuple[Ints, dict[str, object], object]:
    """Where P's upper triangle lies in K, P's sparsity, and A: the identity above a row of ones."""
    columns, rows = np.tril_indices(n)
    starts = np.arange(n + 1, dtype=np.int32)
    P = {
        "indices": rows.astype(np.int32),
        "indptr": starts.cumsum(dtype=np.int32),
        "shape": (n, n),
        "nnz": len(rows),
    }
    A = SimpleNamespace(
        data=np.ones(2 * n),
        indices=np.column_stack([starts[:n], np.full(n, n, dtype=np.int32)]).ravel(),
        indptr=2 * starts,
        shape=(n + 1, n),
        nnz=2 * n,
    )
    return columns * n + rows, P, osqp.CSC(A)
