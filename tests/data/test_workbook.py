import datetime
import io
import zipfile

import numpy as np
import openpyxl
import pytest

from svmcore.data import limits
from svmcore.errors import DataError

ROWS = [["x", "y", "kind"], [1, 0.1 + 0.25, "a"], [2, 1.234, "b"], [3, -4, "a"]]
COLUMNS = {"x": [1, 2, 3], "y": [0.35, 1.234, -4], "kind": ["a", "b", "a"]}
SHEET = "xl/worksheets/sheet1.xml"


def workbook(hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def with_parts(data, parts):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name, content in ({name: old.read(name) for name in old.namelist()} | parts).items():
            new.writestr(name, content)
    return file.getvalue()


def with_cells(rows, strings="<sst/>"):
    """A workbook whose sheet and shared texts are written out by hand."""
    sheet = f'<worksheet><dimension ref="A1:B2"/><sheetData>{rows}</sheetData></worksheet>'
    return with_parts(workbook(data=ROWS), {SHEET: sheet, "xl/sharedStrings.xml": strings})


def test_a_sheet_reads_as_its_csv_would(read):
    table = read(workbook(data=ROWS))
    assert table.frame.to_dict("list") == COLUMNS
    assert (table.format, table.sheets, table.options.sheet) == ("workbook", ("data",), 0)
    assert table.notes == ()


@pytest.mark.parametrize("title", [[], [None, "Results"]])
def test_lines_are_the_sheets_row_numbers(read, title):
    table = read(workbook(data=[[], title, [], *[[None, None, *row] for row in ROWS]]))
    assert table.frame.to_dict("list") == COLUMNS
    assert table.lines.tolist() == [5, 6, 7]


def test_the_first_sheet_of_data_is_guessed_and_another_can_be_chosen(read):
    data = workbook(
        ["old"], cover=[["About"], ["Us"]], empty=[], old=ROWS, data=ROWS, more=ROWS[:3]
    )
    assert read(data).options.sheet == 3
    assert "“data”" in read(data).notes[0].message
    assert len(read(data, sheet=4).frame) == 2
    with pytest.raises(DataError, match="“empty” is empty"):
        read(data, sheet=1)
    with pytest.raises(DataError, match="5 sheets"):
        read(data, sheet=5)


def test_cells_of_every_type(read):
    day = datetime.datetime(2024, 1, 31)
    rows = [["id", "day", "flag", "v"], ["007", day, True, "2,5"], ["008", day, False, "#DIV/0!"]]
    frame = read(workbook(data=[*rows, ["009", day, True, 1.5]])).frame
    assert frame.iloc[0, :3].tolist() == ["007", "2024-01-31", "TRUE"]
    np.testing.assert_array_equal(frame["v"], [2.5, np.nan, 1.5])


@pytest.mark.parametrize("decimal", [None, ".", ","])
def test_true_numbers_do_not_depend_on_the_decimal_mark(read, decimal):
    assert read(workbook(data=ROWS), decimal=decimal).frame.to_dict("list") == COLUMNS


def test_shared_texts_and_cells_without_places(read):
    row = '<row><c><v>1.5</v></c><c t="s"><v>0</v></c></row>'
    table = read(with_cells(row * 3, "<sst><si><t>red</t></si></sst>"))
    assert table.frame.to_dict("list") == {"column 1": [1.5] * 3, "column 2": ["red"] * 3}


def test_a_far_cell_is_refused_unless_it_is_only_formatted(read):
    near = '<row r="1"><c r="A1"><v>1</v></c></row>'
    with pytest.raises(DataError, match="1,048,576 rows by 16,384 columns"):
        read(with_cells(near + '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'))
    assert (
        len(read(with_cells(near + '<row r="1048576"><c r="XFD1048576" s="0"/></row>')).frame) == 1
    )


def test_a_workbook_that_unpacks_large_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    long_text = f"<sst><si><t>{'x' * 10_000}</t></si></sst>"
    for data in (
        with_cells(" " * 200_000),
        with_cells('<row><c t="s"><v>0</v></c></row>' * 20, long_text),
        with_cells("", '<sst uniqueCount="9000000000"/>'),
    ):
        with pytest.raises(DataError, match="unpacks to more"):
            read(data)


def test_other_containers_are_refused_by_cause(read):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("table.csv", "a,b\n1,2\n")
    for content, cause in (
        (archive.getvalue(), "zip archive"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "old Office file"),
        (workbook(data=ROWS)[:-100], "damaged"),
        (with_cells("<row><c></row>"), "damaged"),
        (with_cells('<row><c t="s"><v>5</v></c></row>'), "damaged"),
    ):
        with pytest.raises(DataError, match=cause):
            read(content)
