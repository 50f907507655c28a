"""Weka's ARFF: a declaration for each column, and then rows as in CSV.

The csv module cuts the rows. SciPy's reader would not do: it reads no quoted comma, no string
attribute and no letter outside ASCII, and it names no line.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from svmcore.data import limits
from svmcore.data.cells import Cells, unique_names
from svmcore.data.reading.grid import Row, build_grid, in_batches
from svmcore.errors import DataError
from svmcore.wording import counted, quoted

_ATTRIBUTE = re.compile(r"""(?i)@attribute\s+('(?:\\.|[^'\\])*'|"[^"]*"|[^\s{]+)\s*(\S.*)""")
_NUMERIC = ("numeric", "real", "integer")
_QUOTED = re.compile(r"""'(?:\\.|[^'\\])*+'|["]((?:\\.|[^"\\])*+)["]""")
_COMMENT = re.compile(r"('(?:\\.|[^'\\])*+')|\s%.*")  # outside quotes
_GAP = "?"


def read_arff(text: Iterable[str]) -> Cells:
    """The declared columns. The label is the nominal one named "class", or else the last."""
    stripped = enumerate(map(str.strip, text), 1)
    lines = ((number, line) for number, line in stripped if line[:1] not in ("", "%"))
    types, nominal, label = _declarations(lines)
    grid = build_grid(in_batches(_rows(lines, len(types))))
    limits.check_size(len(grid), len(types), len(grid) * len(types))
    rows, columns = np.arange(len(grid)), {}
    for position, (name, declared) in enumerate(types.items()):
        cells = grid.column(position, rows)
        cells = pc.if_else(pc.equal(cells, _GAP), None, cells)
        columns[name] = pd.array(cells.fill_null(""), "str")
        if declared.lower().startswith(_NUMERIC):
            # With a cell that is no number, the column is left to be typed like any other text.
            with suppress(pa.ArrowInvalid):
                columns[name] = cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    frame = pd.DataFrame(columns, copy=False)
    return Cells(frame, grid.lines, "arff", label=label, nominal=nominal)


def _declarations(
    lines: Iterator[tuple[int, str]],
) -> tuple[dict[str, str], tuple[str, ...], str | None]:
    """Read up to @data: each column's type, the nominal columns, and the label."""
    names, declared, output = list[str](), list[str](), "class"
    for number, line in lines:
        keyword, *rest = line.lower().split(maxsplit=1)
        if keyword == "@data" and names:
            break
        if attribute := _ATTRIBUTE.fullmatch(line):
            if attribute[2].lower().startswith("relational"):
                raise DataError(
                    "This is multi-instance ARFF, which cannot be read. Use a flat table."
                )
            names.append(_split(attribute[1], number)[0])
            declared.append(attribute[2])
            limits.check_size(0, len(names))
        elif keyword in ("@output", "@outputs") and rest:  # the KEEL collection's dialect
            output = rest[0]
        elif keyword not in ("@relation", "@input", "@inputs") and not line.startswith("#"):
            raise DataError(
                f"Line {number} has {quoted(line)}, where ARFF needs @attribute with a name and a "
                "type, or @data. Correct that line."
            )
    types = dict(zip(unique_names(names), declared, strict=True))
    nominal = tuple(name for name, type in types.items() if type.startswith("{"))
    candidates = [*(name for name in types if name.lower() == output), *list(types)[-1:]]
    return types, nominal, next((name for name in candidates if name in nominal), None)


def _rows(lines: Iterator[tuple[int, str]], width: int) -> Iterator[Row]:
    number = 0
    for number, line in lines:
        if line.startswith("{"):
            raise DataError(
                "This is sparse ARFF, which cannot be read. Save it as dense ARFF or CSV."
            )
        cells = _split(line, number)
        if len(cells) == 1 < width:
            cells = _split(line.replace("\t", " "), number, " ")
        if len(cells) < width or any(cells[width:]):
            raise DataError(
                f"The ARFF file declares {counted(width, 'column')}, but line {number} has "
                f"{counted(len(cells), 'cell')}. Correct that line."
            )
        yield number, cells
    if not number:
        raise DataError("The ARFF file has no rows below @data. Check that it is whole.")


def _split(line: str, number: int, separator: str = ",") -> list[str]:
    """Cut a line at its separators. Either kind of quotation mark may enclose a value."""
    if '"' in line:
        line = _QUOTED.sub(_in_single_quotes, line)
    if "%" in line:
        line = _COMMENT.sub(lambda found: found[1] or "", line)
    line = line.replace(",\t", ", ")
    reader = csv.reader(
        [line], delimiter=separator, quotechar="'", escapechar="\\", skipinitialspace=True
    )
    try:
        return next(reader)
    except csv.Error:
        raise DataError(f"Line {number} of the ARFF file has a value that is too long.") from None


def _in_single_quotes(value: re.Match[str]) -> str:
    return value[0] if value[1] is None else "'" + re.sub(r"(?<!\\)'", "''", value[1]) + "'"
