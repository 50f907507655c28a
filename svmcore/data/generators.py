"""Seeded two-class point clouds in the plane.

Links store only a shape's name and numbers, so each shape's output is fixed for good. Hence
`RandomState`, whose stream NumPy has frozen, and rounding, which hides the last-digit differences
between platforms' sines and cosines.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import RandomState

from svmcore.kernels import Floats, Ints

DECIMALS = 4


def generate(shape: str, size: int, spread: float, gap: float, seed: int) -> tuple[Floats, Ints]:
    """Points (size, 2) and their classes, 0 and 1 in turn. Only blobs use `gap`."""
    random = RandomState(seed)
    y = np.arange(size, dtype=np.intp) % 2
    noise = spread * random.standard_normal((size, 2))
    X = _blobs(y, noise, gap, random) if shape == "blobs" else _NOISY[shape](y, noise, random)
    return X.round(DECIMALS) + 0.0, y


def _blobs(y: Ints, X: Floats, gap: float, random: RandomState) -> Floats:
    """Two clouds whose convex hulls are `gap` apart, so that the hard margin is gap / 2."""
    negative, positive = np.flatnonzero(y == 0), np.flatnonzero(y == 1)
    X[negative, 0] -= X[negative, 0].max() + gap / 2
    X[positive, 0] -= X[positive, 0].min() - gap / 2
    # Level one cloud's two foremost points and face them with the other's foremost: with that
    # triangle across it, no tilted band is wider than this one.
    edge = positive[np.argsort(X[positive, 0], kind="stable")[:2]]
    X[edge, 0] = gap / 2
    share = random.uniform(0.25, 0.75)
    X[negative[X[negative, 0].argmax()], 1] = share * X[edge[0], 1] + (1 - share) * X[edge[1], 1]
    angle = random.uniform(0.15, 0.6) * random.choice([-1, 1])
    across, along = _unit(np.array([angle, angle + np.pi / 2]))
    return X[:, :1] * across + X[:, 1:] * along + np.array([2.0, 1.0])  # off centre, so b ≠ 0


def _overlap(y: Ints, noise: Floats, random: RandomState) -> Floats:
    return (2 * y - 1)[:, None] * np.array([1.0, 0.5]) + noise


def _moons(y: Ints, noise: Floats, random: RandomState) -> Floats:
    arc = _unit(random.uniform(0, np.pi, len(y))) - np.array([0.5, 0.25])
    return 2 * (1 - 2 * y)[:, None] * arc + 0.2 * noise


def _circles(y: Ints, noise: Floats, random: RandomState) -> Floats:
    return (2.5 - 1.5 * y)[:, None] * _unit(random.uniform(0, 2 * np.pi, len(y))) + 0.2 * noise


def _xor(y: Ints, noise: Floats, random: RandomState) -> Floats:
    side = 1 - 2 * (np.arange(len(y)) // 2 % 2)
    return 1.5 * np.column_stack([side, side * (1 - 2 * y)]) + 0.5 * noise


def _spirals(y: Ints, noise: Floats, random: RandomState) -> Floats:
    # The square root spaces the points evenly along an arm.
    angle = 3 * np.pi * np.sqrt(random.uniform(0.02, 1, len(y)))
    return ((1 - 2 * y) * angle / np.pi)[:, None] * _unit(angle) + 0.1 * noise


def _unit(angle: Floats) -> Floats:
    return np.column_stack([np.cos(angle), np.sin(angle)])


_NOISY: dict[str, Callable[[Ints, Floats, RandomState], Floats]] = {
    "overlap": _overlap,
    "moons": _moons,
    "circles": _circles,
    "xor": _xor,
    "spirals": _spirals,
}

SHAPES = {
    "blobs": "Separable blobs",
    "overlap": "Overlapping blobs",
    "moons": "Moons",
    "circles": "Circles",
    "xor": "XOR",
    "spirals": "Spirals",
}
