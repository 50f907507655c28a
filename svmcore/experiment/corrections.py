"""The user's corrections to a table. Each changes what it is about, and keeps the rest."""

from dataclasses import replace

import numpy as np

from svmcore.data.classes import class_text
from svmcore.data.label import label_column
from svmcore.data.roles import Roles, guess_roles, two_classes
from svmcore.data.split import Split
from svmcore.data.table import Table
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.sources import Example, Upload

# What a column can be used as.
USES = {"label": "Label", "feature": "Feature", "identifier": "Identifier", "none": "Left out"}


def use_of(roles: Roles, name: str) -> str:
    """A key of USES."""
    if name == roles.label:
        return "label"
    if name in roles.features:
        return "feature"
    return "identifier" if name == roles.identifier else "none"


def with_use(table: Table, roles: Roles, name: str, use: str) -> Roles:
    """The roles with this column, which is not the label, as a feature, the identifier or none."""
    chosen = set(roles.features) - {name} | ({name} if use == "feature" else set())
    identifier = None if roles.identifier == name else roles.identifier
    return replace(
        roles,
        features=tuple(column for column in table.frame if column in chosen),
        identifier=name if use == "identifier" else identifier,
    )


def with_label(table: Table, before: Roles, label: str) -> Roles:
    """Roles around another label. If the user has chosen the features, they stay."""
    roles = guess_roles(table, label)
    if before.split and before.split.column != label:
        roles = replace(roles, split=before.split)
    if before.features == guess_roles(table, before.label).features:
        return roles
    return replace(roles, features=tuple(name for name in before.features if name != label))


def with_roles(experiment: Experiment, roles: Roles) -> Experiment:
    """The view lets go of the pair and the axis, which may no longer exist.

    A goal belongs to its label. Settings that the user has not touched follow the data.
    """
    same_label = experiment.roles is not None and experiment.roles.label == roles.label
    pair = experiment.view.pair if same_label else 0
    changed = replace(experiment, roles=roles, goal=experiment.goal if same_label else None)
    return (changed.reopened() if changed.as_opened else changed).with_view(pair=pair, up=None)


def read_again(
    before: Experiment, source: Example | Upload, label: str | None = None
) -> Experiment:
    """The same data, read differently. Raises LabelQuestion if the label is no longer there."""
    old, new, roles = before.source.table, source.table, before.roles
    names = _same_columns(old, new)
    if label is not None or roles is None or roles.label not in names:
        return with_roles(replace(before, source=source), guess_roles(new, label))
    guessed = guess_roles(new, names[roles.label])
    # Columns that are new join the features, as does one that a type was given to for that end.
    joining = set(new.frame.columns) - set(names.values())
    retyped = set(new.options.types) - set(old.options.types)
    usable = {names.get(name) for name in guess_roles(old, roles.label).features}
    joining |= {new.frame.columns[position] for position, _ in retyped} - usable
    features = [names[name] for name in roles.features if name in names]
    features += [name for name in guessed.features if name in joining and name not in features]
    identifier = names.get(roles.identifier or "")
    kept = Roles(
        guessed.label,
        tuple(features),
        None if identifier in features else identifier,
        _same_class(old, roles, new, guessed.label) or guessed.positive,
        _same_split(roles.split, names),
    )
    return with_roles(replace(before, source=source), kept)


def _same_columns(old: Table, new: Table) -> dict[str, str]:
    """Each old column's new name. Another header or encoding renames them where they stand."""
    before, after = old.frame.columns, new.frame.columns
    if len(before) == len(after) and old.options.sheet == new.options.sheet:
        return dict(zip(before, after, strict=True))
    return {name: name for name in before if name in after}


def _same_split(split: Split | None, names: dict[str, str]) -> Split | None:
    if split is None or split.column is None:
        return split
    return Split(split.kind, names[split.column]) if split.column in names else None


def _same_class(old: Table, roles: Roles, new: Table, label: str) -> str | None:
    """The +1 class as it now reads, found by the last line that had it."""
    classes = two_classes(new, label)
    if roles.positive in classes:
        return roles.positive
    lines = old.lines[(class_text(label_column(old, roles.label)) == roles.positive).to_numpy()]
    now = class_text(label_column(new, label))[np.isin(new.lines, lines[-1:])]
    return next((name for name in now if name in classes), None)
