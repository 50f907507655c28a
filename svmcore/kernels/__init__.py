"""Kernels K(x, z) = φ(x)·φ(z), as small frozen values."""

from svmcore.kernels.kinds import RBF, Linear, Polynomial
from svmcore.kernels.protocol import Array, Flags, Floats, Ints, Kernel, Shortcuts, with_shortcuts

__all__ = [
    "RBF",
    "Array",
    "Flags",
    "Floats",
    "Ints",
    "Kernel",
    "Linear",
    "Polynomial",
    "Shortcuts",
    "with_shortcuts",
]
