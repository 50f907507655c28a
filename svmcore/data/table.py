"""A file's cells typed by a schema, with what was changed on the way."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from svmcore.data.cells import Cells, Format, Note, ReadOptions, text_columns
from svmcore.data.reading import TableSource, read_cells
from svmcore.data.schema import Schema
from svmcore.data.schema.decimal_mark import file_mark
from svmcore.data.schema.learning import learn_columns
from svmcore.errors import DataError
from svmcore.wording import quoted

__all__ = ["DecimalQuestion", "ReadOptions", "Table", "read_table"]

# Nobody reads more notes than this, and a wide table can have several for each column.
_MOST_NOTES = 500


class DecimalQuestion(DataError):
    """The file does not show whether 19.125 is about nineteen or about nineteen thousand."""


@dataclass(frozen=True, eq=False)
class Table:
    """Every data row and every real column of a file.

    `frame` has numeric and str columns with unique names, and NaN in the gaps. `lines` holds each
    row's line in the file, counted from 1. `verbatim` keeps the file's own text for the columns
    that lost something in conversion, such as a unit, a spelling or an unreadable cell.
    """

    frame: pd.DataFrame
    schema: Schema
    notes: tuple[Note, ...]
    lines: NDArray[np.int64]
    options: ReadOptions  # as understood
    format: Format
    label: str | None = None  # the column that the format declares to be the label
    sheets: tuple[str, ...] = ()
    header_line: int | None = None
    first_rows: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # as in Cells
    verbatim: Mapping[str, pd.Series] = field(default_factory=dict)
    guessed: Mapping[str, str] = field(default_factory=dict)  # by column, as in LearnedColumn

    @classmethod
    def typed(cls, cells: Cells, corrections: ReadOptions) -> "Table":
        mark = file_mark(cells, corrections.decimal)
        columns = learn_columns(cells, mark, corrections.types)
        values = {name: c.values for name, c in columns.items() if c.values is not None}
        if len(values) == cells.frame.shape[1]:
            # Copying joins the columns into one block, without which a wide frame is slow.
            frame = pd.DataFrame(values, copy=len(values) > len(cells.frame))
        else:
            frame = cells.frame.copy(deep=False)
            for name, column in values.items():
                frame[name] = column
        notes = [*cells.notes, *(note for column in columns.values() for note in column.notes)]
        if (extra := len(notes) - _MOST_NOTES) > 0:
            rest = Note(f"There are {extra:,} more notes like these, on later columns.")
            notes[_MOST_NOTES:] = [rest]
        types = {name: column.type for name, column in columns.items()}
        # The other formats prescribe a point, and a stored number has no mark.
        has_mark = cells.format not in ("libsvm", "arff", "matlab") and text_columns(cells.frame)
        decimal = mark.decimal if has_mark else None
        return cls(
            frame,
            Schema(tuple(types), types, cells.has_header, sparse=cells.format == "libsvm"),
            tuple(notes),
            cells.lines,
            replace(cells.options, decimal=decimal, types=corrections.types),
            cells.format,
            cells.label,
            cells.sheets,
            cells.header_line,
            cells.first_rows,
            {n: c.verbatim for n, c in columns.items() if c.verbatim is not None},
            {n: c.guessed for n, c in columns.items() if c.guessed is not None},
        )

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "Table":
        """Wrap a frame whose columns have their types already. Its lines are its row numbers."""
        cells = Cells.of(frame)
        return cls.typed(replace(cells, nominal=tuple(text_columns(cells.frame))), ReadOptions())

    def require_decimal_mark(self, features: Iterable[str]) -> None:
        """Raises DecimalQuestion rather than let a model learn numbers 1,000 times too small.

        Spreadsheets write semicolons where a point parts thousands, and other programs do not.
        """
        name = next((name for name in features if name in self.guessed), None)
        if name is not None and self.options.separator == ";":
            cell = self.guessed[name]
            mark = "comma" if "," in cell else "point"
            raise DecimalQuestion(
                f"The {mark} in {quoted(cell)}, in {quoted(name)}, could mark "
                "decimals or thousands, and no other cell shows which. Set the file's decimal mark."
            )

    def as_written(self) -> pd.DataFrame:
        """The frame to hand back to the user: `verbatim` columns keep their own text."""
        frame = self.frame.copy(deep=False)
        for name, text in self.verbatim.items():
            frame[name] = text
        return frame


def read_table(source: TableSource, options: ReadOptions | None = None) -> Table:
    """Read a path, a binary file or a DataFrame, guessing the options that are None.

    Raises DataError, which names the cause, if there is no table or it is past a limit.
    """
    options = options or ReadOptions()
    return Table.typed(read_cells(source, options), options)
