"""Each feature's share in how far a row's f(x) lies from the average row's, for any kernel."""

from collections.abc import Callable

import numpy as np

from svmcore.experiment.splitters import SEED
from svmcore.kernels import Floats, Ints

MOST_STARTS = 100  # enough to settle the largest shares
MOST_PLAYERS = 200  # features that get a turn of their own
# Each start costs two decision values a feature, so a wide table or a large model gets fewer.
MOST_CELLS = 2_000_000
MOST_KERNEL_VALUES = 30_000_000


def affordable_starts(features: int, columns: int, support_vectors: int) -> int:
    decisions = min(MOST_CELLS // columns, MOST_KERNEL_VALUES // max(support_vectors, 1))
    return int(np.clip(decisions // (2 * (min(features, MOST_PLAYERS) + 1)), 1, MOST_STARTS))


def shapley_values(
    f: Callable[[Floats], Floats], row: Floats, starts: Floats, feature: Ints
) -> Floats:
    """Shares that sum to f(row) less the mean f of `starts`, which are (rows, columns).

    Each start is turned into `row` one feature at a time, and a feature is given the mean change
    in f that it makes. `feature` numbers the feature behind each column, from 0.
    """
    moves = np.bincount(feature, ((starts - row) ** 2).sum(axis=0))
    players = min(len(moves), MOST_PLAYERS)
    # Past the limit, those that differ the least move together, and split their share evenly.
    player = np.minimum(np.argsort(np.argsort(-moves, kind="stable")), players - 1)
    # An order and its reverse together share out what any two features do jointly in equal halves.
    turns = np.random.RandomState(SEED).rand(len(starts), players).argsort(axis=1)
    turns, starts = np.concatenate([turns, players - 1 - turns]), np.tile(starts, (2, 1))
    changed = turns[:, None, player[feature]] < np.arange(players + 1)[:, None]
    steps = np.where(changed, row, starts[:, None])  # (orders, players + 1, columns)
    values = f(steps.reshape(-1, len(row))).reshape(len(turns), -1)
    shares = np.take_along_axis(np.diff(values), turns, axis=1).mean(axis=0)
    return (shares / np.bincount(player))[player]
