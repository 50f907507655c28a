"""A later file's rows, read by the training schema alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from svmcore.data import numbers
from svmcore.data.cells import Cells
from svmcore.data.classes import class_text, is_numeric, number_text
from svmcore.data.dataset import LARGEST_VALUE
from svmcore.data.matching import Matching, match_columns
from svmcore.data.schema import Category, Number, Schema
from svmcore.data.schema.column_types import Written
from svmcore.data.schema.learning import check_decimal
from svmcore.errors import DataError
from svmcore.wording import MOST_NAMED, counted, on_lines, quoted, quoted_list

# The notes on single columns that are shown before the rest are counted.
_MOST_NOTES = 3 * MOST_NAMED
# A row's warning names this many of its cells.
_MOST_WARNINGS = 5

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class LaterRows:
    """One entry for each row of the later file."""

    features: pd.DataFrame  # the model's, in its order and of its types
    labels: pd.Series | None  # as classes are displayed, with NaN in the gaps
    warnings: NDArray[np.object_]  # on the cells that were filled, unreadable or unseen; or ""
    matching: Matching
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class _Trouble:
    """Some cells of one column that the model cannot take as they are."""

    rows: Mask
    warning: str  # for each of the rows
    note: str  # for all of them together


def read_rows(cells: Cells, schema: Schema, label: str) -> LaterRows:
    """Raises DataError if a feature is missing, or the file's numbers could be misread."""
    matching = match_columns(cells, schema, label)
    sources, types = matching.sources, dict(schema.types)
    check_decimal(decimal := cells.options.decimal)
    if decimal is None:
        _check_decimal_marks(cells, schema, sources)
    else:
        for name, type in schema.types.items():
            if isinstance(type, Number):
                types[name] = replace(type, decimal=decimal, strict=True)

    overlong = np.isin(cells.lines, list(cells.overlong_rows))
    columns, troubles = {}, []
    for name, type in types.items():
        if name not in sources:
            continue
        if isinstance(type, Number):
            column, found = _numbers(cells, sources[name], name, type)
        else:
            column, found = _categories(cells, sources[name], name, type)
        columns[name] = column.mask(overlong) if overlong.any() else column
        troubles += [trouble for trouble in found if name != label]
    labels = columns.pop(label, None)
    names = [name for name in types if name != label]
    features = pd.DataFrame(columns, cells.frame.index, copy=len(names) > len(cells.frame))
    if len(columns) < len(names):
        features = features.reindex(columns=names, fill_value=0.0)

    warnings = _warnings(troubles, len(features))
    warnings[np.isin(cells.lines, cells.empty_lines)] = "empty row"
    warnings[overlong] = "too many cells, so none was read"
    notes = [*_column_notes(cells, names, matching), *_cell_notes(troubles, cells.lines, overlong)]
    labels = None if labels is None or labels.isna().all() else class_text(labels)
    return LaterRows(features, labels, warnings, matching, tuple(notes))


def _check_decimal_marks(cells: Cells, schema: Schema, sources: dict[str, str]) -> None:
    """Refuse a file in which 1.234 seems not to mean what it meant in training.

    To follow the file's other cells instead would let one row change the answer for another.
    """
    by_mark: dict[Number, dict[str, pa.Array]] = {}
    for name, own in sources.items():
        type = schema.types[name]
        if isinstance(type, Number) and not is_numeric(cells.frame[own]):
            by_mark.setdefault(replace(type, unit=""), {})[own] = Written.of(cells, own).typed_in
    for type, columns in by_mark.items():
        mark = type.decimal or "."
        other = numbers.other_mark(mark)
        unsettled = type.decimal is None and cells.options.separator == ";"
        if not unsettled and not any(numbers.contains(text, other) for text in columns.values()):
            continue
        evident = numbers.evident_decimal(pa.concat_arrays(list(columns.values())))
        if evident == mark or (evident is None and not unsettled):
            continue
        cause = f"This file seems to use a decimal {_mark_name(other)}, and training did not."
        if evident is None:
            cause = "Neither this file nor the training file shows its decimal mark."
        for own, text in columns.items():
            if (doubtful := numbers.is_ambiguous(text)).any():
                cell = text.filter(doubtful)[:1]
                one, another = (numbers.written_numbers(cell, m, False).values[0] for m in ".,")
                raise DataError(
                    f"{cause} So {quoted(cell[0].as_py())} in {quoted(own)} could be "
                    f"{number_text(float(one))} or {number_text(float(another))} "
                    f"({on_lines(cells.lines[doubtful])}). Set the file's decimal mark."
                )
        if type.strict:
            raise DataError(f"{cause} Set the file's decimal mark.")


