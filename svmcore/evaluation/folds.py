"""Which rows are held out together, and what the solver sees of the others."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from svmcore.data.classes import class_order
from svmcore.data.dataset import Dataset
from svmcore.data.preprocess import Preprocessor, encoded_width
from svmcore.data.table import is_numeric
from svmcore.errors import DataError
from svmcore.kernels import Floats, Ints
from svmcore.wording import counted, quoted_list

FOLDS = 5
SEED = 0  # the same data always gets the same folds, so that settings can be compared
MAX_ROWS = 20_000  # enough to pin an accuracy down to well under one point
MAX_CELLS = 4_000_000  # 32 MB a copy, and a fold needs a few
MIN_ROWS = 200  # however wide the table, a smaller sample would say too little
# So few different rows, so often repeated, come from features with few values and not from
# copying. New rows will repeat them too, so hiding every copy would misjudge the model.
FEW_PATTERNS, MANY_REPEATS = 100, 5


@dataclass(frozen=True, eq=False)
class Fold:
    """One split, encoded by a preprocessor that has seen only its training rows."""

    preprocessor: Preprocessor
    X: Floats
    y: Ints
    held_out: Ints  # positions among the rows that were split
    held_X: Floats
    held_y: Ints


@dataclass(frozen=True, eq=False)
class Folds:
    """Some of a dataset's rows, each with the fold that holds it out."""

    rows: Ints  # into the dataset
    fold: Ints  # (rows,), from 0
    notes: tuple[str, ...]

    def __len__(self) -> int:
        return int(self.fold.max()) + 1

    def splits(self) -> list[tuple[Ints, Ints]]:
        """Training and held-out positions in `rows`, as scikit-learn's `cv` takes them."""
        return [
            (np.flatnonzero(self.fold != fold), np.flatnonzero(self.fold == fold))
            for fold in range(len(self))
        ]

    def encoded(self, dataset: Dataset, standardise: bool) -> Iterator[Fold]:
        for kept, held in self.splits():
            training, testing = self.rows[kept], self.rows[held]
            preprocessor = Preprocessor(standardise)
            X = preprocessor.fit_transform(dataset.features.iloc[training])
            held_X = preprocessor.transform(dataset.features.iloc[testing])
            yield Fold(preprocessor, X, dataset.y[training], held, held_X, dataset.y[testing])


def make_folds(
    dataset: Dataset, folds: int = FOLDS, max_rows: int = MAX_ROWS, max_cells: int = MAX_CELLS
) -> Folds:
    """Stratified folds that keep identical rows together, over a sample if there are too many."""
    total = len(dataset.y)
    rows = sample(dataset, np.arange(total), max_rows, max_cells)
    result = split_rows(dataset, rows, folds)
    if len(rows) == total:
        return result
    note = (
        f"A stratified random sample of {len(rows):,} of the {total:,} rows was used. "
        "A model fitted on all of them usually does as well or a little better."
    )
    return replace(result, notes=(note, *result.notes))


def split_rows(dataset: Dataset, rows: Ints, folds: int) -> Folds:
    y = dataset.y[rows]
    group, notes = _groups(dataset.features.iloc[rows])
    sizes = np.bincount(y, minlength=len(dataset.classes))
    # Identical rows with different labels count for the rarest of their classes.
    by_rarity = np.argsort(sizes[y], kind="stable")
    label = y[by_rarity[np.unique(group[by_rarity], return_index=True)[1]]]
    different = np.bincount(label, minlength=len(sizes))
    if (different >= 2).sum() < 2:
        short = [dataset.classes[code] for code in np.flatnonzero(different < 2)]
        raise DataError(
            "Holding rows out needs two classes with at least two different rows each, and "
            f"there are too few of {quoted_list(short)}. Add rows."
        )
    # Dealt like cards, class by class. StratifiedGroupKFold takes seconds on 20,000 groups, and
    # StratifiedKFold objects to a class with fewer rows than there are folds.
    shuffled = np.random.RandomState(SEED).permutation(len(label))
    # In the classes' usual order, so that the choice of the +1 class moves no row.
    turn = pd.Index(class_order(dataset.classes)).get_indexer(dataset.classes)
    dealt = shuffled[np.argsort(turn[label[shuffled]], kind="stable")]
    fold = np.argsort(dealt) % folds
    if tiny := [dataset.classes[code] for code in np.flatnonzero(different < FOLDS)]:
        notes.append(
            f"There are fewer than {FOLDS} different rows of {quoted_list(tiny)}, so the scores "
            "are rough. A held-out row whose class has no other rows always counts as wrong."
        )
    return Folds(rows, fold[group], tuple(notes))


def sample(dataset: Dataset, rows: Ints, max_rows: int, max_cells: int) -> Ints:
    """As many of `rows` as fit, in the classes' proportions, with a few of even the rarest."""
    size = min(max_rows, max(max_cells // _width(dataset), MIN_ROWS))
    if len(rows) <= size:
        return rows
    shuffled = np.random.RandomState(SEED).permutation(rows)
    y = dataset.y[shuffled]
    quotas = np.maximum(np.rint(np.bincount(y) * size / len(y)).astype(int), FOLDS)
    return np.sort(np.concatenate([shuffled[y == code][:n] for code, n in enumerate(quotas)]))


def fingerprints(features: pd.DataFrame) -> NDArray[np.uint64]:
    """One number a row, equal for rows with the same values."""
    # Whole numbers and −0.0 would otherwise differ from the equal floats.
    alike = {name: col + 0.0 if is_numeric(col) else col for name, col in features.items()}
    return pd.util.hash_pandas_object(pd.DataFrame(alike, copy=False), index=False).to_numpy()


def _width(dataset: Dataset) -> int:
    """The number of features after one-hot encoding."""
    text = dataset.features.select_dtypes(exclude="number")
    numbers = dataset.features.shape[1] - text.shape[1]
    return numbers + sum(encoded_width(column.nunique()) for _, column in text.items())


def _groups(features: pd.DataFrame) -> tuple[Ints, list[str]]:
    """Numbers from 0, shared by rows that must stay in one fold."""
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
