"""The decision function of every pair of classes, on one table of points."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from svmcore.estimator.ties import settle_ties
from svmcore.experiment.result import Result
from svmcore.kernels import Floats, Ints, Kernel
from svmcore.solver import Expansion


class Terms(NamedTuple):
    """One pair's f(x) = Σ βᵢ K(points[supportᵢ], x − centre) + offset."""

    support: Ints
    beta: Floats
    offset: float


@dataclass(frozen=True, eq=False)
class PairFunctions:
    """A row can be a support vector against every other class, and still stands here once."""

    kernel: Kernel
    centre: Floats  # (features,)
    points: Floats  # (points, features), measured from the centre
    pairs: tuple[Terms, ...]  # of the classes (0, 1), (0, 2), … (1, 2), …

    @classmethod
    def of(cls, result: Result) -> Self:
        return cls._linear(result) if result.settings.kernel == "linear" else cls._curved(result)

    @classmethod
    def _linear(cls, result: Result) -> Self:
        """Each f is w·x + b alone, since the solver's centre may be one of the training rows."""
        points, pairs = np.empty((len(result.pairs), result.X.shape[1])), []
        for place, pair in enumerate(result.pairs):
            points[place], beta = pair.solution.w, pair.solution.f.beta  # no β if w is 0
            pairs.append(Terms(np.full(len(beta), place), beta, pair.solution.b))
        return cls(result.model.kernel_, np.zeros(points.shape[1]), points, tuple(pairs))

    @classmethod
    def _curved(cls, result: Result) -> Self:
        by_row = []
        for pair in result.pairs:
            # Only an RBF kernel has a centre other than 0, and any centre gives it the same f.
            f = pair.solution.f
            centre, support = f.centre, pair.solution.support[: len(f.beta)]  # none if f is flat
            by_row.append(Terms(pair.rows[support], f.beta, f.offset))
            del f  # it has a copy of the pair's support vectors
        rows = np.unique(np.concatenate([terms.support for terms in by_row]))
        points = result.X[rows]
        points -= centre
        pairs = (terms._replace(support=rows.searchsorted(terms.support)) for terms in by_row)
        return cls(result.model.kernel_, centre, points, tuple(pairs))

    def __call__(self, X: Floats) -> Floats:
        """Each pair's f on encoded rows, as (rows, pairs)."""
        return np.hstack([settle_ties(f(X)[:, None], [f]) for f in self._expansions()])

    def _expansions(self) -> Iterator[Expansion]:
        """Each copies its points, so they are made one at a time."""
        for support, beta, offset in self.pairs:
            yield Expansion(self.kernel, self.centre, self.points[support], beta, offset)
