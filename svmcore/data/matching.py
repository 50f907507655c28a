"""A new file's columns, lined up with those that a model was trained on."""

from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from svmcore.data import limits
from svmcore.data.classes import class_text, folded, natural_order
from svmcore.data.columns import Convention, read_column
from svmcore.data.dataset import LARGEST_VALUE, Dataset
from svmcore.data.preprocess import encoded_width
from svmcore.data.table import Table, is_numeric
from svmcore.errors import DataError
from svmcore.wording import MOST_NAMED, counted, on_lines, quoted, quoted_list

# The notes on single columns that are shown before the rest are counted.
_MOST_NOTES = 3 * MOST_NAMED


@dataclass(frozen=True, eq=False)
class Matched:
    """One row for each row of the new table."""

    features: pd.DataFrame  # the training features, in their order and of their types
    labels: pd.Series | None  # display strings, with NaN in the gaps; None without a label column
    notes: tuple[str, ...]


def match_columns(table: Table, dataset: Dataset, training: Table) -> Matched:
    """Find a dataset's features in a new table, or raise DataError naming those it lacks."""
    wanted = list(dataset.features.columns)
    sources, notes = _sources(table, dataset, training)
    if missing := [name for name in wanted if name not in sources]:
        if not (_is_libsvm(table) and _is_libsvm(training)):
            raise DataError(
                f"The file lacks {counted(len(missing), 'column')} that the model needs: "
                f"{quoted_list(missing)}. It has {quoted_list(list(table.frame.columns))}. "
                "Add or rename the columns."
            )
        notes.append(f"The file never mentions {quoted_list(missing)}, which means zeros.")
    used = set(sources.values())
    if extra := [name for name in table.frame if name not in used]:
        notes.append(f"The model does not use {quoted_list(extra)}.")
    known = {
        name: tuple(column.dropna().unique())
        for name, column in dataset.features.items()
        if not is_numeric(column)
    }
    width = len(wanted) + sum(encoded_width(len(values)) - 1 for values in known.values())
    limits.check_size(len(table.frame), cells=len(table.frame) * width)

    columns: dict[str, pd.Series | NDArray[np.float64]] = {}
    details: list[str] = []
    for name in wanted:
        if name not in sources:
            columns[name] = np.zeros(len(table.frame))
        elif name in known:
            columns[name] = _categories(table, sources[name], known[name], details)
            _note_unseen(table, name, columns[name], known[name], details)
        else:
            columns[name] = _numbers(table, sources[name], details)
        if (gaps := table.lines[np.asarray(pd.isna(columns[name]))]).size:
            details.append(
                f"{quoted(name)} has {counted(len(gaps), 'gap')}, filled as in training "
                f"({on_lines(gaps)})."
            )
    if len(details) > _MOST_NOTES + 1:
        details[_MOST_NOTES:] = [f"There are {len(details) - _MOST_NOTES:,} more such notes."]
    labels = _labels(table, sources.get(dataset.label), dataset, details)
    return Matched(pd.DataFrame(columns), labels, (*notes, *details))


def _sources(table: Table, dataset: Dataset, training: Table) -> tuple[dict[str, str], list[str]]:
    """For each feature and the label, the new table's column that holds it."""
    wanted = [*dataset.features.columns, dataset.label]
    present = list(table.frame.columns)
    if table.options.header is False:
        return _by_position(table, dataset, training)
    sources = {name: name for name in wanted if name in table.frame.columns}
    spellings: dict[str, list[str]] = {}
    for name in present:
        # A column that training knew under this very name is not another one misspelt.
        if name not in training.frame.columns:
            spellings.setdefault(_name_key(name), []).append(name)
    for name in wanted:
        if name not in sources and (candidates := spellings.pop(_name_key(name), None)):
            if len(candidates) > 1:
                raise DataError(
                    f"{quoted_list(candidates)} could each be the column {quoted(name)}. "
                    "Rename or remove all but one."
                )
            sources[name] = candidates[0]
    # Names that a reader made up say nothing about another kind of file.
    made_up = training.options.header is False or _is_libsvm(table) != _is_libsvm(training)
    if made_up and not sources.keys() - {dataset.label}:
        return _by_position(table, dataset, training)
    return sources, []


def _is_libsvm(table: Table) -> bool:
    return table.format == "libsvm"


def _name_key(name: str) -> str:
    return folded(name).replace("-", "").replace(".", "")


