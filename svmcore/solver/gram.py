"""Kernel values in cache-sized tiles, so that the whole Gram matrix is never held."""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from svmcore.kernels import Array, Floats, Ints, Shortcuts
from svmcore.progress import Progress, Update
from svmcore.solver.threads import in_parallel

WORKING = Update("solving")

# A tile of this many values stays in a core's cache.
TILE_VALUES, TILE_SIDE = 1 << 17, 256

# Rows are copied this many values at a time, so that no second copy of a large table is made.
CHUNK_VALUES = 1 << 20


def chunks(count: int, most: float) -> list[slice]:
    """`count` items in equal runs of at most `most`."""
    size = math.ceil(count / math.ceil(count / max(int(most), 1))) if count else 1
    return [slice(i, min(i + size, count)) for i in range(0, count, size)]


@dataclass(frozen=True, eq=False)
class Rows:
    """Some of a table's prepared rows in some precision, copied only a run at a time."""

    table: Array
    chosen: Ints | None = None
    dtype: Any = np.float64

    def __len__(self) -> int:
        return len(self.table if self.chosen is None else self.chosen)

    def __getitem__(self, run: slice) -> Array:
        part = self.table[run] if self.chosen is None else self.table.take(self.chosen[run], axis=0)
        return part.astype(self.dtype, copy=False)

    def runs(self, most: float) -> list[slice]:
        return chunks(len(self), min(most, max(CHUNK_VALUES / self.table.shape[1], 64)))


def matrix(kernel: Shortcuts, A: Rows, progress: Progress) -> Array:
    """K(A, A). Only half of it is computed."""
    K, runs = np.empty((len(A), len(A)), dtype=A.dtype), A.runs(TILE_SIDE)

    def work(place: tuple[slice, slice]) -> None:
        i, j = place
        tile = K if len(runs) == 1 else np.empty_like(K[i, j])
        kernel.fill(A[i], A[j], tile)
        if tile is not K:
            K[j, i], K[i, j] = tile.T, tile

    for _ in in_parallel(work, list(combinations_with_replacement(runs, 2))):
        progress(WORKING)
    return K


def product(kernel: Shortcuts, A: Rows, B: Rows, beta: Floats, progress: Progress) -> Array:
    """K(A, B) β, for a vector or for several as columns. Tiles are summed in float64 or better."""
    out = np.zeros((len(A), *beta.shape[1:]), dtype=np.promote_types(A.dtype, np.float64))
    if not len(A) or not len(B):
        return out
    factors, cost = beta.astype(A.dtype, copy=False), kernel.weights_cost(A.table.shape[1])
    if beta.ndim == 1 and cost < min(len(A) * len(B) / (len(A) + len(B)) / 4, TILE_VALUES / 64):
        height = TILE_VALUES / (cost or 1)
        w = np.zeros(1, dtype=A.dtype)
        for j in B.runs(height):
            w = w + kernel.weights(B[j], factors[j])
            progress(WORKING)
        for i in A.runs(height):
            out[i] = kernel.inner(A[i], w)
            progress(WORKING)
        return out
    strips = B.runs(TILE_SIDE)

    def work(i: slice) -> None:
        rows = A[i]
        buffer = np.empty(len(rows) * strips[0].stop, dtype=A.dtype)
        for j in strips:
            tile = buffer[: len(rows) * (j.stop - j.start)].reshape(len(rows), -1)
            kernel.fill(rows, B[j], tile)
            out[i] += tile @ factors[j]

    for _ in in_parallel(work, A.runs(TILE_VALUES / strips[0].stop)):
        progress(WORKING)
    return out
