"""One sheet with a title, a margin, merged cells, money and an error, as Calc saves it."""

import numpy as np
import pytest

from tests.data.reading.files import LIBREOFFICE


@pytest.mark.parametrize("path", sorted(LIBREOFFICE.glob("*.csv")), ids=lambda path: path.name)
def test_every_locale_and_separator_gives_the_same_table(values, path):
    columns = values(path.read_bytes())
    assert list(columns) == ["site", "Größe", "coût", "share", "day", "kind"]
    np.testing.assert_array_equal(columns["Größe"], [1.5, -0.25, np.nan, 2.125, 10, 3.75])
    assert columns["coût"] == [1234.5, 22500, 35, 1465, 7.25, 980]
    assert columns["kind"] == ["mûr", "grün"] * 3


@pytest.mark.parametrize("name", ["german.xlsx", "german.ods", "french.xls"])
def test_every_kind_of_workbook_gives_the_same_cells(read, name):
    cells = read((LIBREOFFICE / name).read_bytes())
    assert list(cells.frame) == ["site", "Größe", "coût", "share", "day", "kind"]
    assert cells.frame["site"].tolist() == ["Köln"] * 3 + ["Besançon"] * 3
    assert cells.frame["coût"].tolist() == [1234.5, 22500, 35, 1465, 7.25, 980]
    assert cells.frame.iloc[2, [1, 4]].tolist() == ["#N/A", "2024-01-16"]
    assert (cells.sheets, cells.header_line) == (("Info", "Data"), 3)
