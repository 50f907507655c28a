"""OSQP's iteration on a dense factor, for working sets too large for its sparse one."""

import math

import numpy as np
from scipy.linalg import get_blas_funcs

from svmcore.kernels import Array, Floats
from svmcore.solver.block import Block
from svmcore.solver.factor import cholesky

# Together they cost about as much as the factor, whose cost grows faster with the rows.
ITERATIONS, ROWS_AN_ITERATION = 14, 20
RELAXATION = 1.6  # OSQP's default

# ρ in units of force/size. Free variables mostly stay free, so they are held more loosely.
FREE_RHO, BOUND_RHO = 0.3, 3.0


def admm_step(block: Block) -> Floats:
    """The block's optimum, roughly, with variables that end at a bound exactly on it."""
    beta, dtype = block.beta, block.K.dtype
    force = math.sqrt(np.abs(block.F).mean())
    rho = (np.where(block.is_free(), FREE_RHO, BOUND_RHO) * (force / block.size())).astype(dtype)
    factor = cholesky(block.K, np.arange(len(beta)), rho)
    trsv = get_blas_funcs("trsv", dtype=dtype)

    def solve(side: Array) -> Array:
        return trsv(factor, trsv(factor, side, lower=1, overwrite_x=1), lower=1, trans=1)

    F, lo, hi = (values.astype(dtype) for values in (block.F, block.lo - beta, block.hi - beta))
    even = solve(np.ones_like(F))
    even /= even.sum()  # the cheapest direction in which to change Σd
    d, multiplier = np.zeros_like(F), np.zeros_like(F)
    for _ in range(max(ITERATIONS, len(F) // ROWS_AN_ITERATION)):
        x = solve(F + rho * (d - multiplier))
        x -= x.sum() * even
        multiplier += d + RELAXATION * (x - d)
        d = np.minimum(np.maximum(multiplier, lo), hi)
        multiplier -= d
    inside = np.minimum(np.maximum(beta + d, block.lo), block.hi)
    return np.where(d == lo, block.lo, np.where(d == hi, block.hi, inside))
