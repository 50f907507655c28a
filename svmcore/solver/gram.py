"""Kernel values in cache-sized tiles, so that the whole Gram matrix is never held.

Each kernel is a function of one inner product of lifted rows, so a tile is one matrix product
and one pass over the result:

    linear       x
    polynomial   (√γ x, √coef0)                          then raise to the degree
    RBF          (√2γ x, −γ‖x‖², 1)·(√2γ z, 1, −γ‖z‖²)   then exp
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from svmcore.kernels import RBF, Floats, Kernel, Linear, Polynomial
from svmcore.solver.exponential import exp_in_place
from svmcore.solver.threads import Tick, share

Array = NDArray[Any]  # float64 or float32
Fill = Callable[[Array, Array, Array], Any]

# A tile of 256 × 256 float32 values fills half of a core's second-level cache. One of float64
# values takes more passes, and is larger so that threads seldom wait for Python's lock.
TILE_COLUMNS = 256
TILE_VALUES = {4: 1 << 16, 8: 1 << 17}  # by the bytes in a value

# Kernel values in one thread's task: enough to be worth waking a thread for.
TASK_VALUES = 1 << 17

# The RBF's inner product loses about γ‖x‖² units of rounding. Past this, subtract rows instead.
CANCELLATION = 2e3
AMPLIFIED = 1e6  # the same limit once multiplied by α, which comes to about 1e-10 in f

# e⁻⁴⁰ is lost beside K(x, x) = 1, so under a large γ most values need no exp at all. That is worth
# looking for once exponents can fall this far, which is also where exp underflows and slows down.
LEAST_EXPONENT, WIDE = -40.0, 700.0

# A polynomial is summed through its coefficients only if they are this few for each feature.
MOST_TERMS = 2048


def idle() -> None:
    """The `tick` of a caller that wants no news."""


def lift(kernel: Kernel, X: Floats) -> Floats:
    """Rows in the form that every other function here takes."""
    if isinstance(kernel, Linear):
        return X
    d = X.shape[1]
    if isinstance(kernel, Polynomial):
        lifted = np.empty((len(X), d + 1))
        np.multiply(X, math.sqrt(kernel.gamma), out=lifted[:, :d])
        lifted[:, d] = math.sqrt(kernel.coef0)
        return lifted
    lifted = np.empty((len(X), d + 2))
    scaled = np.multiply(X, math.sqrt(2 * kernel.gamma), out=lifted[:, :d])
    lifted[:, d] = np.einsum("ij,ij->i", scaled, scaled) / -2
    lifted[:, d + 1] = 1.0
    return lifted


def fits_float32(kernel: Kernel, points: Floats, diagonal: Floats) -> bool:
    """Whether float32 has the range for these lifted rows' kernel, and a few digits to spare."""
    if isinstance(kernel, RBF):
        norms = -points[:, -2]  # γ‖x‖², the digits that cancel; a few outliers may lose more
        return bool(norms.max() < 1e5 and np.count_nonzero(norms > 100) <= len(norms) / 20)
    return bool(1e-10 < diagonal.max() < 1e10)


