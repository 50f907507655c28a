"""Columns that predict the label almost by themselves, as one filled in afterwards would."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.model_selection import StratifiedKFold
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import gen_batches

from svmcore.data.classes import is_numeric
from svmcore.data.dataset import Dataset
from svmcore.experiment.splitters import SEED
from svmcore.kernels import Floats, Ints
from svmcore.wording import percent, quoted

SUSPICIOUS = 0.95  # balanced accuracy; honest measurements of one thing seldom reach it
# Good measurements come in sets, like a petal's length and width. So short of NEARLY_PERFECT, a
# column is suspect only if no other reaches RIVAL.
NEARLY_PERFECT, RIVAL = 0.97, 0.9
FEWEST_ROWS, FEWEST_OF_A_CLASS = 40, 5  # with fewer, chance can do as well
ROWS_A_CLASS = 500  # enough to tell 95% from 90%
MOST_TRIED = 100  # each column costs three small trees
MOST_SHOWN = 3
RANKED_CELLS = 500_000


@dataclass(frozen=True)
class Leak:
    feature: str
    label: str
    score: float  # held-out balanced accuracy, from this feature alone
    by_gaps: bool  # whether a cell is empty is enough

    def __str__(self) -> str:
        what = f"Whether {quoted(self.feature)} is empty" if self.by_gaps else quoted(self.feature)
        return (
            f"{what} predicts {quoted(self.label)} almost by itself ({percent(self.score, 0)} "
            "balanced accuracy). If it is known only after the outcome, it is a leak: it flatters "
            "the scores, and should be left out."
        )


def find_leaks(dataset: Dataset) -> tuple[Leak, ...]:
    """The most suspicious first."""
    rows = _even_sample(dataset.y)
    y = dataset.y[rows]
    if len(rows) < FEWEST_ROWS or len(np.unique(y)) < 2 or dataset.features.shape[1] < 2:
        return ()
    features = dataset.features.iloc[rows]
    splits, scores = list(StratifiedKFold(3, shuffle=True, random_state=SEED).split(rows, y)), {}
    for name in most_telling(features, y, MOST_TRIED):
        column = features[name]
        # A category may need a leaf of its own, but a number gets a few ranges for each class.
        leaves = 3 * len(dataset.classes) if is_numeric(column) else None
        scores[name] = _score_alone(_ranks(column), y, splits, leaves)
    alone, leaks = sum(score >= RIVAL for score in scores.values()) == 1, []
    for name, score in scores.items():
        if score >= (SUSPICIOUS if alone else NEARLY_PERFECT):
            gaps = features[name].isna().to_numpy(float)
            by_gaps = _score_alone(gaps, y, splits, 2) >= SUSPICIOUS
            leaks.append(Leak(name, dataset.label, score, by_gaps))
    return tuple(sorted(leaks, key=lambda leak: -leak.score)[:MOST_SHOWN])


def most_telling(features: pd.DataFrame, y: Ints, count: int) -> list[str]:
    """All the columns or, of more than `count`, those whose ranks differ the most by class."""
    if features.shape[1] <= count:
        return list(features.columns)
    # Ranking takes several copies, so a wide table is ranked a few columns at a time.
    runs = gen_batches(features.shape[1], max(RANKED_CELLS // len(features), 1))
    spread = pd.concat([_rank_spread(features.iloc[:, run], y) for run in runs])
    return list(spread.nlargest(count).index)


def _rank_spread(features: pd.DataFrame, y: Ints) -> pd.Series:
    """How much each column's mean rank varies from class to class."""
    numbers = features.select_dtypes("number")
    values = np.nan_to_num(numbers.to_numpy(float), nan=-np.inf)
    ranks = pd.DataFrame(rankdata(values, axis=0), columns=numbers.columns)
    for name in features.columns.difference(numbers.columns, sort=False):
        # Categories have no order, so each takes the mean class of its rows.
        ranks[name] = rankdata(pd.Series(y).groupby(_ranks(features[name])).transform("mean"))
    return ranks.groupby(y).mean().std()


def _even_sample(y: Ints) -> Ints:
    shuffled = np.random.RandomState(SEED).permutation(len(y))
    members = [shuffled[y[shuffled] == code][:ROWS_A_CLASS] for code in range(y.max() + 1)]
    return np.concatenate(
        [rows[: len(rows) * (len(rows) >= FEWEST_OF_A_CLASS)] for rows in members]
    )


def _ranks(column: pd.Series) -> Floats:
    """Trees work in float32, which would merge close numbers. A gap is a value of its own."""
    return pd.factorize(column, sort=True)[0].astype(float)


def _score_alone(x: Floats, y: Ints, splits: list[tuple[Ints, Ints]], leaves: int | None) -> float:
    weights, right = 1 / np.bincount(y)[y], np.zeros(len(y))
    for kept, held in splits:
        tree = DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=SEED)
        tree.fit(x[kept, None], y[kept], sample_weight=weights[kept])
        right[held] = tree.predict(x[held, None]) == y[held]
    return float(np.average(right, weights=weights))
