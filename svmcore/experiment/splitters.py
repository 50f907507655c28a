"""Giving each row a fold: at random, by group, or by time."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import StratifiedGroupKFold, TimeSeriesSplit
from sklearn.utils import gen_batches

from svmcore.data.cells import text_columns
from svmcore.data.classes import class_order
from svmcore.data.dataset import Dataset
from svmcore.data.split import group_numbers, time_order
from svmcore.errors import DataError
from svmcore.kernels import Ints
from svmcore.wording import counted, quoted, quoted_list

FOLDS = 5
SEED = 0  # the same data always gets the same folds, so that settings can be compared
# So few different rows, so often repeated, come from features with few values and not from
# copying. New rows will repeat them too, so hiding every copy would misjudge the model.
FEW_PATTERNS, MANY_REPEATS = 100, 5
# StratifiedGroupKFold takes seconds on many more, and so many groups even out when dealt.
MOST_BALANCED_GROUPS = 1_000
HASHED_CELLS = 500_000


@dataclass(frozen=True, eq=False)
class Assignment:
    """Arrays have an entry for each of `rows`."""

    rows: Ints  # into the dataset
    fold: Ints  # from 0, or −1 for the earliest rows, which nothing comes before to test them
    groups: Ints  # from 0, and equal for rows that are not independent of each other
    notes: tuple[str, ...]
    forward: bool = False  # fold 0 is the latest, and each is fitted only on earlier rows


def at_random(dataset: Dataset, rows: Ints, folds: int) -> Assignment:
    """In the classes' proportions, with identical rows together."""
    groups, notes = _copies(dataset.features.iloc[rows])
    classes, rare = _group_classes(dataset, rows, groups, "different rows")
    return Assignment(rows, _dealt(classes, folds)[groups], groups, (*notes, *rare))


def by_group(dataset: Dataset, rows: Ints, folds: int) -> Assignment:
    assert dataset.split_values is not None
    name, y = quoted(dataset.split.column), _usual_classes(dataset, rows)
    groups = group_numbers(dataset.split_values.iloc[rows])
    note = (
        f"Rows with the same {name} ({counted(groups.max() + 1, 'group')}) are held out together, "
        "so the scores are those for groups that the model has not met."
    )
    joined = _joined(groups, _copies(dataset.features.iloc[rows])[0])
    # Where chance likenesses chain many groups into one, they are not copies.
    if np.bincount(joined).max() <= max(np.bincount(groups).max(), len(rows) / (2 * folds)):
        groups = joined
    classes, rare = _group_classes(dataset, rows, groups, f"{name} groups")
    fold = _dealt(classes, folds)[groups]
    if len(classes) <= MOST_BALANCED_GROUPS and not rare:
        splitter = StratifiedGroupKFold(folds, shuffle=True, random_state=SEED)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of a class with few rows, which has its own note
            for place, (_, held) in enumerate(splitter.split(rows, y, groups)):
                fold[held] = place
    return Assignment(rows, np.unique(fold, return_inverse=True)[1], groups, (note, *rare))


def by_time(dataset: Dataset, rows: Ints, folds: int) -> Assignment:
    """Rows of one time stay together. A period is tested once two classes have come before it."""
    assert dataset.split_values is not None
    name, order = quoted(dataset.split.column), time_order(dataset.split_values)[rows]
    notes = [f"Rows are tested only by models fitted on rows with an earlier {name}."]
    if undated := int((order < 0).sum()):
        notes.append(f"The scores leave out {counted(undated, 'row')} with no {name}.")
    rows = rows[order >= 0]
    times, order = np.unique(order[order >= 0], return_inverse=True)
    fold = np.full(len(rows), -1)
    splits = _periods(len(times), folds)
    for place, (earlier, period) in enumerate(reversed(splits)):
        if len(np.unique(dataset.y[rows[order <= earlier[-1]]])) >= 2:
            fold[(order >= period[0]) & (order <= period[-1])] = place
    if len(np.unique(dataset.y[rows[fold >= 0]])) < 2:
        raise DataError(
            f"Testing later rows on earlier ones needs two classes both early and late in {name}. "
            "Choose another time column, or hold rows out at random."
        )
    return Assignment(rows, fold, np.arange(len(rows)), tuple(notes), forward=True)


