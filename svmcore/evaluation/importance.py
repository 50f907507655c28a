"""Which features matter: how much worse the held-out rows fare when one is shuffled."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from svmcore.data.dataset import Dataset
from svmcore.experiment.folds import make_folds
from svmcore.experiment.held_out import fold_models
from svmcore.experiment.leaks import most_telling
from svmcore.experiment.settings import Settings
from svmcore.experiment.splitters import SEED
from svmcore.experiment.votes import vote
from svmcore.kernels import Floats
from svmcore.progress import Progress, Update, unwatched

# Every feature costs a prediction of every row, so both are limited.
MAX_ROWS = 5_000
MAX_CELLS = 1_000_000
MAX_FEATURES = 100
# A small table is shuffled several times over, towards this many predictions a feature.
PREDICTIONS, MAX_SHUFFLES = 2_000, 10


@dataclass(frozen=True, eq=False)
class Importance:
    """Features from the most needed to the least, in units of balanced accuracy."""

    features: tuple[str, ...]
    loss: Floats
    error: Floats  # the standard error of the loss, from its spread over the folds
    notes: tuple[str, ...]


def measure_importance(
    dataset: Dataset, settings: Settings, progress: Progress = unwatched
) -> Importance:
    folds = make_folds(dataset, max_rows=MAX_ROWS, max_cells=MAX_CELLS)
    names = most_telling(dataset.features.iloc[folds.rows], dataset.y[folds.rows], MAX_FEATURES)
    weights, classes = folds.weights(dataset, balanced=True), len(dataset.classes)
    shuffles = min(max(PREDICTIONS // len(weights), 1), MAX_SHUFFLES)
    random = np.random.RandomState(SEED)
    losses = np.zeros((len(folds), len(names)))
    models = fold_models(dataset, settings, folds, progress)
    for place in range(len(folds)):
        fold, model = next(models)
        before = vote(model, fold.held_X, classes).winner == fold.held_y
        X, sources = np.tile(fold.held_X, (shuffles, 1)), np.array(fold.preprocessor.sources_)
        for index, name in enumerate(names):
            progress(
                Update(
                    f"fold {place + 1} of {len(folds)}", (place + index / len(names)) / len(folds)
                )
            )
            # A category's one-hot columns move as one. The values come from the training rows,
            # since a small fold has too few of its own to shuffle.
            columns = np.flatnonzero(sources == name)
            own = X[:, columns]
            X[:, columns] = fold.X[np.ix_(random.randint(len(fold.X), size=len(X)), columns)]
            after = vote(model, X, classes).winner.reshape(shuffles, -1) == fold.held_y
            X[:, columns] = own
            losses[place, index] = weights[fold.held_out] @ (before - after.mean(axis=0))
        del fold, model
    spread = pd.DataFrame(losses).std().to_numpy()  # NaN for a lone fold, as two times make
    loss, error = losses.sum(axis=0), spread * np.sqrt(len(folds))
    order, notes = np.argsort(-loss, kind="stable"), folds.notes
    if len(names) < (total := dataset.features.shape[1]):
        notes += (
            f"Of the {total:,} features, only the {len(names)} that differ the most by class "
            "were tried.",
        )
    return Importance(tuple(names[i] for i in order), loss[order], error[order], notes)
