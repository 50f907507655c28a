"""Turning a small dataset into points that can be moved."""

from dataclasses import replace

from pandas.api.types import is_numeric_dtype

from svmcore.data.dataset import Dataset
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.sources import MAX_COORDINATE, MAX_POINTS, Drawn


def drawing_of(experiment: Experiment, dataset: Dataset | None) -> Drawn | None:
    """The experiment's rows as a drawing, or None if they are too many or not plain numbers."""
    if isinstance(experiment.source, Drawn):
        return experiment.source
    if dataset is None:
        return None
    features = dataset.features
    rows, columns = features.shape
    if rows > MAX_POINTS or columns > 2 or not all(map(is_numeric_dtype, features.dtypes)):
        return None
    X = features.to_numpy(dtype=float)
    if not (abs(X) <= MAX_COORDINATE).all():  # gaps fail this too
        return None
    return Drawn(
        tuple(map(tuple, X.tolist())),
        tuple(dataset.y.tolist()),
        tuple(features.columns),
        dataset.classes,
        dataset.label,
        experiment.private,
    )


def with_drawing(experiment: Experiment, drawing: Drawn) -> Experiment:
    return replace(experiment, source=drawing, roles=None)
