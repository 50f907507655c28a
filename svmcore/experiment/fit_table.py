"""From a table to a model in one call, by the steps that the app takes with an upload."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from typing import Any

from svmcore.data.cells import ReadOptions
from svmcore.data.dataset import make_dataset
from svmcore.data.poor_features import left_out
from svmcore.data.roles import Roles, require_columns, two_classes
from svmcore.data.schema import Category
from svmcore.data.table import Table, TableSource, cells_from
from svmcore.errors import DataError
from svmcore.experiment.column_table import notes_on_table
from svmcore.experiment.experiment import opening
from svmcore.experiment.result import Refusal, fit
from svmcore.experiment.settings import Settings
from svmcore.experiment.table_model import TableModel
from svmcore.experiment.verdict import refusal_text
from svmcore.wording import quoted, quoted_list


def fit_table(
    source: TableSource,
    label: str | None = None,
    features: Iterable[str] | None = None,
    *,
    positive: object = None,
    types: Mapping[str, str] | None = None,
    options: ReadOptions | None = None,
    **settings: Any,
) -> TableModel:
    """Fit a path, a binary file or a DataFrame. What is not given is chosen as in the app.

    `positive` is the +1 class of two. `types` corrects columns, by name, to "number", "category"
    or "exact". The settings are kernel, C, gamma, degree, coef0, hard, standardise, balanced and
    solver. Raises DataError with the cause, which names the candidates if the label is in doubt.
    """
    table = _read(source, options or ReadOptions(), types or {})
    first_settings, roles = opening(table, None if label is None else str(label))
    if features is not None:
        names = [features] if isinstance(features, str) else features
        roles = replace(roles, features=tuple(map(str, names)))
    if positive is not None:
        roles = replace(roles, positive=_positive(table, roles, str(positive)))
    dataset = make_dataset(table, roles)
    outcome = fit(dataset, _changed(first_settings, settings))
    if isinstance(outcome, Refusal):
        outcome.error.args = (". ".join(refusal_text(outcome)),)  # with the classes by name
        raise outcome.error
    unused = [] if features is not None else left_out(table, roles.label).items()
    notes = [f"Left out {quoted(name)}: {reason}." for name, reason in unused]
    return replace(TableModel.of(outcome, table), notes=(*notes, *notes_on_table(table, dataset)))


def _read(source: TableSource, options: ReadOptions, types: Mapping[str, str]) -> Table:
    cells = cells_from(source, options)
    require_columns(cells, types)
    corrected = [(cells.frame.columns.get_loc(name), kind) for name, kind in types.items()]
    return Table.typed(cells, replace(options, types=(*options.types, *corrected)))


def _positive(table: Table, roles: Roles, wanted: str) -> str:
    classes = two_classes(table, roles.label)
    if not classes:
        raise DataError(
            f"Only a label of two classes has a +1 class, unlike {quoted(roles.label)}."
        )
    (found,) = Category.of(classes).spelt([wanted])
    if found not in classes:
        raise DataError(f"There is no class {quoted(wanted)}. They are {quoted_list(classes)}.")
    return found


def _changed(settings: Settings, changes: dict[str, Any]) -> Settings:
    """C and gamma may be given as SVC takes them, and a finite C asks for a soft margin."""
    known = [field.name for field in fields(Settings)]
    if unknown := [name for name in changes if name not in known]:
        raise TypeError(f"There is no setting {unknown[0]!r}. They are {', '.join(known)}.")
    if "C" in changes:
        changes.setdefault("hard", changes["C"] == math.inf)
        changes["C"] = settings.C if changes["C"] == math.inf else changes["C"]
    if changes.get("gamma") == "scale":
        changes["gamma"] = None
    return replace(settings, **changes)
