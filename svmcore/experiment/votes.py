"""What a model says of some rows: the winner, and how the pairs of classes voted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields

import numpy as np

from svmcore.errors import DataError
from svmcore.estimator import SVC
from svmcore.estimator.ties import later_wins
from svmcore.experiment.decision_rule import AT_THE_BOUNDARY, DecisionRule
from svmcore.kernels import Floats, Ints

# Rows are judged in blocks of this many cells, counting features and pairs, to bound the memory.
BLOCK_CELLS = 500_000
BLOCK_ROWS = 4_000  # and to leave room for a progress report, whatever the model's size
DECIMALS = 7  # rows on a margin tie, and the solver's rounding must not rank them


@dataclass(frozen=True, eq=False)
class Votes:
    """One entry a row. Classes are indexes into the dataset's.

    A class's lead is the f(x) of the pair in which it does worst, signed in its favour. It is
    above 0 only if the class beats every rival, and for two classes it is just −f(x) or f(x).
    """

    winner: Ints
    runner_up: Ints
    decision: Floats  # f(x) of those two classes' pair, in which the later class is +1
    counts: Ints  # (rows, classes): how many pairs each class wins
    leads: Floats  # (rows, classes); −∞ for a class that the model never saw
    probability: Floats  # of the +1 class of two, or of the winner; NaN without a calibration

    def take(self, rows: Ints) -> "Votes":
        return Votes(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def joined(cls, parts: Iterable["Votes"]) -> "Votes":
        columns = zip(*([getattr(p, f.name) for f in fields(cls)] for p in parts), strict=True)
        return cls(*map(np.concatenate, columns))


def blocks(rows: int, features: int, classes: int) -> Iterator[slice]:
    step = min(max(BLOCK_CELLS // (features + classes**2), 1), BLOCK_ROWS)
    return (slice(start, start + step) for start in range(0, rows, step))


def vote(model: SVC, X: Floats, classes: int, rule: DecisionRule = AT_THE_BOUNDARY) -> Votes:
    """The votes on encoded rows, of a model fitted on some or all of the `classes` indexes."""
    with np.errstate(over="ignore", invalid="ignore"):
        return Votes.joined(
            tally(model.pair_decisions(X[part]), model.classes_, classes, rule)
            for part in blocks(len(X), X.shape[1], classes)
        )


def tally(f: Floats, known: Ints, classes: int, rule: DecisionRule) -> Votes:
    """Count the votes in `f`, which has a column for each pair of the `known` classes."""
    if not np.isfinite(f).all():
        raise DataError(
            "A row has values so large that its decision value overflows. Correct or remove it."
        )
    rows = np.arange(len(f))
    negative, positive = known[np.array(np.triu_indices(len(known), 1))]
    # duels[row, i, j] is the f(x) of the pair of i and j, signed in favour of i.
    duels = np.full((len(f), classes, classes), np.nan)
    duels[:, positive, negative], duels[:, negative, positive] = f, -f
    victors = np.where(later_wins(f, rule.threshold), positive, negative) + classes * rows[:, None]
    counts = np.bincount(victors.ravel(), minlength=len(f) * classes).reshape(-1, classes)
    winner, runner_up = known[np.argsort(-counts[:, known], axis=1, kind="stable")[:, :2].T]
    decision = duels[rows, np.maximum(winner, runner_up), np.minimum(winner, runner_up)]
    leads = np.fmin.reduce(duels, axis=2)
    leads = np.where(np.isnan(leads), -np.inf, leads)
    return Votes(winner, runner_up, decision, counts, leads, rule.probability(f, winner))
