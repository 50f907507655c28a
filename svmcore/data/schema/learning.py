"""Learning each column's type from the training cells and the user's corrections."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from svmcore.data.cells import Cells, Note, ReadOptions, matches
from svmcore.data.numbers import DECIMALS, evident_decimal
from svmcore.data.schema.category_column import learn_category
from svmcore.data.schema.column_types import ColumnType, Number, Schema, Written
from svmcore.data.schema.learned_column import LearnedColumn, gap_notes
from svmcore.data.schema.number_column import DecimalMark, learn_number
from svmcore.errors import DataError
from svmcore.wording import quoted_list

# What a user can say that a column holds. Links store the keys.
KINDS = {"number": "Number", "category": "Category", "exact": "Category, exactly as written"}

# The cells, spread over the table, that are asked which decimal mark it uses.
_SAMPLE_CELLS = 10_000
_SAMPLE_COLUMNS = 100


@dataclass(frozen=True, eq=False)
class Learned:
    schema: Schema
    columns: dict[str, LearnedColumn]  # all but those that the file stores as numbers
    notes: list[Note]
    decimal: str | None  # the file's mark; None if it has no text for one to apply to


def learn_schema(cells: Cells, options: ReadOptions) -> Learned:
    """The schema, and the training cells as it reads them. `options` holds the corrections."""
    names = cells.frame.columns.tolist()
    kinds = dict.fromkeys(cells.nominal, "exact") | _corrected_kinds(names, options)
    stored = {name for name, dtype in cells.frame.dtypes.items() if dtype.kind in "iuf"}
    mark = _decimal_mark(cells, [name for name in names if name not in stored], options.decimal)
    with_gaps = set(cells.frame.columns[cells.frame.isna().any()]) if stored else set()

    types: dict[str, ColumnType] = dict.fromkeys(names, Number())
    columns, notes = {}, []
    for name in names:
        kind = kinds.get(name)
        if name in stored and kind in (None, "number"):
            if name in with_gaps:
                notes += gap_notes(cells.frame[name].isna().to_numpy(), cells.lines, name)
            continue
        written, column = Written.of(cells, name), None
        if kind in (None, "number"):
            found = learn_number(written, cells.lines, name, mark, insist=kind == "number")
            if isinstance(found, LearnedColumn):
                column = found
            else:
                notes += found
        column = column or learn_category(written, cells.lines, name, exact=kind == "exact")
        columns[name], types[name] = column, column.type
        notes += column.notes
    schema = Schema(tuple(names), types, cells.has_header, cells.format == "libsvm")
    return Learned(schema, columns, notes, mark.decimal if has_decimal_mark(cells) else None)


def has_decimal_mark(cells: Cells) -> bool:
    """Whether the file may hold numbers as text, in a format that leaves their mark open."""
    has_text = any(dtype.kind not in "iuf" for dtype in cells.frame.dtypes)
    return has_text and cells.format in ("text", "workbook", "parquet", "frame")


def check_decimal(decimal: str | None) -> None:
    if decimal is not None and decimal not in DECIMALS:
        raise DataError("The decimal mark must be a point or a comma.")


def _corrected_kinds(names: list[str], options: ReadOptions) -> dict[str, str]:
    for position, kind in options.types:
        if kind not in KINDS:
            raise DataError(f"A column's type must be one of {quoted_list(list(KINDS))}.")
        if not 0 <= position < len(names):
            raise DataError("A type is given for a column that the table lacks.")
    return {names[position]: kind for position, kind in options.types}


def _decimal_mark(cells: Cells, text_columns: list[str], chosen: str | None) -> DecimalMark:
    check_decimal(chosen)
    if chosen is not None:
        return DecimalMark(chosen, shown=True, chosen=True)
    if not text_columns:
        return DecimalMark(".")
    names = pd.Index(text_columns)[_spread(len(text_columns), _SAMPLE_COLUMNS)]
    rows = _spread(len(cells.frame), _SAMPLE_CELLS // len(names))
    part = Cells(
        cells.frame[names].iloc[rows],
        cells.lines[rows],
        cells.format,
        stored_numbers={name: numbers[rows] for name, numbers in cells.stored_numbers.items()},
    )
    sample = pa.concat_arrays([Written.of(part, name).typed_in for name in names])
    if evident := evident_decimal(sample):
        return DecimalMark(evident, shown=True)
    # Spreadsheets write semicolons where the comma is the decimal mark.
    separator = cells.options.separator
    comma = separator == ";" and matches(sample, r"-?\d+,\d+").any()
    return DecimalMark("," if comma else ".", doubtful=separator in (";", "\t"))


def _spread(count: int, most: int) -> NDArray[np.intp]:
    """Up to `most` positions, at irregular steps so that no rhythm in the rows hides a value."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.RandomState(0).choice(count, most, replace=False))
