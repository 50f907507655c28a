"""The program that calls the libraries for binary formats. See `unpacking` for why it is one.

It takes a file on standard input and writes pickles to standard output. It imports nothing of
svmcore and only the library that it needs, so that it starts quickly.
"""

import datetime
import importlib
import io
import json
import mmap
import pickle
import sys
import zipfile
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any
from xml.parsers import expat

DAMAGED, TOO_LARGE = 10, 11  # exit statuses

# A merged range's first and last cell, each as a row and a column counted from 0.
Merge = tuple[tuple[int, int], tuple[int, int]]

# Cells become Python objects this many at a time.
_BATCH_CELLS = 50_000
# Enough of a sheet to tell data from a cover page.
_GLANCE_CELLS = 1000
# A sheet of notes beside the data is smaller than a header and two rows, two columns wide.
_FEWEST_ROWS, _FEWEST_COLUMNS = 3, 2


def workbook(calamine: Any, data: bytes, index: int | None) -> Iterator[Any]:
    """The sheets' names; one sheet's index, corners and merged ranges; then batches of its rows."""
    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    yield book.sheet_names
    is_ods = b"opendocument.spreadsheet" in data[:100]
    load = partial(book.get_sheet_by_index, load_merged_cells=not is_ods)
    sheet = None
    if index is None:
        ranks = []
        for index, about in enumerate(book.sheets_metadata):
            sheet, visible = load(index), about.visible == calamine.SheetVisibleEnum.Visible
            if visible and _holds_table(sheet):
                break
            ranks.append((visible and sheet.height > 0, sheet.height * sheet.width))
            sheet = None
        else:
            index = ranks.index(max(ranks))
    if sheet is None:
        sheet = load(index)
    merges = _ods_merges(data, index) if is_ods else sheet.merged_cell_ranges
    yield index, sheet.start, sheet.end, merges

    def plain(cell: object) -> str | float:
        """A number, or any other cell as Excel would write it to CSV."""
        if isinstance(cell, bool):
            return "TRUE" if cell else "FALSE"
        if isinstance(cell, calamine.CellError):
            return cell.value
        if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
            return str(cell.date())
        return float(cell) if isinstance(cell, int) else str(cell)

    rows = sheet.iter_rows(preserve_errors=True)
    while batch := list(islice(rows, max(1, _BATCH_CELLS // sheet.width))):
        yield [
            [cell if type(cell) in (float, str) else plain(cell) for cell in row] for row in batch
        ]


def _holds_table(sheet: Any) -> bool:
    """Whether some column holds several numbers, as covers and lists of notes do not."""
    if sheet.height < _FEWEST_ROWS or sheet.width < _FEWEST_COLUMNS:
        return False
    rows = sheet.to_python(nrows=max(_FEWEST_ROWS, _GLANCE_CELLS // sheet.width))
    columns = zip(*rows, strict=True)
    return any(2 * sum(isinstance(c, int | float) for c in cells) > len(rows) for cells in columns)


def _ods_merges(data: bytes, index: int) -> list[Merge]:
    """calamine gives the merged ranges of Excel's formats only."""
    merges: list[Merge] = []
    sheet, row, next_row, column = -1, 0, 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal sheet, row, next_row, column
        if tag == "table:table":
            sheet, next_row = sheet + 1, 0
        elif tag == "table:table-row":
            row, column = next_row, 0
            next_row += int(attributes.get("table:number-rows-repeated", 1))
        elif tag in ("table:table-cell", "table:covered-table-cell") and sheet == index:
            down = int(attributes.get("table:number-rows-spanned", 1)) - 1
            across = int(attributes.get("table:number-columns-spanned", 1)) - 1
            if down or across:
                merges.append(((row, column), (row + down, column + across)))
            column += int(attributes.get("table:number-columns-repeated", 1))

    content = zipfile.ZipFile(io.BytesIO(data)).read("content.xml")
    if b"-spanned" in content:
        parser = expat.ParserCreate()
        parser.StartElementHandler = start
        parser.Parse(content, True)
    return merges


def parquet(parquet: Any, data: bytes, _: None) -> Iterator[Any]:
    """The numbers of rows and columns; the columns that are pandas' index; then each column."""
    import pyarrow as pa

    file = parquet.ParquetFile(pa.BufferReader(data), pre_buffer=False)
    yield file.metadata.num_rows, len(file.schema_arrow)
    yield (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
    table = file.read(use_threads=False)
    table.validate(full=True)
    for name, column in zip(table.column_names, table.columns, strict=True):
        if pa.types.is_dictionary(column.type):
            column = column.cast(column.type.value_type)
        yield name, column.combine_chunks()


def matlab(scipy_io: Any, data: bytes, _: None) -> Iterator[Any]:
    """Each variable's name, shape and class; then X and y, in either letter case."""
    variables = scipy_io.whosmat(io.BytesIO(data))
    yield variables
    wanted = [name for name, _, _ in variables if name.lower() in ("x", "y")]
    yield scipy_io.loadmat(io.BytesIO(data), variable_names=wanted)


def _limit(memory: int, seconds: int) -> None:
    """Allow this much more than has been used so far. Only Linux enforces such a limit."""
    if sys.platform == "linux":
        import resource

        used = int(Path("/proc/self/statm").read_text().split()[5]) * mmap.PAGESIZE
        for kind, most in (
            (resource.RLIMIT_DATA, used + memory),
            (resource.RLIMIT_CPU, seconds),
            (resource.RLIMIT_CORE, 0),
        ):
            hard = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (most if hard < 0 else min(most, hard), hard))


def _main(format: str, argument: int | None, memory: int, seconds: int) -> int:
    unpack, module = {
        "workbook": (workbook, "python_calamine"),
        "parquet": (parquet, "pyarrow.parquet"),
        "matlab": (matlab, "scipy.io"),
    }[format]
    library, data = importlib.import_module(module), sys.stdin.buffer.read()
    _limit(memory, seconds)
    try:
        for message in unpack(library, data, argument):  # type: ignore[operator]
            pickle.dump(message, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
            sys.stdout.buffer.flush()
    except MemoryError:
        return TOO_LARGE
    except BaseException:  # each library has errors of its own, and a Rust panic is no Exception
        return DAMAGED
    return 0


if __name__ == "__main__":
    sys.exit(_main(*json.loads(sys.argv[1])))
