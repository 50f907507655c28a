"""The settings that a table opens with. They go by its shape, and never by a score."""

from dataclasses import dataclass, replace

import numpy as np

from svmcore.data.dataset import Dataset
from svmcore.experiment.folds import encoded_columns
from svmcore.experiment.result import Result, fit
from svmcore.experiment.settings import TABLE_SETTINGS, Settings

SMALL_ROWS = 100  # an exercise or a lecture's example, whose own numbers the user wants to see
# With fewer rows a feature, a line separates almost any labels. What can be drawn is exempt.
ROWS_A_FEATURE, DRAWABLE_FEATURES = 4, 3
WIDE_COLUMNS = 1_000  # as in text: with so many, a curved boundary adds only time
# On noisy rows an RBF fit's time grows about as rows² × columns, until further columns stop adding
# support vectors. This much takes some five seconds, and cross-validation three times that.
MOST_CURVED_WORK, COLUMNS_THAT_COST = 6e9, 100
UNEVEN = 1.2  # the largest class over the smallest; below this, weights would change nothing much


@dataclass(frozen=True)
class Opening:
    settings: Settings
    reason: str  # one plain line


def opening_for(dataset: Dataset) -> Opening:
    rows, columns = len(dataset.y), encoded_columns(dataset)
    if _is_exercise(dataset, columns):
        reason = "A line separates this small table, so it opens on its hard margin, unscaled."
        return Opening(Settings(), reason)
    if columns >= min(WIDE_COLUMNS, rows) and columns > DRAWABLE_FEATURES:
        kernel, reason = "linear", "Opened as linear, which is enough with so many features"
    elif rows**2 * min(columns, COLUMNS_THAT_COST) > MOST_CURVED_WORK:
        kernel, reason = "linear", "Opened as linear, since RBF would be slow on so many rows"
    else:
        kernel, reason = "rbf", "Opened with RBF, which can follow a curved boundary"
    sizes = np.bincount(dataset.y)
    balanced = bool(sizes.max() > UNEVEN * sizes.min())
    if balanced:
        reason += f", and balanced, as its classes have {sizes.min():,} to {sizes.max():,} rows"
    return Opening(replace(TABLE_SETTINGS, kernel=kernel, balanced=balanced), f"{reason}.")


def _is_exercise(dataset: Dataset, columns: int) -> bool:
    rows = len(dataset.y)
    return (
        len(dataset.classes) == 2
        and rows <= SMALL_ROWS
        and (columns <= DRAWABLE_FEATURES or rows >= ROWS_A_FEATURE * columns)
        and not dataset.features.isna().any(axis=None)  # the line would rest on filled-in values
        and isinstance(fit(dataset, Settings()), Result)
    )
