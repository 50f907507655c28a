"""What a kernel must give the solver, and what else it may offer."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
Array = NDArray[Any]  # floats of any precision


class Kernel(Protocol):
    """A positive semidefinite function of two rows. These two methods are all that it needs."""

    def __call__(self, X: Floats, Z: Floats, /) -> Floats:
        """K for every pair, as (rows of X, rows of Z)."""

    def diagonal(self, X: Floats, /) -> Floats:
        """K(x, x) for each row."""


class Shortcuts(ABC):
    """A kernel with what it knows about itself. Each default is the answer that assumes nothing."""

    is_linear: ClassVar[bool] = False  # φ(x) = x, so w lies in the data's own space
    ignores_shifts: ClassVar[bool] = False  # moving all the rows alike changes only b
    separates_all: ClassVar[bool] = False  # distinct rows have independent φ
    any_precision: ClassVar[bool] = False  # it computes in the precision of the rows that it gets

    @abstractmethod
    def __call__(self, X: Floats, Z: Floats) -> Floats: ...

    @abstractmethod
    def diagonal(self, X: Floats) -> Floats: ...

    def prepare(self, X: Array) -> Array:
        """Rows in the form that `fill`, `rounding`, `weights` and `inner` take."""
        return X

    def fill(self, A: Array, B: Array, out: Array) -> None:
        """Write K(A, B) into `out`."""
        out[...] = self(A, B)

    def rounding(self, A: Array, diagonal: Floats, dtype: type) -> Floats:
        """One r a row, such that a value of K is out by at most rᵢrⱼ roundings of this dtype.

        An inner product of k terms gathers about √k of them, and the sum that uses it a few more.
        """
        return np.sqrt((4 + math.sqrt(A.shape[1])) * diagonal)

    def feature_count(self, columns: int) -> float:
        """The length of φ(x)."""
        return math.inf

    def features(self, X: Floats) -> Floats:
        """Where φ is finite: well-scaled rows with its affine dependences. X may be overwritten."""
        raise NotImplementedError

    def weights_cost(self, width: int) -> float:
        """How many values `weights` and `inner` build for each prepared row of this width."""
        return math.inf

    def weights(self, B: Array, beta: Array) -> Array:
        """Where that cost is finite: w = Σ βⱼφ(bⱼ), in any form that adds."""
        raise NotImplementedError

    def inner(self, A: Array, w: Array) -> Array:
        """w·φ(a) for each row."""
        raise NotImplementedError


@dataclass(frozen=True)
class _Unknown(Shortcuts):
    kernel: Kernel

    def __call__(self, X: Floats, Z: Floats) -> Floats:
        return np.array(self.kernel(X, Z), dtype=np.float64)

    def diagonal(self, X: Floats) -> Floats:
        return np.array(self.kernel.diagonal(X), dtype=np.float64)


def with_shortcuts(kernel: Kernel) -> Shortcuts:
    """The kernel as the solver uses it.

    A subclass of a finished kernel may have changed its formula, so it inherits no shortcuts.
    """
    if isinstance(kernel, Shortcuts) and Shortcuts in type(kernel).__bases__:
        return kernel
    return _Unknown(kernel)
