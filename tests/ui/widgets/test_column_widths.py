import numpy as np
import pandas as pd
import pytest

from svmcore.ui.widgets.column_widths import column_width, longest_number


@pytest.mark.parametrize(
    "written", ["0", "7", "-12.5", "0.31999", "-0.0000012345", "123450000", "0.1", "1000"]
)
def test_a_number_is_as_long_as_the_grid_writes_it(written):
    assert longest_number(np.array([float(written), np.nan]), 5) == len(written)


def test_the_longest_cell_sets_the_width_wherever_it_is():
    def width(cells):
        return column_width("α", pd.Series(cells), 5)

    assert width([0.0] * 5000 + [-0.0012345] + [0.0] * 5000) == width([-0.0012345]) > width([0.0])
    assert width(["1"] * 50 + ["A-0012345"]) == width([123456789])
    assert width(["on the margin"]) is None