def _by_position(
    table: Table, dataset: Dataset, training: Table
) -> tuple[dict[str, str], list[str]]:
    """Without names, the number of columns says which of the training file's they are."""
    everything = list(training.frame.columns)
    features = set(dataset.features.columns)
    present = list(table.frame.columns)
    arrangements = [
        (everything, "those of the training file"),
        ([n for n in everything if n != dataset.label], "the training file's, without the label"),
        ([n for n in everything if n in features], "the features"),
        ([n for n in everything if n in features or n == dataset.label], "the features and label"),
    ]

    def agreement(names: list[str]) -> int:
        """How many columns hold the kind of thing that they held in training."""
        return sum(
            class_text(table.frame[own]).isin(dataset.classes).any()
            if name == dataset.label
            else is_numeric(table.frame[own]) == is_numeric(training.frame[name])
            for name, own in zip(names, present, strict=True)
        )

    if possible := [pair for pair in arrangements if len(pair[0]) == len(present)]:
        names, description = possible[0]
        if any(other != names for other, _ in possible):
            names, description = max(possible, key=lambda pair: agreement(pair[0]))
        pairs = zip(names, present, strict=True)
        sources = {name: own for name, own in pairs if name in features or name == dataset.label}
        return sources, [f"Columns were matched by position, as {description}."]
    raise DataError(
        f"The columns cannot be matched by name, and there are {len(present):,} of them where "
        f"training had {len(everything):,}. Add a header that names the features: "
        f"{quoted_list(list(dataset.features.columns))}."
    )


def _numbers(table: Table, name: str, notes: list[str]) -> NDArray[np.float64]:
    """A column as numbers, with a gap for each cell that is none or is too large."""
    column = table.frame[name]
    written = table.verbatim.get(name, column)
    if not is_numeric(column):
        cells = pa.array(column.fillna("").tolist(), pa.string())
        convention = Convention(table.options.decimal or ".", chosen=False, doubtful=False)
        column = pd.Series(read_column(cells, table.lines, name, convention, force=True).numbers)
    values = column.to_numpy(dtype=np.float64)
    unusable = ~(np.abs(values) <= LARGEST_VALUE) & ~pd.isna(written.array)
    if not unusable.any():
        return values
    notes.append(
        f"{quoted(name)} has {counted(int(unusable.sum()), 'cell')} with no usable number, "
        f"such as {quoted(written[unusable].iloc[0])} ({on_lines(table.lines[unusable])})."
    )
    return np.where(unusable, np.nan, values)


def _categories(table: Table, name: str, known: tuple[str, ...], notes: list[str]) -> pd.Series:
    """A column as text, with each value spelt as in training where it can only be that one."""
    text = class_text(table.frame[name])
    if (written := table.verbatim.get(name)) is not None:
        text = text.where(text.isin(known) & ~written.isin(known), written)
    exact = set(known)
    strangers = [value for value in text.dropna().unique() if value not in exact]
    if not strangers:
        return text
    spellings: dict[object, list[str]] = {}
    for value in known:
        spellings.setdefault(_value_key(value), []).append(value)
    respelt = {
        value: spellings[key][0]
        for value in strangers
        if len(spellings.get(key := _value_key(value), ())) == 1
    }
    if not respelt:
        return text
    old, new = next(iter(respelt.items()))
    changed = text.isin(list(respelt)).to_numpy()
    notes.append(
        f"In {quoted(name)}, {counted(int(changed.sum()), 'cell')} took the spelling used in "
        f"training, such as {quoted(new)} for {quoted(old)} ({on_lines(table.lines[changed])})."
    )
    return text.mask(changed, text.map(respelt)).astype("str")


def _value_key(value: str) -> object:
    """Equal for 7, 7.0 and 007, and for "New York" and "new york"."""
    try:
        number = Decimal(value.replace(",", ".").replace("−", "-"))
    except InvalidOperation:
        return folded(value)
    return number if number.is_finite() else folded(value)


def _note_unseen(
    table: Table, name: str, text: pd.Series, known: tuple[str, ...], notes: list[str]
) -> None:
    unseen = (text.notna() & ~text.isin(known)).to_numpy()
    if unseen.any():
        # Two categories share one column, whose zero is the first of them.
        stand_in = quoted(natural_order(known)[0]) if len(known) == 2 else "none of the known ones"
        notes.append(
            f"{quoted(name)} has values that training did not, counted as {stand_in}: "
            f"{quoted_list(text[unseen].unique().tolist())} ({on_lines(table.lines[unseen])})."
        )


def _labels(table: Table, name: str | None, dataset: Dataset, notes: list[str]) -> pd.Series | None:
    if name is None or table.frame[name].isna().all():
        return None
    labels = _categories(table, name, dataset.classes, notes)
    if (unknown := (labels.notna() & ~labels.isin(dataset.classes)).to_numpy()).any():
        notes.append(
            f"The model cannot predict {quoted_list(labels[unknown].unique().tolist())}, which it "
            f"was not trained on ({on_lines(table.lines[unknown])})."
        )
    return labels
