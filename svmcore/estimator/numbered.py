"""Rows that are no dense table of numbers: sparse ones, those of a callable kernel, or none at all.

The solver needs only K. So it is given each row's number as the row's one feature, with a kernel
that takes those numbers.
"""

import hashlib
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy import linalg, sparse
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.utils import gen_batches

from svmcore.errors import DataError, MarginLabError
from svmcore.kernels import Floats, Ints
from svmcore.solver import Expansion
from svmcore.solver.gram import CHUNK_VALUES

KernelFunction = Callable[[Any, Any], Any]

# A given matrix may miss being symmetric and semidefinite by this share of its largest value.
LEAST_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Lookup:
    """K read from its whole matrix."""

    matrix: Floats

    def __call__(self, X: Floats, Z: Floats) -> Floats:
        return self.matrix[np.ix_(_numbers(X), _numbers(Z))]

    def diagonal(self, X: Floats) -> Floats:
        return self.matrix.diagonal()[_numbers(X)]


@dataclass(frozen=True, eq=False)
class OnDemand:
    """K computed from the rows, where its matrix is too large to keep."""

    function: KernelFunction
    rows: Any
    whole_diagonal: Floats

    def __call__(self, X: Floats, Z: Floats) -> Floats:
        return _block(self.function, self.rows[_numbers(X)], self.rows[_numbers(Z)])

    def diagonal(self, X: Floats) -> Floats:
        return self.whole_diagonal[_numbers(X)]


@dataclass(frozen=True)
class Rowless:
    """The kernel of a finished solution on numbered rows, which holds none of them."""

    typical: float  # the mean K(x, x) of the support vectors

    def __call__(self, X: Floats, Z: Floats) -> Floats:
        raise MarginLabError(
            "This solution knows its rows only by number. Score new rows with the model's own "
            "decision_function."
        )

    def diagonal(self, X: Floats) -> Floats:
        return np.full(len(X), self.typical)


