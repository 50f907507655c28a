"""The labelled rows of a table, checked and ready for a model."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from svmcore.data import limits
from svmcore.data.classes import class_order, class_text, is_numeric, number_text, squeezed
from svmcore.data.label import label_column
from svmcore.data.numbers import are_whole
from svmcore.data.preprocess import encoded_width
from svmcore.data.roles import Roles, no_features, require_columns
from svmcore.data.split import AT_RANDOM, Split, repeats
from svmcore.data.table import Table
from svmcore.errors import DataError
from svmcore.wording import MOST_NAMED, counted, on_lines, quoted, quoted_list

# Squares of larger values, summed over a table, overflow float64.
LARGEST_VALUE = 1e150
# Ratings such as 0.5, 1, … 5 are classes; more fractional values than this are a measurement.
_MOST_FRACTIONAL_CLASSES = 10


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features in the user's units, with gaps and categories as they are, and their classes."""

    features: pd.DataFrame  # (n, columns), with a RangeIndex
    y: NDArray[np.intp]  # (n,), positions in `classes`
    classes: tuple[str, ...]  # of two, the second is +1
    rows: NDArray[np.intp]  # (n,), positions in the table's frame
    lines: NDArray[np.int64]  # (n,), lines in the file
    names: NDArray[np.object_] | None  # (n,), the identifier's text
    label: str
    notes: tuple[str, ...]
    all_classes: tuple[str, ...] = ()  # where some classes have no rows: all of them, in order
    split: Split = AT_RANDOM
    split_values: pd.Series | None = None  # (n,), the split's column


def make_dataset(table: Table, roles: Roles) -> Dataset:
    """Apply the roles to a table, or raise DataError saying why no classifier can be fitted."""
    identifiers = [] if roles.identifier is None else [roles.identifier]
    require_columns(table, [roles.label, *roles.features, *identifiers])
    limits.check_size(len(table.frame))
    if roles.label in roles.features:
        raise DataError(
            f"{quoted(roles.label)} is the label, so it cannot be a feature too. "
            "Take it out of the features."
        )
    codes, classes, notes = _classes(table, roles)
    if not roles.features:
        raise no_features(table, roles.label)

    rows = np.flatnonzero(codes >= 0)
    features = table.frame[list(dict.fromkeys(roles.features))]
    if len(rows) < len(features):
        features = features.take(rows).reset_index(drop=True)
    lines = table.lines[rows]
    notes += _check_features(features, lines)

    names = None
    if roles.identifier is not None:
        text = class_text(table.verbatim.get(roles.identifier, table.frame[roles.identifier]))
        names = text.to_numpy(dtype=object, na_value="")[rows]
    dataset = Dataset(features, codes[rows], classes, rows, lines, names, roles.label, tuple(notes))
    split = roles.split or _default_split(table, roles, rows)
    if split.column is None:
        return dataset
    require_columns(table, [split.column])
    return replace(dataset, split=split, split_values=table.frame[split.column].take(rows))


def _default_split(table: Table, roles: Roles, rows: NDArray[np.intp]) -> Split:
    if roles.identifier is not None and repeats(table.frame[roles.identifier].take(rows)):
        return Split("group", roles.identifier)
    return AT_RANDOM


def _classes(table: Table, roles: Roles) -> tuple[NDArray[np.intp], tuple[str, ...], list[str]]:
    """Each row's class, or −1 where it is set aside; the classes; and what to say about them."""
    column, label = label_column(table, roles.label), quoted(roles.label)
    codes, values = pd.factorize(column)
    sizes = np.bincount(codes[codes >= 0], minlength=len(values))
    _check_label(column, label, values, sizes)
    texts = [number_text(v) if is_numeric(column) else str(v) for v in values.tolist()]

    notes = []
    if is_numeric(table.frame[roles.label]) and not is_numeric(column):
        notes.append(
            f"The classes {quoted_list(sorted(texts))} are kept as written, though some are equal "
            f"as numbers. To join those, set the type of {label} to Number."
        )
    if (unlabelled := table.lines[codes < 0]).size:
        notes.append(
            f"Set aside {counted(len(unlabelled), 'row')} with no {label} ({on_lines(unlabelled)})."
        )
    # A lone row is most often a typing slip, but a tiny table may have little else.
    set_aside = (sizes == 1) & ((sizes > 1).sum() >= 2)
    for code in np.flatnonzero(sizes == 1):
        outcome = (
            "It was set aside; correct it if it is a typing slip."
            if set_aside[code]
            else "It is fitted, but cannot be cross-validated."
        )
        place = on_lines(table.lines[codes == code])
        notes.append(f"The class {quoted(texts[code])} has only one row ({place}). {outcome}")

    kept = [text for text, aside in zip(texts, set_aside, strict=True) if not aside]
    classes = class_order(kept, roles.positive)
    notes = _lookalikes(tuple(texts), label) + notes  # first, since it changes the whole model
    # The extra entry is where a gap's code, −1, lands.
    positions = [classes.index(text) if text in classes else -1 for text in texts] + [-1]
    return np.array(positions, dtype=np.intp)[codes], classes, notes


