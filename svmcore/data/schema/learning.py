"""Learning each column's type from the training cells and the user's corrections."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from svmcore.data.cells import Cells, Note, ReadOptions, matches, text_columns
from svmcore.data.numbers import DECIMALS, evident_decimal
from svmcore.data.schema.category_column import learn_category
from svmcore.data.schema.column_types import ColumnType, LearnedColumn, Number, Schema
from svmcore.data.schema.number_column import DecimalMark, learn_number
from svmcore.data.schema.written import Written, gap_note
from svmcore.errors import DataError
from svmcore.wording import quoted_list

# What a user can say that a column holds. Links store the keys.
KINDS = {"number": "Number", "category": "Category", "exact": "Category, exactly as written"}

# The formats that do not prescribe a decimal mark.
_OPEN_MARK = ("text", "workbook", "parquet", "frame")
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
    text = text_columns(cells.frame)
    stored = set(names).difference(text)
    with_gaps = set(cells.frame.columns[cells.frame.isna().any()]) if stored else set()
    mark = _decimal_mark(cells, text, options.decimal)

    types: dict[str, ColumnType] = dict.fromkeys(names, Number())
    columns, notes = {}, []
    for name in names:
        kind = kinds.get(name)
        if name not in stored or kind in ("category", "exact"):
            columns[name] = column = _learn_column(Written.of(cells, name), kind, mark)
            types[name] = column.type
            notes += column.notes
        elif name in with_gaps:
            notes.append(gap_note(cells.lines[cells.frame[name].isna()], name))
    schema = Schema(tuple(names), types, cells.has_header, cells.format == "libsvm")
    has_mark = text and cells.format in _OPEN_MARK
    return Learned(schema, columns, notes, mark.decimal if has_mark else None)


def _learn_column(written: Written, kind: str | None, mark: DecimalMark) -> LearnedColumn:
    if kind in ("category", "exact"):
        return learn_category(written, exact=kind == "exact")
    found = learn_number(written, mark, insist=kind == "number")
    if isinstance(found, LearnedColumn):
        return found
    column = learn_category(written, exact=False)
    return replace(column, notes=found + column.notes)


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


def _decimal_mark(cells: Cells, text: list[str], chosen: str | None) -> DecimalMark:
    check_decimal(chosen)
    if chosen is not None:
        return DecimalMark(chosen, shown=True, chosen=True)
    if not text:
        return DecimalMark(".")
    names = [text[at] for at in _spread(len(text), _SAMPLE_COLUMNS)]
    rows = _spread(len(cells.frame), _SAMPLE_CELLS // len(names))
    sample = pa.concat_arrays([Written.of(cells, name).take(rows).to_parse for name in names])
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
