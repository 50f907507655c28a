"""A user's fitted SVC or Pipeline as the `Result` that the pages show. Nothing is fitted again."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted, column_or_1d

from svmcore.data import limits
from svmcore.data.cells import unique_names
from svmcore.data.dataset import Dataset
from svmcore.data.preprocess import Preprocessor
from svmcore.errors import DataError
from svmcore.estimator import SVC
from svmcore.estimator.training_rows import check_training_rows, on_dense_rows
from svmcore.experiment.result import Result
from svmcore.experiment.settings import KERNELS, Settings
from svmcore.experiment.sources import COLUMNS, LABEL
from svmcore.kernels import Floats, Ints


@dataclass(frozen=True)
class _OwnSettings(Settings):
    def __post_init__(self) -> None:
        """The ranges of the app's controls do not bind a model made elsewhere."""


def result_of(model: SVC | Pipeline, X: Any, y: Any, needs_features: bool = True) -> Result:
    """X and y are the rows that `model` was fitted on, in the same order.

    Without `needs_features`, rows that are no dense table of numbers give a result with none.
    """
    *steps, svc = _steps(model)
    if not isinstance(svc, SVC):
        kind = f"{type(svc).__module__}.{type(svc).__name__}"
        hint = " Pass its best_estimator_." if hasattr(svc, "best_estimator_") else ""
        raise TypeError(f"Expected svmcore.SVC or a Pipeline that ends in one, not {kind}.{hint}")
    check_is_fitted(svc)
    # Only standardising is undone, as on the pages. After any other step, what is shown is what
    # the SVC saw, since a boundary there need not be one in the user's columns.
    scaler = steps.pop() if steps and _standardises(steps[-1]) else None
    names = list(X.columns) if isinstance(X, pd.DataFrame) else None
    row_names = X.index if isinstance(X, pd.DataFrame) else None
    for step in steps:
        X, names = step.transform(X), _names_after(step, names)
    seen = X if scaler is None else scaler.transform(X)
    labels: Ints = pd.Index(svc.classes_).get_indexer(column_or_1d(y))  # read as `fit` reads it
    check_training_rows(svc, seen, labels)
    if labels.min() < 0:
        raise DataError(
            "A class whose rows all weigh 0 has no place in the model, and cannot be shown. Leave "
            "its rows out, which gives the same model."
        )

    if not _is_table(svc, seen) and needs_features:
        raise DataError(
            "This model's rows are no table of numbers, so only alpha_table can show it."
        )
    if _is_table(svc, seen) and (needs_features or not sparse.issparse(seen)):
        seen = _dense(seen)
        columns = _column_names(names, seen.shape[1], bool(steps))
        features, shown = pd.DataFrame(_dense(X), columns=columns), on_dense_rows(svc, seen)
    else:
        seen, scaler = np.empty((len(labels), 0)), None
        features, shown = pd.DataFrame(seen), on_dense_rows(svc, None)
    dataset = _dataset(features, labels, svc.classes_, row_names)
    settings = _settings(svc, scaler is not None)
    return Result(settings, dataset, _preprocessor(features, scaler), seen, shown)


def _is_table(svc: SVC, X: Any) -> bool:
    if svc.kernel == "precomputed":
        return False
    return (
        not callable(svc.kernel)
        or sparse.issparse(X)
        or (np.ndim(X) == 2 and np.asarray(X).dtype.kind in "biuf")
    )


def _preprocessor(features: pd.DataFrame, scaler: StandardScaler | None) -> Preprocessor:
    """One that does what the scaler did, or nothing."""
    names = list(features.columns)
    if not names:
        return Preprocessor()
    scales = (
        [(0.0, 1.0)] * len(names)
        if scaler is None
        else zip(scaler.mean_, scaler.scale_, strict=True)
    )
    return Preprocessor.restored(
        dict.fromkeys(names, 0.0), {}, dict(zip(names, scales, strict=True))
    )


def _steps(model: Any) -> list[Any]:
    if not isinstance(model, Pipeline):
        return [] if model in (None, "passthrough") else [model]
    return [inner for _, step in model.steps for inner in _steps(step)]


def _standardises(step: Any) -> bool:
    return isinstance(step, StandardScaler) and step.with_mean and step.with_std


def _names_after(step: Any, names: list[Any] | None) -> list[Any] | None:
    """A step need not name its output."""
    try:
        return list(step.get_feature_names_out(names))
    except (AttributeError, ValueError):
        return None


def _column_names(names: list[Any] | None, count: int, transformed: bool) -> list[str]:
    if names is None:
        few = {1: ["x"], 2: list(COLUMNS)}
        names = few.get(count) or [f"x{j + 1}" for j in range(count)]
    return unique_names(f"{name}, transformed" if transformed else name for name in names)


def _dense(X: Any) -> Floats:
    if sparse.issparse(X):
        limits.check_size(0, cells=math.prod(X.shape))
        X = X.toarray()
    return np.asarray(X, dtype=np.float64)


def _dataset(features: pd.DataFrame, codes: Ints, classes: Any, index: pd.Index | None) -> Dataset:
    rows = np.arange(len(codes))
    plain = index is None or index.equals(pd.RangeIndex(len(rows)))
    return Dataset(
        features=features,
        y=codes,
        classes=tuple(map(str, classes)),
        rows=rows,
        lines=rows + 1,
        names=None if plain or index is None else np.array(list(map(str, index)), dtype=object),
        label=LABEL,
        notes=(),
    )


def _settings(svc: SVC, standardised: bool) -> Settings:
    hard = math.isinf(svc.C)
    return _OwnSettings(
        kernel=svc.kernel if svc.kernel in tuple(KERNELS) else "given",
        hard=hard,
        C=1.0 if hard else svc.C,
        gamma=None if svc.gamma == "scale" else getattr(svc.kernel_, "gamma", None),
        degree=svc.degree,
        coef0=svc.coef0,
        standardise=standardised,
        balanced=svc.class_weight == "balanced" and not hard,
    )
