"""One sheet with a title, a margin, merged cells, money and an error, as Calc saves it."""

import numpy as np
import pytest

from tests.data.reading.files import LIBREOFFICE


@pytest.mark.parametrize("path", sorted(LIBREOFFICE.iterdir()), ids=lambda path: path.name)
def test_every_locale_and_format_gives_the_same_table(values, path):
    columns = values(path.read_bytes())
    assert list(columns) == ["site", "Größe", "coût", "share", "day", "kind"]
    np.testing.assert_array_equal(columns["Größe"], [1.5, -0.25, np.nan, 2.125, 10, 3.75])
    assert columns["coût"] == [1234.5, 22500, 35, 1465, 7.25, 980]
    assert columns["kind"] == ["mûr", "grün"] * 3
    if path.suffix != ".csv":  # which cannot say that cells were merged
        assert columns["site"] == ["Köln"] * 3 + ["Besançon"] * 3
