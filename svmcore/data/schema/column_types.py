"""The two types of column. Each reads a cell by itself, whatever the other cells hold."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svmcore.data.cells import Note, as_mask
from svmcore.data.classes import folded, squeezed
from svmcore.data.gaps import is_gap
from svmcore.data.numbers import is_currency, plain_numbers, written_numbers
from svmcore.data.schema.written import Written

_PLAIN_NUMBER = re.compile(r"[-+−]?[0-9]+([.,][0-9]*)?")


@dataclass(frozen=True, eq=False)
class NumbersRead:
    values: NDArray[np.float64]  # NaN in the gaps and at the unreadable cells
    unreadable: NDArray[np.bool_]
    rewritten: NDArray[np.bool_]  # more than the decimal mark had to be interpreted


@dataclass(frozen=True)
class Number:
    decimal: str | None = None  # None where training showed no mark; a point is then assumed
    unit: str = ""
    strict: bool = False  # the user chose the mark, so a cell with the other one is unreadable

    def read(self, written: Written) -> NumbersRead:
        mark = self.decimal or "."
        unreadable = rewritten = np.zeros(len(written.raw), dtype=bool)
        values = plain_numbers(written.raw, mark) if written.stored is None else None
        if values is None:
            cells = written.to_parse
            values = plain_numbers(cells, mark)
        if values is None:
            found = written_numbers(cells, mark, self.strict)
            usual = found.units.isin([unit for unit in found.units.categories if self._takes(unit)])
            values, rewritten = np.where(usual, found.values, np.nan), found.rewritten & usual
            unreadable = np.isnan(values) & cells.is_valid().to_numpy(zero_copy_only=False)
        if written.stored is not None:
            values = np.where(np.isnan(written.stored), values, written.stored)
        return NumbersRead(values, unreadable, rewritten)

    def _takes(self, unit: str) -> bool:
        """A currency sign on a plain amount leaves no doubt, but "%" or "million" does."""
        return unit in ("", self.unit) or (not self.unit and is_currency(unit))


@dataclass(frozen=True, eq=False)
class Category:
    """A marker such as NA is a gap unless it is one of the `values`."""

    values: pd.Index

    @classmethod
    def of(cls, values: Iterable[str]) -> Self:
        return cls(pd.Index(list(values), dtype="str"))

    def read(self, written: Written) -> pd.Series:
        """Each cell as training spelt it, NaN for a gap, and its own text if it is unseen."""
        encoded = written.text.dictionary_encode()
        spellings = pd.Series(encoded.dictionary, dtype="str")
        other = ~as_mask(pc.is_in(encoded.dictionary, pa.array(self.values.array)))
        if other.any():
            gaps = other & is_gap(encoded.dictionary, among_numbers=False)
            spellings[other & ~gaps] = self.spelt(spellings[other & ~gaps].tolist())
            spellings[gaps] = np.nan
        return pd.Series(spellings.array.take(encoded.indices.to_numpy()))

    def spelt(self, texts: list[str]) -> list[str]:
        """Each text as the one value that it can stand for, or else as it is."""
        known, found = self.values.tolist(), dict[str, str]()
        likenesses: tuple[Callable[[str], Hashable], ...] = (str, folded, squeezed, _as_number)
        for likeness in likenesses:
            if not (left := [text for text in texts if text not in found]):
                break
            keys = [likeness(value) for value in known]
            sizes = Counter(keys)
            sole = {key: value for key, value in zip(keys, known, strict=True) if sizes[key] == 1}
            found |= {text: sole[key] for text in left if (key := likeness(text)) in sole}
        return [found.get(text, text) for text in texts]


ColumnType = Number | Category


@dataclass(frozen=True, eq=False)
class Schema:
    """All that is needed to read a later file as the training file was read."""

    columns: tuple[str, ...]  # all of the training file's, in its order
    types: Mapping[str, ColumnType]  # a model keeps only its features' and, last, its label's
    has_header: bool = True
    sparse: bool = False  # as in LIBSVM's format, where a feature that is absent is 0
    classes: tuple[str, ...] = ()  # a model's

    @cached_property
    def label(self) -> str:
        """A model's."""
        return list(self.types)[-1]


@dataclass(frozen=True, eq=False)
class LearnedColumn:
    """A training column once it has a type, with a note of each change to its cells."""

    type: ColumnType
    values: np.ndarray | pd.Series | None  # None if the file stores the numbers as such
    notes: list[Note]
    verbatim: pd.Series | None = None  # the cells' own text, if `values` has lost some of it
    guessed: str | None = None  # a cell such as 19.125, if nothing showed what its point means


def _as_number(text: str) -> Hashable:
    """Equal for 7, 7.0 and 007, which a spreadsheet turns into one another."""
    if _PLAIN_NUMBER.fullmatch(text):
        return Decimal(text.replace(",", ".").replace("−", "-"))
    return text
