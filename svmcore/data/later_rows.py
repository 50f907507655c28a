"""A later file's rows, read by the training schema alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from svmcore.data import numbers
from svmcore.data.cells import Cells, text_columns
from svmcore.data.classes import class_text
from svmcore.data.dataset import LARGEST_VALUE
from svmcore.data.later_marks import check_decimal_marks
from svmcore.data.matching import Matching, match_columns
from svmcore.data.schema import Category, Number, Schema
from svmcore.data.schema.written import Written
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


def read_rows(cells: Cells, schema: Schema) -> LaterRows:
    """Raises DataError if a feature is missing, or the file's numbers could be misread."""
    matching, label = match_columns(cells, schema), schema.label
    sources, types = matching.sources, dict(schema.types)
    # Numbers that the file stores as such need no reading.
    text = set(text_columns(cells.frame))
    written = {
        name: Written.of(cells, own)
        for name, own in sources.items()
        if own in text or isinstance(types[name], Category)
    }
    if (decimal := cells.options.decimal) is None:
        check_decimal_marks(cells, schema, written)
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
        else:
            column, found = _numbers(written.get(name) or cells.frame[sources[name]], name, type)
        columns[name] = pd.Series(column).mask(overlong) if cells.overlong_rows else column
        troubles += found if name != label else []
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


def _numbers(
    cells: Written | pd.Series, name: str, type: Number
) -> tuple[NDArray[np.float64], list[_Trouble]]:
    """`cells` is a Series where the file stores numbers as such."""
    if isinstance(cells, Written):
        read = type.read(cells)
        values, unusable = read.values, read.unreadable | (np.abs(read.values) > LARGEST_VALUE)
    else:
        values = cells.to_numpy(np.float64, na_value=np.nan)
        unusable = np.abs(values) > LARGEST_VALUE
    if type.unit == "%" and not (isinstance(cells, Written) and numbers.contains(cells.raw, "%")):
        _check_percentages(values, name)
    troubles = _gaps(np.isnan(values) & ~unusable, name)
    if unusable.any():
        example = cells.first(unusable) if isinstance(cells, Written) else values[unusable][0]
        note = (
            f"{quoted(name)} has {counted(int(unusable.sum()), 'cell')} with no usable number, "
            f"such as {quoted(example)}, filled like a gap"
        )
        troubles.append(_Trouble(unusable, f"unreadable number in {quoted(name)}", note))
        values = np.where(unusable, np.nan, values)
    return values, troubles


def _check_percentages(bare: NDArray[np.float64], name: str) -> None:
    """A spreadsheet shows 41% and stores 0.41, where training read 41."""
    if 0 < np.nanmax(np.abs(bare), initial=0) <= 1:
        raise DataError(
            f"{quoted(name)} held percentages in training, and here it holds numbers up to 1, "
            "which may be shares. Write them with a % sign, as a spreadsheet does in a CSV file."
        )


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
