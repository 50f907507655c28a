"""From the user's columns to the matrix that the solver sees."""

from collections.abc import Iterator
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.exceptions import NotFittedError

from svmcore.data.classes import class_text, natural_order
from svmcore.errors import DataError
from svmcore.wording import quoted_list

# Numbers are handled this many at a time, so that a large table is never copied whole.
_BLOCK_CELLS = 1_000_000


def encoded_width(categories: int) -> int:
    """Two categories share one 0/1 column; otherwise each has its own."""
    return 1 if categories <= 2 else categories


class Preprocessor(TransformerMixin, BaseEstimator):
    """Fill gaps, one-hot encode categories and, if asked, standardise numbers.

    It does the work of scikit-learn's SimpleImputer, OneHotEncoder and StandardScaler without their
    fixed costs, since it is refitted for every move of a dragged point. Output columns keep the
    order of the input, and a category that was not seen in `fit` becomes zeros.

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
        names = X.columns.tolist()
        numeric = np.array([dtype.kind in "iuf" for dtype in X.dtypes.tolist()], dtype=bool)
        self.feature_names_in_ = np.array(names, dtype=object)
        self.n_features_in_ = len(names)
        self.categories_: dict[str, tuple[str, ...]] = {}
        self.fill_: dict[str, float | str] = dict.fromkeys(names, 0.0)

        widths = np.ones(len(names), dtype=np.intp)
        for position in np.flatnonzero(~numeric):
            name = names[position]
            sizes = class_text(X[name]).value_counts().to_dict()
            categories = self.categories_[name] = natural_order(sizes) or ("",)
            self.fill_[name] = max(categories, key=lambda category: sizes.get(category, 0))
            widths[position] = encoded_width(len(categories))
        self.sources_ = tuple(np.repeat(self.feature_names_in_, widths))
        self._numeric = np.flatnonzero(numeric)
        self._starts = np.cumsum(widths) - widths

        self.offset_, self.scale_ = np.zeros(len(self.sources_)), np.ones(len(self.sources_))
        for positions, block in self._number_blocks(X):
            medians = _medians(block)
            self.fill_.update(zip(self.feature_names_in_[positions], medians.tolist(), strict=True))
            if self.standardise:
                outputs = self._starts[positions]
                self.offset_[outputs], self.scale_[outputs] = _moments(_filled(block, medians))
        return self

    def transform(self, X: pd.DataFrame) -> NDArray[np.float64]:
        """(rows, outputs), C-contiguous. Columns are found by name."""
        names = self._fitted_names()
        if X.columns.tolist() != names:
            if missing := [name for name in names if name not in X.columns]:
                raise DataError(f"The rows lack {quoted_list(missing)}, which the model needs.")
            X = X[names]
        result = np.zeros((len(X), len(self.sources_)))
        for positions, block in self._number_blocks(X):
            outputs = self._starts[positions]
            medians = np.array([self.fill_[names[position]] for position in positions])
            scaled = (_filled(block, medians) - self.offset_[outputs]) / self.scale_[outputs]
            result[:, outputs] = scaled
        for name, start in zip(names, self._starts, strict=True):
            if name in self.categories_:
                text = class_text(X[name]).fillna(self.fill_[name])
                codes = pd.Index(self._marked(name), dtype="str").get_indexer(text)
                rows = np.flatnonzero(codes >= 0)
                result[rows, start + codes[rows]] = 1.0
        return result

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """A number column keeps its name; a category's column is "name = category"."""
        result = []
        for name in self._fitted_names():
            if name in self.categories_:
                result += [f"{name} = {category}" for category in self._marked(name)]
            else:
                result.append(name)
        return np.array(result, dtype=object)

    def _fitted_names(self) -> list[str]:
        if not hasattr(self, "sources_"):
            raise NotFittedError("This Preprocessor is not fitted yet. Call fit first.")
        return list(self.feature_names_in_)

    def _marked(self, name: str) -> tuple[str, ...]:
        """The categories that have an output column."""
        categories = self.categories_[name]
        return categories[-encoded_width(len(categories)) :]

    def _number_blocks(
        self, X: pd.DataFrame
    ) -> Iterator[tuple[NDArray[np.intp], NDArray[np.float64]]]:
        """The number columns, a few at a time, with their positions. Blocks may be views of X."""
        step = max(1, _BLOCK_CELLS // max(1, len(X)))
        for start in range(0, len(self._numeric), step):
            positions = self._numeric[start : start + step]
            part = X if len(positions) == X.shape[1] else X.iloc[:, positions]
            yield positions, part.to_numpy(dtype=np.float64)


def _medians(block: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each column's median without its gaps, and 0 for a column that is all gaps."""
    if len(block) == 0:
        raise DataError("There are no rows to learn from.")
    ordered = np.sort(block, axis=0)  # gaps go last
    counts = len(block) - np.isnan(ordered).sum(axis=0)
    columns = np.arange(block.shape[1])
    middle = (ordered[(counts - 1) // 2, columns] + ordered[counts // 2, columns]) / 2
    return np.where(counts > 0, middle, 0.0)


def _filled(block: NDArray[np.float64], values: NDArray[np.float64]) -> NDArray[np.float64]:
    gaps = np.isnan(block)
    return np.where(gaps, values, block) if gaps.any() else block


def _moments(block: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Mean and population standard deviation, with 1 for a column that is constant."""
    mean, deviation = block.mean(axis=0), block.std(axis=0)
    # The mean's own rounding error leaves a constant column this much spread.
    rounding = len(block) * np.finfo(np.float64).eps * np.abs(mean)
    return mean, np.where(deviation > rounding, deviation, 1.0)
