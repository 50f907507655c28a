"""A table of rows put to the model, and scored if it comes with labels."""

from dataclasses import dataclass

import numpy as np

from svmcore.data.cells import Cells
from svmcore.data.dataset import Dataset
from svmcore.evaluation.scores import Scores, score
from svmcore.experiment.scored import Scored
from svmcore.experiment.splitters import fingerprints
from svmcore.experiment.table_model import TableModel
from svmcore.progress import Progress, unwatched
from svmcore.wording import counted


@dataclass(frozen=True, eq=False)
class Prediction:
    scored: Scored
    scores: Scores | None  # of the rows that have a class
    familiar: bool  # whether the model is known to have been fitted on every one of those rows
    notes: tuple[str, ...]


def predict(
    model: TableModel, cells: Cells, training: Dataset | None, progress: Progress = unwatched
) -> Prediction:
    """Raises DataError if the cells lack a feature. A saved model has no `training` rows."""
    scored = model.score(cells, progress)
    y, notes = scored.y, list(scored.notes)
    known = np.flatnonzero(y >= 0)
    if not len(known):
        return Prediction(scored, None, False, tuple(notes))

    scores = score(y[known], scored.votes.take(known), model.classes, np.array([model.majority]))
    if len(known) < len(y):
        unknown = counted(len(y) - len(known), "row")
        notes.append(f"The scores leave out {unknown} with no class that the model knows.")
    if training is None:
        notes.append("If the model was fitted on any of these rows, that flatters the scores.")
        return Prediction(scored, scores, False, tuple(notes))
    seen = np.isin(fingerprints(scored.rows.features)[known], fingerprints(training.features))
    if seen.any() and not seen.all():
        notes.append(
            f"The model was fitted on the same features as {seen.sum():,} of the "
            f"{len(known):,} rows scored, which may flatter the scores."
        )
    return Prediction(scored, scores, bool(seen.all()), tuple(notes))
