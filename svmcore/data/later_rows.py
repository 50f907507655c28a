"""A later file's rows, read by the training schema alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from svmcore.data import numbers
from svmcore.data.cells import Cells
from svmcore.data.classes import class_text, number_text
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
# The decimal mark that spreadsheets write with each separator.
_USUAL_MARK: dict[str | None, str] = {",": ".", ";": ","}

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
    # Numbers that the file stores as such need no reading.
    stored = {own for own, dtype in cells.frame.dtypes.items() if dtype.kind in "iuf"}
    written = {
        name: Written.of(cells, own)
        for name, own in sources.items()
        if own not in stored or isinstance(types[name], Category)
    }
    check_decimal(decimal := cells.options.decimal)
    if decimal is None:
        _check_decimal_marks(cells, schema, written)
    else:
        for name, type in schema.types.items():
            if isinstance(type, Number):
                types[name] = replace(type, decimal=decimal, strict=True)

    overlong = np.isin(cells.lines, list(cells.overlong_rows))
    columns, troubles = {}, []
    for name, type in types.items():
        if name not in sources:
            continue
        if isinstance(type, Category):
            column, found = _categories(written[name], name, type)
        elif name in written:
            read = type.read(written[name])
            if type.unit == "%" and not numbers.contains(written[name].raw, "%"):
                _check_percentages(read.values, name, type)
            column, found = _numbers(read.values, read.unreadable, cells, sources[name], name)
        else:
            values = cells.frame[sources[name]].to_numpy(np.float64, na_value=np.nan)
            _check_percentages(values, name, type)
            column, found = _numbers(values, np.zeros_like(overlong), cells, sources[name], name)
        columns[name] = pd.Series(column).mask(overlong) if overlong.any() else column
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
    labels = None if labels is None or pd.isna(labels).all() else class_text(pd.Series(labels))
    return LaterRows(features, labels, warnings, matching, tuple(notes))


def _check_decimal_marks(cells: Cells, schema: Schema, written: dict[str, Written]) -> None:
    """Refuse a file in which 1.234 seems not to mean what it meant in training.

    To follow the file's other cells instead would let one row change the answer for another.
    """
    by_mark: dict[Number, dict[str, Written]] = {}
    for name, column in written.items():
        if isinstance(type := schema.types[name], Number):
            by_mark.setdefault(Number(type.decimal, strict=type.strict), {})[name] = column
    for type, alike in by_mark.items():
        mark = type.decimal or "."
        other = numbers.other_mark(mark)
        separator = cells.options.separator
        unsettled = type.decimal is None and separator in (";", "\t")
        if _USUAL_MARK.get(separator) == other and cells.frame.shape[1] > 1 and not type.strict:
            unsettled |= any(numbers.contains(column.raw, ",") for column in alike.values())
        if not unsettled and not any(numbers.contains(c.raw, other) for c in alike.values()):
            continue
        columns = {name: column.typed_in for name, column in alike.items()}
        evident = numbers.evident_decimal(pa.concat_arrays(list(columns.values())))
        if evident == mark or (evident is None and not unsettled):
            continue
        cause = f"This file seems to use a decimal {_mark_name(other)}, and training did not."
        if evident is None and type.decimal is None:
            cause = "Neither this file nor the training file shows its decimal mark."
        elif evident is None:
            cause = (
                f"Unlike training, this file's separator suggests a decimal {_mark_name(other)}."
            )
        for name, text in columns.items():
            if (doubtful := numbers.is_ambiguous(text)).any():
                cell = text.filter(doubtful)[:1]
                one, another = (numbers.written_numbers(cell, m, False).values[0] for m in ".,")
                raise DataError(
                    f"{cause} So {quoted(cell[0].as_py())} in {quoted(name)} could be "
                    f"{number_text(float(one))} or {number_text(float(another))} "
                    f"({on_lines(cells.lines[doubtful])}). Set the file's decimal mark."
                )
        if type.strict:
            raise DataError(f"{cause} Set the file's decimal mark.")


def _check_percentages(stored: NDArray[np.float64], name: str, type: Number) -> None:
    """A spreadsheet shows 41% and stores 0.41, where training read 41."""
    if type.unit == "%" and 0 < np.nanmax(np.abs(stored), initial=0) <= 1:
        raise DataError(
            f"{quoted(name)} held percentages in training, and here it holds numbers up to 1, "
            "which may be shares. Write them with a % sign, as a spreadsheet does in a CSV file."
        )


def _mark_name(mark: str) -> str:
    return "point" if mark == "." else "comma"


def _numbers(
    values: NDArray[np.float64], unreadable: Mask, cells: Cells, own: str, name: str
) -> tuple[NDArray[np.float64], list[_Trouble]]:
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
    return values, troubles


def _categories(written: Written, name: str, type: Category) -> tuple[pd.Series, list[_Trouble]]:
    values = type.read(written)
    gaps = values.isna().to_numpy()
    troubles = _gaps(gaps, name)
    if (unseen := ~gaps & (type.values.get_indexer(values) < 0)).any():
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
