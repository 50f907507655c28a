"""From the user's columns to the matrix that the solver sees."""

from collections.abc import Iterator, Mapping
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted

from svmcore.data.cells import text_columns
from svmcore.data.classes import class_text, natural_order
from svmcore.errors import DataError
from svmcore.kernels import Floats
from svmcore.wording import quoted_list

# Numbers are handled this many at a time, so that a large table is never copied whole.
_BLOCK_CELLS = 1_000_000
_UNSCALED = (0.0, 1.0)


def encoded_width(categories: int) -> int:
    """Two categories share one 0/1 column; otherwise each has its own."""
    return 1 if categories <= 2 else categories


class Preprocessor(TransformerMixin, BaseEstimator):
    """Fill gaps, one-hot encode categories and, if asked, standardise numbers.

    Output columns keep the order of the input. A category that was not seen in `fit` is neutral:
    it is equally far from each that was.

    Attributes:
        sources_: the input column behind each output column.
        offset_, scale_: (outputs,), with output = (value − offset_) / scale_.
        categories_: the categories of each text column. Of two, the second is the 1.
        fill_: what each column's gaps become: its median, or its most common category.
    """

    def __init__(self, standardise: bool = True) -> None:
        self.standardise = standardise

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        """Learn the fill values, categories and scales from these rows alone."""
        if len(X) == 0:
            raise DataError("There are no rows to learn from.")
        names = np.array(X.columns, dtype=object)
        fill: dict[str, float | str] = dict.fromkeys(names, 0.0)
        categories, scales = {}, dict[str, tuple[float, float]]()
        for name in text_columns(X):
            sizes = class_text(X[name]).value_counts().to_dict() or {"": 0}
            categories[name] = natural_order(sizes)
            fill[name] = max(categories[name], key=sizes.__getitem__)
        numbers = np.flatnonzero([name not in categories for name in names])
        for block, values in _blocks(X, numbers):
            medians = _medians(values)
            fill.update(zip(names[block], medians.tolist(), strict=True))
            if self.standardise:
                scaler = StandardScaler().fit(np.where(np.isnan(values), medians, values))
                own = zip(scaler.mean_, scaler.scale_, strict=True)
                scales.update(zip(names[block], own, strict=True))
        return self._keep(fill, categories, scales)

    @classmethod
    def restored(
        cls,
        fill: Mapping[str, float | str],
        categories: Mapping[str, tuple[str, ...]],
        scales: Mapping[str, tuple[float, float]],
    ) -> Self:
        """As it was after `fit`. `scales` holds the offset and scale of each scaled column."""
        return cls()._keep(fill, categories, scales)

    def transform(self, X: pd.DataFrame) -> Floats:
        """(rows, outputs), C-contiguous. Columns are found by name."""
        check_is_fitted(self)
        names = self.feature_names_in_.tolist()
        if X.columns.tolist() != names:
            if missing := [name for name in names if name not in X.columns]:
                raise DataError(f"The rows lack {quoted_list(missing)}, which the model needs.")
            X = X[names]
        result = np.empty((len(X), len(self.sources_)))
        for block, values in _blocks(X, self._numbers):
            outputs = self._starts[block]
            filled = np.where(np.isnan(values), self._medians[block], values)
            filled -= self.offset_[outputs]
            filled /= self.scale_[outputs]
            result[:, outputs] = filled
        for name, categories in self.categories_.items():
            encoded = _one_hot(class_text(X[name]).fillna(self.fill_[name]), categories)
            start = self._starts[X.columns.get_loc(name)]
            result[:, start : start + encoded.shape[1]] = encoded
        return result

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """A number column keeps its name; a category's column is "name = category"."""
        check_is_fitted(self)
        result = []
        for name in self.feature_names_in_:
            if categories := self.categories_.get(name):
                marked = categories[-encoded_width(len(categories)) :]
                result += [f"{name} = {category}" for category in marked]
            else:
                result.append(name)
        return np.array(result, dtype=object)

    def _keep(
        self,
        fill: Mapping[str, float | str],
        categories: Mapping[str, tuple[str, ...]],
        scales: Mapping[str, tuple[float, float]],
    ) -> Self:
        self.fill_, self.categories_ = dict(fill), dict(categories)
        self.feature_names_in_, self.n_features_in_ = np.array(list(fill), dtype=object), len(fill)
        widths = np.array([encoded_width(len(categories.get(name, ()))) for name in fill], np.intp)
        self.sources_ = tuple(np.repeat(self.feature_names_in_, widths))
        self.offset_, self.scale_ = (
            np.array([scales.get(name, _UNSCALED)[part] for name in self.sources_], dtype=float)
            for part in (0, 1)
        )
        # By input column: its first output, and for the numbers their places and fill values.
        self._starts = np.cumsum(widths) - widths
        self._numbers = np.flatnonzero([name not in categories for name in fill])
        self._medians = np.array([0.0 if name in categories else fill[name] for name in fill])
        return self


def _blocks(
    X: pd.DataFrame, numbers: NDArray[np.intp]
) -> Iterator[tuple[NDArray[np.intp], Floats]]:
    """The columns at these positions, a few at a time: their positions and their values."""
    step = max(1, _BLOCK_CELLS // max(len(X), 1))
    for start in range(0, len(numbers), step):
        block = numbers[start : start + step]
        yield block, (X if len(block) == X.shape[1] else X.iloc[:, block]).to_numpy(np.float64)


def _medians(values: Floats) -> Floats:
    """Of each column. It is 0 for one that is all gaps, as one may be within a fold."""
    gaps = np.isnan(values)
    if not gaps.any():
        return np.median(values, axis=0)
    return np.nanmedian(np.where(gaps.all(axis=0), 0.0, values), axis=0)


def _one_hot(column: pd.Series, categories: tuple[str, ...]) -> NDArray[np.bool_] | Floats:
    codes, spellings = pd.factorize(column)
    positions = pd.Index(categories, dtype="str").get_indexer(spellings)[codes, None]
    if len(categories) > 2:
        return positions == np.arange(len(categories))  # an unseen one is all zeros
    # In a shared column 0 is the first category, so an unseen one goes halfway.
    return np.where(positions < 0, 1 / len(categories), positions == len(categories) - 1)