@dataclass(frozen=True, eq=False)
class NumberedRows:
    """Training rows as the user gave them, which is what scoring new rows takes."""

    function: KernelFunction | None  # None where the user computes K
    numbers: Ints  # ascending
    rows: Any

    def only(self, numbers: Ints) -> "NumberedRows":
        return replace(self, numbers=numbers, rows=self.take(numbers))

    def take(self, numbers: Ints) -> Any:
        places = self.numbers.searchsorted(numbers)
        if self.function is None:
            return np.empty((0, 0))
        if isinstance(self.rows, Sequence):
            return [self.rows[place] for place in places]
        return self.rows.iloc[places] if hasattr(self.rows, "iloc") else self.rows[places]

    def weights(self, functions: Sequence[Expansion]) -> Floats:
        """Each function's β on each of these rows, as (rows, functions)."""
        beta = np.zeros((len(self.numbers), len(functions)))
        for column, f in zip(beta.T, functions, strict=True):
            np.add.at(column, self.numbers.searchsorted(_numbers(f.points)), f.beta)
        return beta

    def decisions(self, Z: Any, functions: Sequence[Expansion], linear: bool) -> Floats:
        """Each function on each new row, as (rows, functions)."""
        beta, offsets = self.weights(functions), [f.offset for f in functions]
        if self.function is None:
            return Z[:, self.numbers] @ beta + offsets
        if linear:
            return _dense(Z @ (self.rows.T @ sparse.csr_array(beta))) + offsets
        parts = [Z]  # a callable's rows may be of a kind that cannot be cut
        if sparse.issparse(Z):
            parts = [Z[run] for run in gen_batches(Z.shape[0], max(CHUNK_VALUES // len(beta), 1))]
        blocks = (_block(self.function, part, self.rows) for part in parts)
        return np.vstack([self._checked(K) @ beta for K in blocks]) + offsets

    def _checked(self, K: Floats) -> Floats:
        """K between new rows and these. Nothing else has looked at what a callable is given."""
        if K.shape[1:] != self.numbers.shape:
            raise DataError(
                f"kernel(X, Y) must have one column for each of the {len(self.numbers)} rows of Y, "
                f"which are the support vectors, but its shape is {K.shape}."
            )
        if not np.isfinite(K).all():
            raise DataError("The kernel gives missing or infinite values for these rows.")
        return K


def sparse_function(name: str, kernel: Any) -> KernelFunction:
    """One of the three kernels, for sparse rows."""
    return partial(pairwise_kernels, metric=name, **vars(kernel))


def number_sparse(
    X: Any, function: KernelFunction, kernel: Any, cache_bytes: float
) -> tuple[Floats, Lookup | OnDemand]:
    """The solver's rows and kernel, for a CSR matrix in canonical form."""
    count = X.shape[0]
    spans = map(slice, X.indptr[:-1], X.indptr[1:])
    numbers = _first_of_each(X.indices[span].tobytes() + X.data[span].tobytes() for span in spans)
    if 8 * count**2 > cache_bytes:
        # Each kernel's K(x, x) depends only on the length of x.
        lengths = sparse.linalg.norm(X, axis=1)[:, None]
        return numbers, OnDemand(function, X, kernel.diagonal(lengths))
    K = np.empty((count, count))
    for run in gen_batches(count, max(CHUNK_VALUES // count, 1)):
        K[run, run.start :] = _block(function, X[run], X[run.start :])
        K[run.stop :, run] = K[run, run.stop :].T
    return numbers, Lookup(K)


def number_matrix(K: Any, count: int) -> tuple[Floats, Lookup]:
    """The solver's rows and kernel, for a matrix of the user's, which is checked first."""
    K = np.asarray(K.toarray() if sparse.issparse(K) else K)
    if K.shape != (count, count):
        raise DataError(
            f"The kernel matrix must be square, with shape {(count, count)}, not {K.shape}."
        )
    precision = np.finfo(K.dtype if K.dtype.kind == "f" else np.float64).eps
    K = K.astype(np.float64, copy=False)
    if not np.isfinite(K).all():
        raise DataError("The kernel matrix holds missing or infinite values.")
    _check_semidefinite(K, max(LEAST_ROUNDING, 8 * math.sqrt(count) * float(precision)))
    return _first_of_each(row.tobytes() for row in K), Lookup(K)


def _check_semidefinite(K: Floats, rounding: float) -> None:
    """Otherwise the dual is not concave, and meeting the KKT conditions would prove nothing."""
    allowed = rounding * (max(K.max(), -K.min()) or 1.0)
    if not linalg.issymmetric(K, atol=allowed):
        raise MarginLabError("The kernel is not symmetric: K(x, z) and K(z, x) must be equal.")
    shifted = K.copy()
    shifted.flat[:: len(K) + 1] += allowed
    try:
        linalg.cholesky(shifted.T, overwrite_a=True, check_finite=False)
    except linalg.LinAlgError:
        raise MarginLabError(
            "The kernel is not positive semidefinite on these rows, so it has no feature space and "
            "no margin to maximise. Use one that is, such as the RBF kernel. If its values were "
            "only rounded, compute them again in full, or add a little to the diagonal."
        ) from None


def _first_of_each(rows: Iterable[bytes]) -> Floats:
    """Identical rows share the first one's number, so that the solver sees that they are."""
    first: dict[bytes, int] = {}
    numbers = [first.setdefault(hashlib.sha256(row).digest(), i) for i, row in enumerate(rows)]
    return np.array(numbers, dtype=np.float64)[:, None]


def _numbers(X: Floats) -> Ints:
    return X[:, 0].astype(np.intp)


def _block(function: KernelFunction, A: Any, B: Any) -> Floats:
    return _dense(function(A, B))


def _dense(values: Any) -> Floats:
    return np.asarray(values.toarray() if sparse.issparse(values) else values, dtype=np.float64)