def fingerprints(features: pd.DataFrame) -> NDArray[np.uint64]:
    """One number a row, equal for rows with the same values."""
    # A weight goes with a column's place, so that a row's number owes nothing to the other rows.
    drawn = np.random.default_rng(SEED).integers(2**64, size=features.shape[1], dtype=np.uint64)
    weights, is_text = drawn | np.uint64(1), features.columns.isin(text_columns(features))
    found = np.zeros(len(features), dtype=np.uint64)
    for place in np.flatnonzero(is_text):
        column = features.iloc[:, place]
        found += pd.util.hash_pandas_object(column, index=False).to_numpy() * weights[place]
    # A few columns at a time, so that the table is never copied whole.
    for run in gen_batches(len(weights), max(HASHED_CELLS // len(features), 1)):
        # Whole numbers and −0.0 would otherwise differ from the equal floats.
        numbers = features.iloc[:, run].loc[:, ~is_text[run]].to_numpy(float) + 0.0
        hashes = pd.util.hash_array(numbers.ravel()).reshape(numbers.shape)
        found += hashes @ weights[run][~is_text[run]]
    return found


def _periods(times: int, folds: int) -> list[tuple[Ints, Ints]]:
    if times <= 2:  # TimeSeriesSplit makes no fewer than two splits
        return [(np.array([0]), np.array([1]))] * (times == 2)
    return list(TimeSeriesSplit(min(folds, times - 1)).split(np.arange(times)))


def _copies(features: pd.DataFrame) -> tuple[Ints, list[str]]:
    """Numbers from 0, shared by rows that are copies of each other."""
    group, patterns = pd.factorize(fingerprints(features))
    repeats = len(group) - len(patterns)
    if len(patterns) <= FEW_PATTERNS and len(group) >= MANY_REPEATS * len(patterns):
        note = (
            f"The features take only {counted(len(patterns), 'combination')} of values, so "
            "identical rows are split like any others. If they are copies, the scores are too high."
        )
        return np.arange(len(group)), [note]
    note = (
        f"Identical rows ({counted(repeats, 'repeat')}) are held out together, so that no model is "
        "tested on a copy of a row that it was fitted on."
    )
    return group, [note] if repeats else []


def _joined(first: Ints, second: Ints) -> Ints:
    """The smallest groups that keep the rows of both groupings together."""
    size = len(first)
    links = coo_array((np.ones(size), (first, size + second)), shape=(2 * size, 2 * size))
    return pd.factorize(connected_components(links, directed=False)[1][first])[0]


def _group_classes(dataset: Dataset, rows: Ints, groups: Ints, noun: str) -> tuple[Ints, list[str]]:
    """The rarest class in each group, and a note on classes that too few groups have."""
    y, names = _usual_classes(dataset, rows), np.array(class_order(dataset.classes), dtype=object)
    by_rarity = np.argsort(np.bincount(y)[y], kind="stable")
    classes = y[by_rarity[np.unique(groups[by_rarity], return_index=True)[1]]]
    counts = np.bincount(np.unique(groups * len(names) + y) % len(names), minlength=len(names))
    if (counts >= 2).sum() < 2:
        raise DataError(
            f"Holding rows out needs two classes with at least two {noun} each, and there are too "
            f"few of {quoted_list(names[counts < 2].tolist())}. Add rows."
        )
    note = (
        f"There are fewer than {FOLDS} {noun} of {quoted_list(names[counts < FOLDS].tolist())}, so "
        "the scores are rough. A held-out row whose class has no other rows always counts as wrong."
    )
    return classes, [note] if (counts < FOLDS).any() else []


def _usual_classes(dataset: Dataset, rows: Ints) -> Ints:
    """Numbered in the classes' usual order, so that the choice of the +1 class moves no row."""
    return pd.Index(class_order(dataset.classes)).get_indexer(dataset.classes)[dataset.y[rows]]


def _dealt(classes: Ints, folds: int) -> Ints:
    """Like cards, class by class. StratifiedKFold objects to a class with fewer than `folds`."""
    shuffled = np.random.RandomState(SEED).permutation(len(classes))
    return np.argsort(shuffled[np.argsort(classes[shuffled], kind="stable")]) % folds
