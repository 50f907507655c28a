"""From a table to a model in one call, by the steps that the app takes with an upload."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from typing import Any, Literal

from svmcore.data.cells import ReadOptions
from svmcore.data.dataset import make_dataset
from svmcore.data.poor_features import left_out
from svmcore.data.reading import TableSource, read_cells
from svmcore.data.roles import Roles, guess_roles, require_columns, two_classes
from svmcore.data.schema import Category
from svmcore.data.split import AT_RANDOM, Split
from svmcore.data.table import Table
from svmcore.errors import DataError, FitError
from svmcore.experiment.column_table import notes_on_table
from svmcore.experiment.decision_rule import AT_THE_BOUNDARY, DecisionRule
from svmcore.experiment.goal import Goal
from svmcore.experiment.held_out import hold_out
from svmcore.experiment.leaks import find_leaks
from svmcore.experiment.opening import opening_for
from svmcore.experiment.result import Refusal, Result, fit
from svmcore.experiment.rule_words import rule_text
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
    group: str | Literal[False] | None = None,
    time: str | None = None,
    gain: float | None = None,
    cost: float | None = None,
    capacity: int | None = None,
    out_of: int | None = None,
    recall: float | None = None,
    **settings: Any,
) -> TableModel:
    """Fit a path, a binary file or a DataFrame. What is not given is chosen as in the app.

    `positive` is the +1 class of two. `types` corrects columns, by name, to "number", "category"
    or "exact". The settings are kernel, C, gamma, degree, coef0, hard, standardise, balanced and
    solver.

    Probabilities come from held-out rows. Those of one `group` are held out together: by default
    an identifier that repeats, and with False none. With `time`, later rows test earlier ones.

    Of two classes, +1 is predicted from f(x) = 0 up, unless a goal moves that threshold: to where
    probability × `gain` > `cost`, to where `capacity` rows pass `out_of` every so many (by default
    the table's), or to where a share `recall` of the +1 class is found.

    Raises DataError with the cause, which names the candidates if the label is in doubt.
    """
    table = _read(source, options or ReadOptions(), types or {})
    roles = guess_roles(table, None if label is None else str(label))
    if features is not None:
        names = [features] if isinstance(features, str) else features
        roles = replace(roles, features=tuple(map(str, names)))
    if positive is not None:
        roles = replace(roles, positive=_positive(table, roles, str(positive)))
    dataset = make_dataset(table, replace(roles, split=_split(group, time)))
    table.require_decimal_mark(roles.features)
    if capacity is not None and out_of is None:
        out_of = len(dataset.y)
    wanted = gain, cost, capacity, out_of, recall
    goal = Goal(*wanted) if any(value is not None for value in wanted) else None
    if goal is not None and len(dataset.classes) > 2:
        raise DataError(
            f"A gain, capacity or recall needs two classes, and {quoted(roles.label)} has "
            f"{len(dataset.classes)}. Merge classes until it has two."
        )
    opening = opening_for(dataset)
    outcome = fit(dataset, _changed(opening.settings, settings))
    if isinstance(outcome, Refusal):
        outcome.error.args = (". ".join(refusal_text(outcome)),)  # with the classes by name
        raise outcome.error
    unused = [] if features is not None else left_out(table, roles.label).items()
    notes = [f"Left out {quoted(name)}: {reason}." for name, reason in unused]
    notes += [*notes_on_table(table, dataset), *map(str, find_leaks(dataset))]
    notes += [] if settings else [opening.reason]
    rule, remarks = _rule(outcome, goal, required=bool(goal or group or time))
    return replace(TableModel.of(outcome, table, rule), notes=(*notes, *remarks))


def _split(group: str | Literal[False] | None, time: str | None) -> Split | None:
    if time is not None:
        if group:
            raise DataError("Rows are held out by a group or by time. Give only one of them.")
        return Split("time", str(time))
    if group is None:
        return None
    return AT_RANDOM if group is False else Split("group", str(group))


def _rule(result: Result, goal: Goal | None, required: bool) -> tuple[DecisionRule, list[str]]:
    """With its notes. A model that cannot be cross-validated still gives classes."""
    try:
        held = hold_out(result.dataset, result.settings)
    except (DataError, FitError) as error:
        if required:
            raise
        return AT_THE_BOUNDARY, [f"There are no probabilities. {error}"]
    rule = held.rule(goal)
    notes = [] if result.dataset.split.column is None else list(held.folds.notes)
    return rule, notes + ([rule_text(rule, result.dataset.classes)] if goal else [])


def _read(source: TableSource, options: ReadOptions, types: Mapping[str, str]) -> Table:
    cells, types = read_cells(source, options), {str(name): kind for name, kind in types.items()}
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
    """C and gamma may be given as SVC takes them, and C or balancing asks for a soft margin."""
    known = [field.name for field in fields(Settings)]
    if unknown := [name for name in changes if name not in known]:
        raise TypeError(f"There is no setting {unknown[0]!r}. They are {', '.join(known)}.")
    if "C" in changes:
        changes.setdefault("hard", changes["C"] == math.inf)
        changes["C"] = settings.C if changes["C"] == math.inf else changes["C"]
    if changes.get("balanced"):
        changes.setdefault("hard", False)
    if changes.get("gamma") == "scale":
        changes["gamma"] = None
    return replace(settings, **changes)
