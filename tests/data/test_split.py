import pandas as pd
import pytest

from svmcore.data.split import Split, group_numbers, time_order
from svmcore.errors import DataError


def order(*cells):
    return time_order(pd.Series(cells, name="when")).tolist()


@pytest.mark.parametrize(
    "cells",
    [
        (2021, 2019, 2020),
        ("2021-01-02", "2020-02-01", "2020-11-03"),
        ("2021-01-02 08:00", "2021-01-01", "2021-01-02T07:59:00"),
        ("2021-01-02T10:00:00+00:00", "2021-01-02T11:00:00+05:00", "2021-01-02T09:00:00+00:00"),
        ("2021/01/02", "2020/02/01", "2020/11/03"),
        ("2021-01", "2020-02", "2020-11"),
        ("01.03.2020", "13.01.2020", "05.02.2020"),
        ("3/1/2020", "1/13/2020", "2/5/2020"),
        ("3/1/20", "1/13/20", "2/5/20"),
        ("3/1/2020 14:05", "1/13/2020 9:30", "2/5/2020 0:00"),
        ("1 Apr 2020", "9 Jan 2020", "5 Feb 2020"),
        ("April 1, 2020", "January 9, 2020", "March 5, 2020"),
        ("01/03/2020", "01/01/2020", "01/02/2020"),  # either reading gives the same order
    ],
)
def test_dates_as_people_write_them_are_put_in_order(cells):
    assert order(*cells) == [2, 0, 1]


def test_equal_times_share_a_place_and_a_gap_has_none():
    assert order("2020-01-02", None, "2020-01-01", "2020-01-02") == [1, -1, 0, 1]


def test_an_order_that_depends_on_a_guess_is_refused():
    with pytest.raises(DataError, match="if the day comes first"):
        order("01/02/2020", "02/01/2020")


@pytest.mark.parametrize("cells", [("2020-01-01", "soon"), ("soon", "may", "june")])
def test_text_that_is_no_date_is_named(cells):
    with pytest.raises(DataError, match="“soon”"):
        order(*cells)


def test_a_row_without_a_group_is_alone():
    assert group_numbers(pd.Series(["a", None, "b", "a", None])).tolist() == [0, 2, 1, 0, 3]


@pytest.mark.parametrize("fields", [("group",), ("rows", "a"), ("week", "a")])
def test_half_a_split_is_refused(fields):
    with pytest.raises(DataError):
        Split(*fields)
