"""A fitted model with all that it needs to answer for a later file, and nothing else."""

from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from svmcore.data.cells import Cells, ReadOptions
from svmcore.data.classes import is_numeric
from svmcore.data.label import label_column
from svmcore.data.later_cells import later_cells
from svmcore.data.later_rows import read_rows
from svmcore.data.limits import check_size
from svmcore.data.preprocess import Preprocessor
from svmcore.data.reading import TableSource
from svmcore.data.schema import Category, Schema
from svmcore.data.table import Table
from svmcore.errors import FormatError
from svmcore.experiment.decision_rule import AT_THE_BOUNDARY, DecisionRule
from svmcore.experiment.formats import model_file
from svmcore.experiment.formats.files import write_whole
from svmcore.experiment.pair_functions import PairFunctions
from svmcore.experiment.result import Result
from svmcore.experiment.scored import Scored
from svmcore.experiment.settings import Settings
from svmcore.experiment.votes import Votes, blocks, tally
from svmcore.progress import Progress, Update, unwatched


@dataclass(frozen=True, eq=False)
class TableModel:
    """What `fit_table` and `load_model` return."""

    label: str
    classes: tuple[str, ...]  # of two, the second is +1
    settings: Settings
    schema: Schema = field(repr=False)
    preprocessor: Preprocessor = field(repr=False)
    functions: PairFunctions = field(repr=False)
    majority: int = field(repr=False)  # the class that had the most training rows
    rule: DecisionRule = field(repr=False, default=AT_THE_BOUNDARY)
    # On how the training table was read. They quote its cells, so a saved model has none.
    notes: tuple[str, ...] = field(repr=False, default=())

    @classmethod
    def of(cls, result: Result, table: Table, rule: DecisionRule = AT_THE_BOUNDARY) -> Self:
        """`table` is the one that was fitted."""
        dataset, preprocessor = result.dataset, result.preprocessor
        types = {name: table.schema.types[name] for name in [*dataset.features, dataset.label]}
        # A category that only rows without a label had is one that the model has not seen.
        known = dict(preprocessor.categories_)
        if not is_numeric(label_column(table, dataset.label)):
            known[dataset.label] = dataset.classes
        types |= {name: Category.of(values) for name, values in known.items()}
        return cls(
            dataset.label,
            dataset.classes,
            result.settings,
            replace(table.schema, types=types, classes=dataset.classes),
            preprocessor,
            PairFunctions.of(result),
            int(np.bincount(dataset.y).argmax()),
            rule,
        )

    @classmethod
    def from_json(cls, content: bytes) -> Self:
        """Raises FormatError."""
        return cls(**model_file.read(content))

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(self.preprocessor.feature_names_in_)

    def predict(self, source: TableSource, options: ReadOptions | None = None) -> pd.DataFrame:
        """One answer for each data row, in order, beside the row's own cells as written.

        `source` is a path, a binary file or a DataFrame, whose index is kept. Raises DataError if
        it cannot be read or lacks a feature.
        """
        scored = self.score(later_cells(source, self.schema, options or ReadOptions()))
        return scored.beside(source) if isinstance(source, pd.DataFrame) else scored.table()

    def score(self, cells: Cells, progress: Progress = unwatched) -> Scored:
        """`predict`, with all that was found on the way."""
        check_size(len(cells.frame), cells=len(cells.frame) * len(self.features))
        rows = read_rows(cells, self.schema)
        return Scored(cells, rows, self.vote(rows.features, progress), self.classes, self.rule)

    def vote(self, features: pd.DataFrame, progress: Progress = unwatched) -> Votes:
        """The votes on rows that have their types already."""
        classes, total, parts = len(self.classes), len(features), []
        for part in blocks(total, len(self.preprocessor.sources_), classes):
            progress(Update(f"row {part.start + 1:,} of {total:,}", part.start / total))
            with np.errstate(over="ignore", invalid="ignore"):  # `tally` refuses what overflows
                f = self.functions(self.preprocessor.transform(features.iloc[part]))
            parts.append(tally(f, np.arange(classes), classes, self.rule))
        return Votes.joined(parts)

    def to_json(self) -> bytes:
        return model_file.write(self)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as JSON, for `load_model`."""
        write_whole(Path(path), self.to_json())


def load_model(path: str | PathLike[str]) -> TableModel:
    """Open a saved model. No code in the file is run. Raises FormatError if it is damaged."""
    try:
        return TableModel.from_json(Path(path).read_bytes())
    except OSError as error:
        raise FormatError(f"The model cannot be opened: {error.strerror or error}.") from error
