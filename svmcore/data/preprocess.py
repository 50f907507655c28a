"""From the user's columns to the matrix that the solver sees, by scikit-learn's transformers."""

from collections.abc import Mapping
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.validation import check_is_fitted

from svmcore.data.classes import class_text, natural_order
from svmcore.errors import DataError
from svmcore.wording import quoted_list

# Numbers are handled this many at a time, so that a large table is never copied whole.
_BLOCK_CELLS = 1_000_000


def encoded_width(categories: int) -> int:
    """Two categories share one 0/1 column; otherwise each has its own."""
    return 1 if categories <= 2 else categories


class _NumberBlock:
    """Some number columns: gaps take the median, and then they may be standardised."""

    def __init__(self, positions: NDArray[np.intp], X: pd.DataFrame, standardise: bool) -> None:
        self.positions = positions
        values = self._values(X)
        # NumPy's median is several times faster than the imputer's own, which sorts.
        self.imputer = SimpleImputer(strategy=_median, keep_empty_features=True).fit(values)
        self.scaler = StandardScaler().fit(self._filled(values)) if standardise else None

    def transform(self, X: pd.DataFrame) -> NDArray[np.float64]:
        values = self._filled(self._values(X))
        return values if self.scaler is None else self.scaler.transform(values)

    def _values(self, X: pd.DataFrame) -> NDArray[np.float64]:
        part = X if len(self.positions) == X.shape[1] else X.iloc[:, self.positions]
        return part.to_numpy(dtype=np.float64)

    def _filled(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        return self.imputer.transform(values) if np.isnan(values).any() else values


class _CategoryColumn:
    """One text column: gaps take the most common category, and then it is one-hot encoded."""

    def __init__(self, categories: tuple[str, ...], fill: str) -> None:
        self.categories, self.fill = pd.Index(categories, dtype="str"), fill
        # The encoder is given positions, since it compares strings one by one in Python.
        positions = np.arange(len(categories))[:, None]
        self.encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(positions)

    def transform(self, column: pd.Series) -> NDArray[np.float64]:
        positions = self.categories.get_indexer(class_text(column).fillna(self.fill))
        encoded = self.encoder.transform(positions[:, None])
        if len(self.categories) > 2:
            return encoded  # an unseen category is all zeros, which is as far from each
        # In a shared column 0 is the first category, so an unseen one goes halfway.
        return np.where(positions[:, None] < 0, 1 / len(self.categories), encoded[:, -1:])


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
        text = {}
        for name, dtype in zip(X.columns.tolist(), X.dtypes.tolist(), strict=True):
            if dtype.kind not in "iuf":
                sizes = class_text(X[name]).value_counts().to_dict() or {"": 0}
                categories = natural_order(sizes)
                text[name] = _CategoryColumn(categories, max(categories, key=sizes.__getitem__))
        return self._fit_numbers(X, text)

    @classmethod
    def restored(
        cls,
        fill: Mapping[str, float | str],
        categories: Mapping[str, tuple[str, ...]],
        scales: Mapping[str, tuple[float, float]],
    ) -> Self:
        """As it was after `fit`. `scales` holds each number column's offset and scale."""
        text = {name: _CategoryColumn(categories[name], str(fill[name])) for name in categories}
        # The median of one row is that row, so the imputers learn the fill values again.
        restored = cls(standardise=True)._fit_numbers(pd.DataFrame([fill]), text)
        for block in restored._numbers:
            assert block.scaler is not None
            own = [scales[name] for name in restored.feature_names_in_[block.positions]]
            block.scaler.mean_, block.scaler.scale_ = np.array(own).T
        return restored._gather()

    def transform(self, X: pd.DataFrame) -> NDArray[np.float64]:
        """(rows, outputs), C-contiguous. Columns are found by name."""
        check_is_fitted(self)
        names = self.feature_names_in_.tolist()
        if X.columns.tolist() != names:
            if missing := [name for name in names if name not in X.columns]:
                raise DataError(f"The rows lack {quoted_list(missing)}, which the model needs.")
            X = X[names]
        result = np.empty((len(X), len(self.sources_)))
        for block in self._numbers:
            result[:, self._starts[block.positions]] = block.transform(X)
        for name, start in zip(names, self._starts, strict=True):
            if name in self._text:
                encoded = self._text[name].transform(X[name])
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

    def _fit_numbers(self, X: pd.DataFrame, text: dict[str, _CategoryColumn]) -> Self:
        names = X.columns.tolist()
        self.feature_names_in_, self.n_features_in_ = np.array(names, dtype=object), len(names)
        numbers = np.flatnonzero([name not in text for name in names])
        step = max(1, _BLOCK_CELLS // len(X))
        self._text = text
        self._numbers = [
            _NumberBlock(numbers[start : start + step], X, self.standardise)
            for start in range(0, len(numbers), step)
        ]
        return self._gather()

    def _gather(self) -> Self:
        """Set the public attributes from what the transformers have learned."""
        names = self.feature_names_in_
        self.categories_ = {name: tuple(text.categories) for name, text in self._text.items()}
        widths = np.array([encoded_width(len(self.categories_.get(name, ()))) for name in names])
        self.sources_, self._starts = tuple(np.repeat(names, widths)), np.cumsum(widths) - widths
        self.fill_: dict[str, float | str] = dict.fromkeys(names, 0.0)
        self.fill_.update({name: text.fill for name, text in self._text.items()})
        self.offset_, self.scale_ = np.zeros(widths.sum()), np.ones(widths.sum())
        for block in self._numbers:
            medians = block.imputer.statistics_.tolist()
            self.fill_.update(zip(names[block.positions], medians, strict=True))
            if block.scaler is not None:
                outputs = self._starts[block.positions]
                self.offset_[outputs], self.scale_[outputs] = (
                    block.scaler.mean_,
                    block.scaler.scale_,
                )
        return self


def _median(values: NDArray[np.float64]) -> float:
    """0 for a column that is all gaps, as one may be within a fold."""
    return float(np.median(values)) if len(values) else 0.0
