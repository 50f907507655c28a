"""Which rows are held out together, and what the solver sees of the others."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from svmcore.data.dataset import Dataset
from svmcore.data.preprocess import Preprocessor, encoded_width
from svmcore.errors import DataError
from svmcore.experiment.splitters import FOLDS, SEED, Assignment, at_random, by_group, by_time
from svmcore.kernels import Floats, Ints

MAX_ROWS = 20_000  # enough to pin an accuracy down to well under one point
MAX_CELLS = 4_000_000  # 32 MB a copy, and a fold needs a few
MIN_ROWS = 200  # however wide the table, a smaller sample would say too little

_SPLITTERS = {"rows": at_random, "group": by_group, "time": by_time}


@dataclass(frozen=True, eq=False)
class Fold:
    """One split, encoded by a preprocessor that has seen only its training rows."""

    preprocessor: Preprocessor
    X: Floats
    y: Ints
    held_out: Ints  # positions among the rows that were split
    held_X: Floats
    held_y: Ints


class Folds(Assignment):
    """Some of a dataset's rows, each with the fold that holds it out."""

    def __len__(self) -> int:
        return int(self.fold.max()) + 1

    @property
    def tested(self) -> Ints:
        """The positions in `rows` that some fold holds out."""
        return np.flatnonzero(self.fold >= 0)

    def splits(self) -> list[tuple[Ints, Ints]]:
        """Training and held-out positions in `rows`, as scikit-learn's `cv` takes them."""
        fold, splits = self.fold, []
        for place in range(len(self)):
            kept = (fold > place) | (fold < 0) if self.forward else fold != place
            splits.append((np.flatnonzero(kept), np.flatnonzero(fold == place)))
        return splits

    def encoded(self, dataset: Dataset, standardise: bool) -> Iterator[Fold]:
        for kept, held in self.splits():
            training, testing = self.rows[kept], self.rows[held]
            preprocessor = Preprocessor(standardise)
            X = preprocessor.fit_transform(dataset.features.iloc[training])
            held_X = preprocessor.transform(dataset.features.iloc[testing])
            yield Fold(preprocessor, X, dataset.y[training], held, held_X, dataset.y[testing])
            del X, held_X  # before the next fold's are made

    def weights(self, dataset: Dataset, balanced: bool) -> Floats:
        """For each of `rows`: what a right answer adds to the accuracy, or the balanced one."""
        weights = np.zeros(len(self.rows))
        weights[self.tested] = row_weights(dataset.y[self.rows[self.tested]], balanced)
        return weights


def row_weights(y: Ints, balanced: bool) -> Floats:
    """Weights that sum the right answers to the accuracy, or to the balanced accuracy."""
    weights = 1 / np.bincount(y)[y] if balanced else np.ones(len(y))
    return weights / weights.sum()


def make_folds(
    dataset: Dataset, folds: int = FOLDS, max_rows: int = MAX_ROWS, max_cells: int = MAX_CELLS
) -> Folds:
    """Folds as the dataset's split asks, over a sample if there are too many rows."""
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
    """Raises DataError unless every fold has two classes to learn from."""
    found = Folds(**vars(_SPLITTERS[dataset.split.kind](dataset, rows, folds)))
    y = dataset.y[found.rows]
    if any(len(np.unique(y[kept])) < 2 for kept, _ in found.splits()):
        raise DataError("Holding some rows out would leave only one class to learn from. Add rows.")
    return found


def sample(dataset: Dataset, rows: Ints, max_rows: int, max_cells: int) -> Ints:
    """As many of `rows` as fit, in the classes' proportions, with a few of even the rarest."""
    size = sample_size(encoded_columns(dataset), max_rows, max_cells)
    if len(rows) <= size:
        return rows
    shuffled = np.random.RandomState(SEED).permutation(rows)
    y = dataset.y[shuffled]
    quotas = np.maximum(np.rint(np.bincount(y) * size / len(y)).astype(int), FOLDS)
    return np.sort(np.concatenate([shuffled[y == code][:n] for code, n in enumerate(quotas)]))


def sample_size(columns: int, max_rows: int = MAX_ROWS, max_cells: int = MAX_CELLS) -> int:
    return min(max_rows, max(max_cells // columns, MIN_ROWS))


def encoded_columns(dataset: Dataset) -> int:
    """The number of features after one-hot encoding."""
    text = dataset.features.select_dtypes(exclude="number")
    numbers = dataset.features.shape[1] - text.shape[1]
    return numbers + sum(encoded_width(column.nunique()) for _, column in text.items())