def _mark_name(mark: str) -> str:
    return "point" if mark == "." else "comma"


def _numbers(cells: Cells, own: str, name: str, type: Number) -> tuple[pd.Series, list[_Trouble]]:
    if is_numeric(cells.frame[own]):
        values = cells.frame[own].to_numpy(dtype=np.float64)
        unreadable = np.zeros(len(values), dtype=bool)
    else:
        read = type.read(Written.of(cells, own))
        values, unreadable = read.values, read.unreadable
    unusable = unreadable | (np.abs(values) > LARGEST_VALUE)
    troubles = _gaps(np.isnan(values) & ~unusable, name)
    if unusable.any():
        example = quoted(cells.frame[own].iloc[unusable.argmax()])
        note = (
            f"{quoted(name)} has {counted(int(unusable.sum()), 'cell')} with no usable number, "
            f"such as {example}, filled like a gap"
        )
        troubles.append(_Trouble(unusable, f"unreadable number in {quoted(name)}", note))
        values = np.where(unusable, np.nan, values)
    return pd.Series(values, copy=False), troubles


def _categories(
    cells: Cells, own: str, name: str, type: Category
) -> tuple[pd.Series, list[_Trouble]]:
    values = type.read(Written.of(cells, own))
    gaps = values.isna().to_numpy()
    troubles = _gaps(gaps, name)
    if (unseen := ~gaps & ~values.isin(type.values).to_numpy()).any():
        note = (
            f"{quoted(name)} has values that training did not, which count for none of the known "
            f"ones: {quoted_list(values[unseen].unique().tolist())}"
        )
        troubles.append(_Trouble(unseen, f"unseen value in {quoted(name)}", note))
    return values, troubles


def _gaps(gaps: Mask, name: str) -> list[_Trouble]:
    if not gaps.any():
        return []
    note = f"{quoted(name)} has {counted(int(gaps.sum()), 'gap')}, filled as in training"
    return [_Trouble(gaps, f"gap in {quoted(name)}", note)]


def _warnings(troubles: list[_Trouble], rows: int) -> NDArray[np.object_]:
    warnings, counts = np.full(rows, "", dtype=object), np.zeros(rows, dtype=np.intp)
    for trouble in troubles:
        named = trouble.rows & (counts < _MOST_WARNINGS)
        warnings[named & (counts > 0)] += "; "
        warnings[named] += trouble.warning
        counts += trouble.rows
    warnings[counts > _MOST_WARNINGS] += "; and more"
    return warnings


def _column_notes(cells: Cells, features: list[str], matching: Matching) -> Iterator[str]:
    if matching.by_position:
        yield f"The file has no header, so its columns were taken to be {matching.by_position}."
    if absent := [name for name in features if name not in matching.sources]:
        yield f"The file never mentions {quoted_list(absent)}, which means zeros."
    used = set(matching.sources.values())
    if extra := [name for name in cells.frame if name not in used]:
        yield f"The model does not use {quoted_list(extra)}."


def _cell_notes(troubles: list[_Trouble], lines: NDArray[np.int64], overlong: Mask) -> list[str]:
    notes = [f"{trouble.note} ({on_lines(lines[trouble.rows])})." for trouble in troubles]
    if len(notes) > _MOST_NOTES + 1:
        notes[_MOST_NOTES:] = [f"There are {len(notes) - _MOST_NOTES:,} more such notes."]
    if overlong.any():
        what = "A row with too many cells is answered as if it were empty"
        notes.insert(0, f"{what} ({on_lines(lines[overlong])}).")
    return notes
