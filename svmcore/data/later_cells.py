"""A later file's cells. A model's schema knows better than a guess how to find them."""

import io
from contextlib import suppress
from dataclasses import replace

from svmcore.data.cells import Cells, ReadOptions
from svmcore.data.limits import MAX_BYTES
from svmcore.data.matching import by_name, match_columns, name_key, suits
from svmcore.data.reading import TableSource, read_cells
from svmcore.data.schema import Category, Number, Schema
from svmcore.errors import DataError

_IN_NO_FILE = "\0"  # a text with a zero byte is refused, so as a separator this cuts nothing


def later_cells(source: TableSource, schema: Schema, options: ReadOptions) -> Cells:
    """Every data row of a later file."""
    if isinstance(source, io.BufferedIOBase) and not source.seekable():
        source = io.BytesIO(source.read(MAX_BYTES + 1))  # it may have to be read twice
    if len(schema.types) > 2 or options.separator:
        return _below_header(source, schema, options)
    # With one feature, the marks in "New York", "1,5" or "a;b" may separate nothing.
    try:
        cut = _below_header(source, schema, options)
    except DataError:
        if whole := _whole_lines(source, schema, options):
            return whole
        raise
    if cut.format != "text" or _is_one_of_several(cut, schema):
        return cut
    whole = _whole_lines(source, schema, options)
    if whole is None or whole.frame.equals(cut.frame) or _is_better_cut(cut, whole, schema):
        return cut
    return whole


def _below_header(source: TableSource, schema: Schema, options: ReadOptions) -> Cells:
    """The cells below the model's own names, or all of them if the first are its values."""
    cells = read_cells(source, options, every_row=True)
    names = set(map(name_key, schema.types))
    guessed = options.header is None and options.header_line is None
    if not guessed or cells.format not in ("text", "workbook"):
        return cells
    if cells.has_header and not names.isdisjoint(map(name_key, cells.frame.columns)):
        return cells
    for line, row in cells.first_rows.items() if schema.has_header else ():
        if len(names.intersection(map(name_key, row))) >= len(names) - 1:  # but for the label
            return read_cells(source, replace(options, header_line=line), every_row=True)
    if cells.has_header and _names_are_values(cells, schema):
        return read_cells(source, replace(options, header=False), every_row=True)
    return cells


def _names_are_values(cells: Cells, schema: Schema) -> bool:
    """Whether most of the supposed header consists of the model's own categories."""
    types = [type for type in schema.types.values() if isinstance(type, Category)]
    known = {name_key(value) for type in types for value in type.values}
    names = [name.rsplit(" (", 1)[0] for name in cells.frame.columns]  # repeats were numbered
    return 2 * sum(name_key(name) in known for name in names) > len(names)


def _whole_lines(source: TableSource, schema: Schema, options: ReadOptions) -> Cells | None:
    """Each line as one cell, if that gives the only feature's name or its kind of values."""
    with suppress(DataError):
        cells = _below_header(source, schema, replace(options, separator=_IN_NO_FILE))
        if _fits(cells, schema) or _has_name(cells, schema):
            # Like a tab, no separator says nothing about the decimal mark.
            return replace(cells, options=replace(cells.options, separator="\t"))
    return None


def _is_one_of_several(cut: Cells, schema: Schema) -> bool:
    """Whether the header names the only feature beside other columns, above its kind of values."""
    names = cut.first_rows.get(cut.header_line or 0, ())
    return len(names) > 1 and _has_name(cut, schema) and _fits(cut, schema)


def _is_better_cut(cut: Cells, whole: Cells, schema: Schema) -> bool:
    """Whether lines that could be the only feature's cells are several cells each after all."""
    if whole.has_header:
        # Its name may stand over row names, or before a needless separator.
        return cut.frame.columns[-1] == whole.frame.columns[0] and not _fits(whole, schema)
    type = next(iter(schema.types.values()))
    if not isinstance(type, Number) or type.decimal == ",":
        return False
    # After a training file with points, 1,0 is a value and its label if they can be.
    lines = whole.frame.iloc[:, 0]
    return lines[lines != ""].str.contains(r"[,\s]").mean() > 0.5 and _fits(cut, schema)


def _has_name(cells: Cells, schema: Schema) -> bool:
    return cells.has_header and next(iter(schema.types)) in by_name(cells, schema)


def _fits(cells: Cells, schema: Schema) -> bool:
    try:
        return suits(match_columns(cells, schema), cells, schema)
    except DataError:
        return False