def matrix(kernel: Kernel, A: Array, B: Array, tick: Tick = idle) -> Array:
    """K(A, B), in the precision of its arguments."""
    fill, right = filler(kernel, A, B)
    K = np.empty((len(A), len(B)), dtype=A.dtype)
    height = max(TASK_VALUES // len(B), 32)
    tasks = range(0, len(A), height)
    share(lambda i: fill(A[i : i + height], right, K[i : i + height]), tasks, tick)
    return K


def product(kernel: Kernel, A: Array, B: Array, beta: Array, tick: Tick = idle) -> Floats:
    """K(A, B) β, for a vector or for several as columns. Tiles are summed in float64."""
    if isinstance(kernel, Linear):
        return A @ (B.T @ beta)
    out = np.zeros((len(A), *beta.shape[1:]))
    if not len(B) or not len(A):
        return out
    if isinstance(kernel, Polynomial) and kernel.degree and beta.ndim == 1:
        terms = A.shape[1] ** (int(kernel.degree) - 1)
        if terms <= MOST_TERMS and 4 * terms * (len(A) + len(B)) < len(A) * len(B):
            return _through_monomials(kernel.degree, A, B, beta, tick)
    weight = float(np.abs(beta).max()) if beta.ndim == 1 and A.dtype == np.float64 else 1.0
    fill, right = filler(kernel, A, B, weight)
    width = math.ceil(len(B) / math.ceil(len(B) / TILE_COLUMNS))
    height = TILE_VALUES[A.itemsize] // width
    strips = [
        (np.ascontiguousarray(right[:, j : j + width]), beta[j : j + width])
        for j in range(0, len(B), width)
    ]
    span = height * math.ceil(TASK_VALUES / (height * len(B)))

    def work(start: int) -> None:
        buffer = np.empty(min(height, len(A)) * width, dtype=A.dtype)
        for i in range(start, min(start + span, len(A)), height):
            rows, sums = A[i : i + height], out[i : i + height]
            for columns, weights in strips:
                tile = buffer[: len(rows) * len(weights)].reshape(len(rows), -1)
                fill(rows, columns, tile)
                sums += tile @ weights

    share(work, range(0, len(A), span), tick)
    return out


def filler(kernel: Kernel, A: Array, B: Array, weight: float = 1.0) -> tuple[Fill, Array]:
    """A function that writes K(rows, columns) into its third argument, and B as its columns.

    `weight` is the most that a value will be multiplied by.
    """
    if isinstance(kernel, Linear):
        return np.matmul, B.T
    if isinstance(kernel, Polynomial):
        return lambda rows, columns, out: _power(np.matmul(rows, columns, out), kernel.degree), B.T

    right = B.T.copy()
    right[-2], right[-1] = 1.0, B[:, -2]
    a, b = -float(A[:, -2].min()), -float(right[-1].min())  # the largest γ‖x‖² on each side
    cancels = min(a, b) > max(min(CANCELLATION, AMPLIFIED / (weight or 1.0)), 2.0)
    spread = (math.sqrt(a) + math.sqrt(b)) ** 2  # no exponent is below minus this
    cutoff = LEAST_EXPONENT - 4 * len(right) * float(np.finfo(A.dtype).eps) * spread

    def fill(rows: Array, columns: Array, out: Array) -> None:
        np.matmul(rows, columns, out)
        if spread > WIDE and np.count_nonzero(near := out > cutoff) < out.size / 6:
            places = np.flatnonzero(near)
            exponents = out.take(places)
            if cancels:
                i, j = np.divmod(places, out.shape[1])
                exponents = np.square(rows[i, :-2] - columns[:-2, j].T).sum(axis=1) / -2
            out.fill(0.0)
            out.put(places, np.exp(exponents))
            return
        if cancels:
            np.multiply(cdist(rows[:, :-2], columns[:-2].T, "sqeuclidean"), -0.5, out=out)
        if spread > WIDE:
            np.maximum(out, 2 * LEAST_EXPONENT, out=out)
        exp_in_place(out)

    return fill, right


def _through_monomials(degree: int, A: Array, B: Array, beta: Array, tick: Tick) -> Floats:
    """Σⱼ βⱼ (a·bⱼ)^degree from the tensor Σⱼ βⱼ bⱼ ⊗ … ⊗ bⱼ, as a linear kernel goes through w."""

    def powers(rows: Array) -> Array:
        tick()
        out = np.ones((len(rows), 1), dtype=rows.dtype)
        for _ in range(degree - 1):
            out = (out[:, :, None] * rows[:, None, :]).reshape(len(rows), -1)
        return out

    height = TASK_VALUES // A.shape[1] ** (degree - 1)
    tensor = sum(
        (B[j : j + height].T * beta[j : j + height]) @ powers(B[j : j + height])
        for j in range(0, len(B), height)
    )
    chunks = (A[i : i + height] for i in range(0, len(A), height))
    return np.concatenate([np.einsum("ij,ij->i", rows @ tensor, powers(rows)) for rows in chunks])


def _power(values: Array, degree: int) -> None:
    """In place and by repeated squaring, which is many times faster than `**`."""
    if degree == 0:
        values.fill(1.0)
        return
    if degree == 3:  # the default, and one pass shorter this way
        values *= np.square(values)
        return
    base = values.copy() if degree & (degree - 1) else values
    for bit in f"{degree:b}"[1:]:
        values *= values
        if bit == "1":
            values *= base
