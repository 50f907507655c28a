"""A table of rows put to the model, and scored if it comes with labels."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from svmcore.data.matching import match_columns
from svmcore.data.table import Table
from svmcore.evaluation.folds import fingerprints
from svmcore.evaluation.scores import Scores, score
from svmcore.experiment.result import Result
from svmcore.experiment.votes import Votes, blocks, vote
from svmcore.kernels import Ints
from svmcore.progress import Progress, Update, unwatched
from svmcore.wording import counted


@dataclass(frozen=True, eq=False)
class Prediction:
    """One entry for each row of `table`, in its order."""

    table: Table
    classes: tuple[str, ...]
    features: pd.DataFrame  # as the model takes them
    votes: Votes
    y: Ints  # −1 for a row with no label, or with one that the model does not know
    scores: Scores | None  # of the rows that have a class
    familiar: bool  # whether the model was fitted on every one of those rows
    notes: tuple[str, ...]


def predict(
    result: Result, table: Table, training: Table, progress: Progress = unwatched
) -> Prediction:
    """Raises DataError if the table lacks a feature. `training` is the table that was fitted."""
    dataset, total = result.dataset, len(table.frame)
    matched = match_columns(table, dataset, training)
    features, notes, y = matched.features, list(matched.notes), np.full(total, -1)
    if matched.labels is not None:
        y = pd.Index(dataset.classes, dtype="str").get_indexer(matched.labels)

    parts = []
    for part in blocks(total, result.X.shape[1], len(dataset.classes)):
        progress(Update(f"row {part.start + 1:,} of {total:,}", part.start / total))
        X = result.preprocessor.transform(features.iloc[part])
        parts.append(vote(result.model, X, len(dataset.classes)))
    votes = Votes.joined(parts)

    known, scores, familiar = np.flatnonzero(y >= 0), None, table is training
    if len(known):
        scores = score(y[known], votes.take(known), dataset.classes, dataset.y)
        if len(known) < total:
            unknown = counted(total - len(known), "row")
            notes.append(f"The scores leave out {unknown} with no class that the model knows.")
        if not familiar:
            seen = np.isin(fingerprints(features)[known], fingerprints(dataset.features))
            familiar = bool(seen.all())
            if seen.any() and not familiar:
                notes.append(
                    f"The model was fitted on the same features as {seen.sum():,} of the "
                    f"{len(known):,} rows scored, which may flatter the scores."
                )
    return Prediction(table, dataset.classes, features, votes, y, scores, familiar, tuple(notes))
