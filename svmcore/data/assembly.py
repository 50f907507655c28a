"""From a grid of text to a typed table. Text files and workbooks share this path."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pandas.api.internals import create_dataframe_from_blocks

from svmcore.data.columns import Convention, read_column
from svmcore.data.grid import Grid, matches
from svmcore.data.layout import Layout, find_layout
from svmcore.data.numbers import DECIMALS, evident_decimal
from svmcore.data.table import Format, Note, ReadOptions, Table, unique_names
from svmcore.errors import DataError
from svmcore.wording import counted, quoted

# The cells, spread over the table, that are asked which decimal mark it uses.
_DECIMAL_SAMPLE = 3000
# Whole numbers up to here survive the trip through float64.
_LARGEST_INTEGER = 2.0**53


def assemble(grid: Grid, options: ReadOptions, format: Format, notes: Sequence[Note] = ()) -> Table:
    """Find the table in a grid and give each column its type."""
    layout = find_layout(grid, options)
    convention = _convention(grid, layout, options)
    lines = grid.lines[layout.rows]
    positions, dropped = _real_columns(grid, layout)
    written = [layout.names[position] for position in positions]
    names = unique_names(written)
    notes = [*notes, *grid.notes, *layout.notes, *dropped]
    if layout.header:
        notes += [
            Note(
                f"Renamed a second {quoted(old)}." if old else "Named a column that had no name.",
                layout.header_line,
                new,
            )
            for old, new in zip(written, names, strict=True)
            if old != new
        ]

    builder = _FrameBuilder(len(lines), len(names))
    verbatim = {}
    for position, name in zip(positions, names, strict=True):
        column = read_column(grid.column(position, layout.rows), lines, name, convention)
        notes += column.notes
        builder.add(column.text if column.numbers is None else column.numbers)
        if column.numbers is not None and column.text is not None:
            verbatim[name] = pd.Series(column.text, dtype="str", name=name)
    understood = replace(options, decimal=convention.decimal, header=layout.header)
    return Table(builder.frame(names), tuple(notes), lines, understood, format, verbatim=verbatim)


def _convention(grid: Grid, layout: Layout, options: ReadOptions) -> Convention:
    if options.decimal is not None:
        if options.decimal not in DECIMALS:
            raise DataError("The decimal mark must be a point or a comma.")
        return Convention(options.decimal, chosen=True, doubtful=False)
    if options.separator is None:
        return Convention(".", chosen=False, doubtful=False)  # a workbook's numbers are written so
    first, last = grid.starts[layout.rows[0]], len(grid.cells)
    # Irregular steps, since a fixed one could visit a single column.
    places = (
        np.arange(first, last)[:_DECIMAL_SAMPLE]
        if last - first <= _DECIMAL_SAMPLE
        else (np.random.default_rng(0).integers(first, last, _DECIMAL_SAMPLE))
    )
    sample = grid.cells.take(places)
    if evident := evident_decimal(sample):
        return Convention(evident, chosen=False, doubtful=False)
    # Spreadsheets write semicolons where the comma is the decimal mark.
    comma = options.separator == ";" and matches(sample, r"-?\d+,\d+").any()
    return Convention("," if comma else ".", False, doubtful=options.separator in ";\t")


def _real_columns(grid: Grid, layout: Layout) -> tuple[list[int], list[Note]]:
    """Leave out columns with no name and no cells. Without a header, only those at the edge."""
    # In a row or two, an empty first cell is more likely a gap than a margin.
    margin = grid.indents[layout.rows].min() if len(layout.rows) > 2 else 0

    def is_real(position: int) -> bool:
        if not layout.header:
            return bool(position >= margin)
        if layout.names[position]:
            return True
        return bool(pc.max(pc.binary_length(grid.column(position, layout.rows))).as_py())

    positions = list(filter(is_real, range(len(layout.names))))
    dropped = len(layout.names) - len(positions)
    note = Note(f"Left out {counted(dropped, 'column')} with no name and no cells.")
    return positions, [note] if dropped else []


class _FrameBuilder:
    """Columns written straight into the blocks that pandas keeps, so none is copied again."""

    def __init__(self, rows: int, columns: int) -> None:
        self._rows = rows
        # Whole numbers fill this from the top and fractions from the bottom.
        self._store = np.empty((columns, rows))
        self._whole: list[int] = []
        self._fractional: list[int] = []
        self._texts: list[tuple[object, NDArray[np.intp]]] = []

    def add(self, values: NDArray[np.float64] | pa.Array) -> None:
        position = len(self._whole) + len(self._fractional) + len(self._texts)
        if not isinstance(values, np.ndarray):
            self._texts.append((pd.array(values, dtype="str"), np.array([position])))
        elif (values == np.floor(values)).all() and np.abs(values).max() <= _LARGEST_INTEGER:
            self._store.view(np.int64)[len(self._whole)] = values
            self._whole.append(position)
        else:
            self._fractional.append(position)
            self._store[-len(self._fractional)] = values

    def frame(self, names: list[str]) -> pd.DataFrame:
        blocks = list(self._texts)
        if self._whole:
            blocks.append((self._store.view(np.int64)[: len(self._whole)], np.array(self._whole)))
        if self._fractional:
            blocks.append((self._store[::-1][: len(self._fractional)], np.array(self._fractional)))
        return create_dataframe_from_blocks(blocks, pd.RangeIndex(self._rows), pd.Index(names))
