"""A table as it was understood: its first rows, and the part that each column plays."""

import pandas as pd

from svmcore.data.classes import is_numeric
from svmcore.data.dataset import Dataset
from svmcore.data.poor_features import left_out
from svmcore.data.roles import Roles
from svmcore.data.schema import ColumnType, Number
from svmcore.data.spreadsheet import beside
from svmcore.data.table import Table
from svmcore.experiment.experiment import Experiment

PREVIEW_ROWS = 1000
PREVIEW_COLUMNS = 100


def preview(table: Table) -> pd.DataFrame:
    rows = table.frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    places = {"Row": range(1, len(rows) + 1)}  # as the other pages number them
    lines = {} if table.format == "frame" else {"Line": table.lines[:PREVIEW_ROWS]}
    return beside(pd.DataFrame(places | lines), rows)


def notes_on(experiment: Experiment, dataset: Dataset | None) -> list[str]:
    return notes_on_table(experiment.source.table, dataset)


def notes_on_table(table: Table, dataset: Dataset | None) -> list[str]:
    """All that was set aside, filled in, skipped or converted on the way from file to dataset."""
    return [*(dataset.notes if dataset else ()), *map(str, table.notes)]


def column_table(experiment: Experiment) -> pd.DataFrame:
    table = experiment.source.table
    frame = table.frame
    roles = experiment.roles or Roles(frame.columns[-1], tuple(frame.columns[:-1]))
    reasons, features = left_out(table, roles.label), set(roles.features)

    def use(name: str) -> str:
        if name == roles.label:
            return "Label"
        if name in features:
            return "Feature" if is_numeric(frame[name]) else "Feature, one-hot encoded"
        if name == roles.identifier:
            return "Identifier: names the rows"
        return f"Left out: {reasons.get(name, 'not chosen')}"

    return pd.DataFrame(
        {
            "Column": frame.columns,
            "Use": [use(name) for name in frame],
            "Type": [_described(table.schema.types[name]) for name in frame],
            "Values": frame.nunique().to_numpy(),
            "Gaps": frame.isna().sum().to_numpy(),
        }
    )


def _described(column: ColumnType) -> str:
    if not isinstance(column, Number):
        return "Category"
    unit = f", in {column.unit}" if column.unit else ""
    return f"Number{unit}{', decimal comma' if column.decimal == ',' else ''}"
