import datetime

import numpy as np
import openpyxl
import pytest

from svmcore.data import limits
from svmcore.errors import DataError
from tests.data.reading.files import LIBREOFFICE, parts_of, workbook, written, zipped

ROWS = [["x", "y", "kind"], [1, 0.1 + 0.25, "a"], [2, 1.234, "b"], [3, -4, "a"]]
COLUMNS = {"x": [1, 2, 3], "y": [0.35, 1.234, -4], "kind": ["a", "b", "a"]}
SHEET = "xl/worksheets/sheet1.xml"


def with_cells(rows, strings="<sst/>"):
    """A workbook whose sheet and shared texts are written out by hand."""
    sheet = f'<worksheet><dimension ref="A1:B2"/><sheetData>{rows}</sheetData></worksheet>'
    return zipped(parts_of(workbook(data=ROWS)) | {SHEET: sheet, "xl/sharedStrings.xml": strings})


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
    cells = read(workbook(data=[*rows, ["009", day, True, 1.234]]))
    assert cells.frame.iloc[0, :3].tolist() == ["007", "2024-01-31", "TRUE"]
    assert cells.frame["v"].tolist() == ["2,5", "#DIV/0!", "1.234"]
    assert list(cells.stored_numbers) == ["v"]
    np.testing.assert_array_equal(cells.stored_numbers["v"], [np.nan, np.nan, 1.234])


@pytest.mark.parametrize("decimal", [None, ".", ","])
def test_true_numbers_do_not_depend_on_the_decimal_mark(values, decimal):
    assert values(workbook(data=ROWS), decimal=decimal) == COLUMNS


def test_shared_texts_and_cells_without_places(read):
    row = '<row><c><v>1.5</v></c><c t="s"><v>0</v></c></row>'
    table = read(with_cells(row * 3, "<sst><si><t>red</t></si></sst>"))
    assert table.frame.to_dict("list") == {"column 1": [1.5] * 3, "column 2": ["red"] * 3}


def test_a_far_cell_is_refused_unless_it_is_only_formatted(read):
    near = '<row r="1"><c r="A1"><v>1</v></c></row>'
    for place in ("XFD1048576", "Z1048576", "E1048576"):
        with pytest.raises(DataError, match="stray cells"):
            read(with_cells(near + f'<row r="1048576"><c r="{place}"><v>1</v></c></row>'))
    assert (
        len(read(with_cells(near + '<row r="1048576"><c r="XFD1048576" s="0"/></row>')).frame) == 1
    )


def test_a_workbook_that_unpacks_large_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    long_text = f"<sst><si><t>{'x' * 10_000}</t></si></sst>"
    for data in (
        with_cells(" " * 200_000),
        with_cells('<row><c t="s"><v>0</v></c></row>' * 20, long_text),
    ):
        with pytest.raises(DataError, match="unpacks to more"):
            read(data)


def test_a_sheet_past_its_limit_is_refused_with_its_size(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SHEET_CELLS", 20)
    for name in ("german.xlsx", "german.ods", "french.xls"):
        with pytest.raises(DataError, match="9 rows by 7 columns"):
            read((LIBREOFFICE / name).read_bytes())


def test_an_ods_cell_that_repeats_without_end_is_refused(read):
    parts = parts_of((LIBREOFFICE / "german.ods").read_bytes())
    row = (
        b'<table:table-row table:number-rows-repeated="9000"><table:table-cell office:value="1" '
        b'table:number-columns-repeated="9000" office:value-type="float"/></table:table-row>'
    )
    parts["content.xml"] = parts["content.xml"].replace(b"</table:table>", row + b"</table:table>")
    with pytest.raises(DataError, match="limit"):
        read(zipped(parts))


def test_a_damaged_workbook_is_refused(read):
    for content in (
        workbook(data=ROWS)[:-100],
        (LIBREOFFICE / "german.ods").read_bytes()[:-100],
        with_cells("<row><c></row>"),
        with_cells('<row><c t="s"><v>5</v></c></row>'),
    ):
        with pytest.raises(DataError, match="damaged"):
            read(content)


def test_merged_cells_have_the_value_that_excel_shows(read):
    rows = [
        ["A title"],
        ["site", "before", "after", "kind"],
        [None, "cm", "kg", None],
        ["North", 1, None, "a"],
        [None, 2, 3, "b"],
        [None, 4, None, "a"],
        ["Source: our own notes"],
    ]
    merged = ["A1:D1", "A2:A3", "D2:D3", "A4:A5", "B4:C4", "A7:D7"]
    frame = read(workbook(merged=merged, data=rows)).frame
    assert list(frame) == rows[1]
    assert frame["site"].tolist() == ["North", "North", ""]
    np.testing.assert_array_equal(frame["after"], [1, 3, np.nan])


def test_an_empty_row_of_a_sheet_comes_back_for_scoring(read):
    cells = read(workbook(data=[["x", "y"], [1, "2,5"], [], [3, 4]]), every_row=True)
    np.testing.assert_array_equal(cells.frame["x"], [1, np.nan, 3])
    np.testing.assert_array_equal(cells.stored_numbers["y"], [np.nan, np.nan, 4])


def test_a_chart_sheet_is_passed_over(read):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.create_chartsheet("chart", 0).add_chart(openpyxl.chart.BarChart())
    assert read(written(book.save)).frame.to_dict("list") == COLUMNS


@pytest.mark.parametrize("sheet", [2, -1, "June"])
def test_a_wrong_sheet_is_told_which_there_are(read, sheet):
    with pytest.raises(DataError, match=r"2 sheets: “May” and “June”\. Choose one by its number"):
        read(workbook(May=[[1, 2]], June=[[3, 4]]), sheet=sheet)
