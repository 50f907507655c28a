"""Whether a later file's decimal mark is the one that training had."""

import pyarrow as pa

from svmcore.data import numbers
from svmcore.data.cells import Cells
from svmcore.data.classes import number_text
from svmcore.data.schema import Number, Schema
from svmcore.data.schema.written import Written
from svmcore.data.table import DecimalQuestion
from svmcore.wording import on_lines, quoted

# The decimal mark that spreadsheets write with each separator.
_USUAL_MARK: dict[str | None, str] = {",": ".", ";": ","}
_NAMES = {".": "point", ",": "comma"}


def check_decimal_marks(cells: Cells, schema: Schema, written: dict[str, Written]) -> None:
    """Raises DecimalQuestion if 1.234 seems not to mean what it meant in training.

    To follow the file's other cells instead would let one row change the answer for another.
    """
    by_mark: dict[Number, list[Written]] = {}
    for name, column in written.items():
        if isinstance(type := schema.types[name], Number):
            by_mark.setdefault(Number(type.decimal, strict=type.strict), []).append(column)
    for type, columns in by_mark.items():
        if cause := _doubt(cells, type, columns):
            example = next(filter(None, map(_ambiguity, columns)), "")
            if example or type.strict:
                raise DecimalQuestion(f"{cause} {example}Set the file's decimal mark.")


def _doubt(cells: Cells, type: Number, columns: list[Written]) -> str | None:
    """Why these columns may not have the mark of their type, if anything suggests so."""

    def have(mark: str) -> bool:
        return any(numbers.contains(column.raw, mark) for column in columns)

    mark, separator = type.decimal or ".", cells.options.separator
    other = numbers.other_mark(mark)
    unsettled = type.decimal is None and separator in (";", "\t")
    if _USUAL_MARK.get(separator) == other and cells.frame.shape[1] > 1 and not type.strict:
        unsettled |= have(",")
    if not unsettled and not have(other):
        return None
    evident = numbers.evident_decimal(pa.concat_arrays([column.to_parse for column in columns]))
    if evident == other:
        return f"This file seems to use a decimal {_NAMES[other]}, and training did not."
    if evident == mark or not unsettled:
        return None
    if type.decimal is None:
        return "Neither this file nor the training file shows its decimal mark."
    return f"Unlike training, this file's separator suggests a decimal {_NAMES[other]}."


def _ambiguity(column: Written) -> str:
    """A sentence on a cell that either mark can read, if there is one."""
    if not (doubtful := numbers.is_ambiguous(column.to_parse)).any():
        return ""
    cell = column.first(doubtful)
    one, another = (
        number_text(float(numbers.written_numbers(pa.array([cell]), mark, False).values[0]))
        for mark in _NAMES
    )
    return (
        f"So {quoted(cell)} in {quoted(column.name)} could be {one} or {another} "
        f"({on_lines(column.lines[doubtful])}). "
    )