def _check_label(column: pd.Series, label: str, values: pd.Index, sizes: NDArray[np.intp]) -> None:
    count = len(values)
    if count == 0:
        raise DataError(f"The label {label} is empty. Choose the column that holds the classes.")
    if count == 1:
        only = class_text(pd.Series(values)).iloc[0]
        raise DataError(
            f"The label {label} has a single class, {quoted(only)}, and a classifier needs two. "
            "Add rows of another class, or choose another label."
        )
    if is_numeric(column):
        numbers = values.to_numpy()
        fractional = not are_whole(numbers)
        scattered = count > 2 and 2 * count > sizes.sum()
        if (fractional and (scattered or count > _MOST_FRACTIONAL_CLASSES)) or (
            scattered and count > limits.MAX_CLASSES
        ):
            raise DataError(
                f"The label {label} is continuous: it has {count:,} different numbers, from "
                f"{numbers.min():g} to {numbers.max():g}. Choose a column of classes, or group "
                "these numbers into a few ranges."
            )
    if count > limits.MAX_CLASSES:
        raise DataError(
            f"The label {label} has {count:,} classes, and the limit is {limits.MAX_CLASSES}. "
            "Choose another label, or merge the rare classes."
        )


def _lookalikes(values: tuple[str, ...], column: str) -> list[str]:
    groups: dict[str, list[str]] = {}
    for value in values:
        groups.setdefault(squeezed(value), []).append(value)
    alike = [value for group in groups.values() if len(group) > 1 for value in group]
    if not alike:
        return []
    return [
        f"In {column}, {quoted_list(alike)} differ only in how they are typed, and are kept "
        "apart. Spell them alike if they mean the same."
    ]


def _check_features(features: pd.DataFrame, lines: NDArray[np.int64]) -> list[str]:
    """Refuse features that cannot be computed with, and say how gaps are filled."""
    gaps: dict[str, list[str]] = {}  # the features that have some, by what fills them
    notes, widths = [], {}
    for name, column in features.items():
        if is_numeric(column):
            values = column.to_numpy()
            missing, widths[name], filler = np.isnan(values), 1, "median"
            if (huge := np.abs(values, dtype=np.float64) > LARGEST_VALUE).any():
                raise DataError(
                    f"{quoted(name)} holds {values[huge][0]:g}, which is infinite or too large to "
                    f"compute with ({on_lines(lines[huge])}). Correct it, or leave the column out."
                )
        else:
            categories = column.dropna().unique()
            missing, filler = column.isna().to_numpy(), "most common value"
            widths[name] = encoded_width(len(categories))
            if len(categories) <= limits.MAX_CLASSES:
                notes += _lookalikes(tuple(map(str, categories)), quoted(name))
        if missing.all():
            notes.append(f"{quoted(name)} is empty in every labelled row, so it has no effect.")
        elif missing.any():
            gaps.setdefault(filler, []).append(name)
    _check_encoded_size(len(features), widths)
    filled = [f"Gaps in {quoted_list(gaps[fill])} take the column's {fill}." for fill in gaps]
    return filled + notes[:MOST_NAMED]


def _check_encoded_size(rows: int, widths: dict[str, int]) -> None:
    columns = sum(widths.values())
    if rows * columns <= limits.MAX_CELLS:
        return
    widest = max(widths, key=widths.__getitem__)
    advice = "Use fewer rows or features."
    if widths[widest] > 1:
        advice = f"Leave out {quoted(widest)}, which alone makes {widths[widest]:,} columns."
    raise DataError(
        f"After encoding, {rows:,} rows by {columns:,} columns make {rows * columns:,} cells, "
        f"and the limit is {limits.MAX_CELLS:,}. {advice}"
    )
