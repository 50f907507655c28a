"""One working set's dual, handed to OSQP. No other module knows OSQP."""

import threading
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import numpy as np

# The binding under osqp.OSQP, whose checks and conversions take longer than these solves do.
from osqp import ext_builtin as osqp

from svmcore.kernels import Floats, Ints
from svmcore.solver.block import Block
from svmcore.solver.selection import worst
from svmcore.solver.tolerances import EPSILON

# OSQP's sparse factor suits dense blocks badly: twice these rows take it four times as long.
# Of a larger working set it gets a part.
OSQP_ROWS, PART_ROWS = 64, 32

# Enough to tell which variables end at a bound. The polish supplies the digits.
ITERATIONS = 40

# What OSQP reads as "no bound".
INFINITY = 1e30

# solve() swaps the process's SIGINT handler in and out, so two overlapping calls would leave
# OSQP's handler installed and Ctrl-C dead for good.
_solving = threading.Lock()


def osqp_step(block: Block) -> Floats:
    """The block's β after OSQP has solved for all of it, or for the part furthest from optimal."""
    if len(block.F) <= OSQP_ROWS:
        return _solve(block)
    rows = worst(block.F, block.beta, block.lo, block.hi, PART_ROWS)
    part, new = block.part(rows), block.beta.copy()
    new[rows] = part.moved(_solve(part)).beta
    return new


def _solve(block: Block) -> Floats:
    """The block's optimum, roughly. Variables that OSQP finds at a bound are exactly on it."""
    K, F, beta, lo, hi = np.asarray(block.K), block.F, block.beta, block.lo, block.hi
    n, size = len(F), block.size()
    triangle, P, A = _pattern(n)
    force = max(np.abs(F).sum() / n, EPSILON)

    # In units of `size` and `force`, steps and multipliers are both near 1, which suits ρ = 1.
    settings = osqp.OSQPSettings()
    osqp.osqp_set_default_settings(settings)
    settings.verbose = settings.scaling = settings.adaptive_rho = settings.check_termination = 0
    settings.rho, settings.max_iter = 1.0, ITERATIONS
    lower, upper = np.zeros(n + 1), np.zeros(n + 1)
    np.maximum((lo - beta) / size, -INFINITY, out=lower[:n])
    np.minimum((hi - beta) / size, INFINITY, out=upper[:n])
    values = np.multiply(K.take(triangle), size / force, dtype=np.float64)
    # OSQP refuses a P that rounding has left slightly indefinite.
    values[P["indptr"][1:] - 1] *= 1 + 4 * n * float(np.finfo(K.dtype).eps)
    curvature = osqp.CSC(SimpleNamespace(data=values, **P))
    try:
        solver = osqp.OSQPSolver(curvature, F / -force, A, lower, upper, n + 1, n, settings)
    except ValueError:
        return beta.copy()
    # Rows that press on their bound start with the multiplier that holds them there.
    held = np.where(beta == lo, np.minimum(F, 0), np.where(beta == hi, np.maximum(F, 0), 0))
    solver.warm_start(np.zeros(n), np.append(held / force, 0.0))
    with _solving:
        solver.solve()
    result = solver.solution
    step = (result.x + result.y[:n]) * size
    return np.minimum(np.maximum(beta + step, lo), hi)


@lru_cache(maxsize=128)
def _pattern(n: int) -> tuple[Ints, dict[str, Any], object]:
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
