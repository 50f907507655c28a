"""A fitted model as it is pickled: with no training row but its support vectors."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator

from svmcore.estimator.training import places_of, rows_by_pair, solver_vectors
from svmcore.kernels import Floats, Ints
from svmcore.solver import Solution

if TYPE_CHECKING:
    from svmcore.estimator.svc import SVC


class PackedPair(NamedTuple):
    bare: Solution  # without its rows, y, C and α
    support: Ints  # among the pair's rows
    alpha: Floats  # of those


@dataclass(frozen=True, eq=False)
class Packed:
    """All the pairs' solutions. What they share stands once, since joblib would repeat it."""

    labels: NDArray[Any]
    distinct_bounds: Floats
    bound_codes: NDArray[Any]  # each row's place in `distinct_bounds`
    support: Ints  # the rows that are support vectors of any pair
    vectors: Floats
    pairs: tuple[PackedPair, ...]

    @classmethod
    def of(cls, model: "SVC", labels: Ints) -> "Packed":
        support = model.support_.astype(np.intp)
        vectors = solver_vectors(model.pairs_, places_of(support, len(labels)))
        bounds, pairs, nothing = np.zeros(len(labels)), [], np.empty(0)
        for pair in model.pairs_:
            solution = pair.model.solution_.completed()
            bounds[pair.rows] = solution.C
            bare = replace(
                solution.within(nothing, np.arange(0)), y=nothing, C=nothing, alpha=nothing
            )
            pairs.append(PackedPair(bare, solution.support, solution.alpha[solution.support]))
        distinct, codes = np.unique(bounds, return_inverse=True)
        return cls(_small(labels), distinct, _small(codes), support, vectors, tuple(pairs))

    def solutions(self, classes: int) -> list[Solution]:
        places, found = places_of(self.support, len(self.labels)), []
        for (_, positive, rows), (bare, support, values) in zip(
            rows_by_pair(self.labels, classes), self.pairs, strict=True
        ):
            y, alpha = np.where(self.labels[rows] == positive, 1.0, -1.0), np.zeros(len(rows))
            alpha[support] = values
            whole = replace(bare, y=y, C=self.distinct_bounds[self.bound_codes[rows]], alpha=alpha)
            found.append(whole.within(self.vectors, places[rows]))
        return found


def reduce_with_rows(model: "SVC") -> tuple[Any, ...]:
    """For a pickler's `dispatch_table`, where the copy is to be the same model, rows and all."""
    return type(model), (), BaseEstimator.__getstate__(model)


def _small(values: Ints) -> NDArray[Any]:
    """In the narrowest signed type that holds them."""
    return values.astype(np.min_scalar_type(-int(values.max()) - 1))
