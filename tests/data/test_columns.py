"""What a column's cells become."""

import io
import math

import numpy as np
import pandas as pd
import pytest

from svmcore import DataError, ReadOptions, read_table

NAN = math.nan


@pytest.fixture
def column(read):
    def column(cells, **options):
        rows = "".join(f"{cell}\tk\n" for cell in cells)
        return read("v\tc\n" + rows, separator="\t", header=True, **options)

    return column


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1e3", "+2", ".5", "-7.", "1E-2"], [1000, 2, 0.5, -7, 0.01]),
        (["0,435", "1,250", "1,5e3"], [0.435, 1.25, 1500]),
        (["1,234.5", "1,000", "1,23,456"], [1234.5, 1000, 123456]),
        (["1.234,5", "1.000", "2"], [1234.5, 1000, 2]),
        (["1.465", "300", "2.804"], [1465, 300, 2804]),
        (["1.465", "3", "2.804"], [1.465, 3, 2.804]),
        (["19.000", "20.500", "43.000", "7.250"], [19_000, 20_500, 43_000, 7250]),
        (["'1'", "'-1'"], [1, -1]),
        (["1 234", "1'000", "2’500.5"], [1234, 1000, 2500.5]),
        (["−2", "(3.5)", "4-", "−1e−1"], [-2, -3.5, -4, -0.1]),
        (["$1,200.50", "-$3", "$-4", "($5)", "6"], [1200.5, -3, -4, -5, 6]),
        (["12,50 €", "1.000,00 €"], [12.5, 1000]),
        (["USD 1,200.50", "USD -3", "-USD 4"], [1200.5, -3, -4]),
        (["R$ 1.200,50", "R$ 3,25"], [1200.5, 3.25]),
        (["CHF 1'200.50", "CHF 3"], [1200.5, 3]),
        ([" $  1,200.50 ", " $ (17.40)", " $ -   ", " $-   ", "$-"], [1200.5, -17.4, 0, 0, 0]),
        (["12,50 €", " -   € "], [12.5, 0]),
        (["CHF 3", "CHF (3)", "CHF -", "- CHF"], [3, -3, 0, 0]),
        (["12%", "0.5 %"], [12, 0.5]),
        (["5 kg", "6.5kg", "7 lb", "1e1 kg"], [5, 6.5, NAN, 10]),
        (["１２", "'3"], [12, 3]),
        (["1.5", "2.5", "3,5"], [1.5, 2.5, 3.5]),
        (["1", "2", "3", "2 million"], [1, 2, 3, NAN]),
        (["0.1", "0.2", "0.3", "40%"], [0.1, 0.2, 0.3, NAN]),
        (["1", "2", "10²"], [1, 2, NAN]),
        (["1", "", "NA", "?", "-", "None", "#DIV/0!"], [1] + [NAN] * 6),
        (["1", "inf", "-Infinity", "$2"], [1, math.inf, -math.inf, 2]),
        (["01", "02", "11"], [1, 2, 11]),
    ],
)
def test_numbers_as_people_write_them(column, cells, values):
    np.testing.assert_array_equal(column(cells).frame["v"], values)


@pytest.mark.parametrize("cells", [["INV 1001", "INV 1002"], ["USD", "EUR"], ["$", "$$", "$$$"]])
def test_what_only_resembles_an_amount_stays_text(column, cells):
    table = column(cells)
    assert (table.frame["v"].tolist(), table.notes) == (cells, ())


@pytest.mark.parametrize("form", ["DKK{}", "AUD-00{}", "PLN00{}", "PLN 00{}"])
def test_a_name_that_starts_like_a_currency_code_stays_text(column, form):
    cells = [form.format(number) for number in (1, 3, 4)]
    assert column(cells).frame["v"].tolist() == cells


@pytest.mark.parametrize(("cell", "mark"), [("USD 1,200", "comma"), ("19.125", "point")])
def test_the_question_on_a_mark_names_the_one_in_the_cell(read, cell, mark):
    with pytest.raises(DataError, match=f"The {mark} in “{cell}”"):
        read(f"v;c\n{cell};a\n{cell};b\n").require_decimal_mark(["v"])


def test_a_decimal_comma_is_not_read_as_thousands(read):
    table = read("a;b\n0,435;1\n")
    assert table.frame["a"].tolist() == [0.435]
    assert table.options.decimal == ","


@pytest.mark.parametrize(
    ("content", "value", "decimal", "other"),
    [
        ("a;b\n1.234;x\n", 1.234, ",", 1234),
        ("a;b\n1,234;x\n", 1.234, ".", 1234),
        ('a,b\n"1,234",x\n', 1234, ",", 1.234),
    ],
)
def test_an_ambiguous_number_is_pointed_out(read, content, value, decimal, other):
    table = read(content)
    assert table.frame["a"][0] == value
    assert "decimal mark" in table.notes[0].message
    assert read(content, decimal=decimal).frame["a"][0] == other


def test_every_digit_of_a_float_is_kept(column):
    values = np.random.default_rng(0).normal(size=200) * 10.0 ** np.arange(-100, 100)
    np.testing.assert_array_equal(column(values.tolist()).frame["v"], values)


def test_one_bad_cell_becomes_a_gap_and_keeps_its_text(column):
    table = column(["1.5", "about 2", "3"])
    np.testing.assert_array_equal(table.frame["v"], [1.5, NAN, 3])
    (note,) = table.notes
    assert (note.line, note.column) == (3, "v")
    assert "about 2" in note.message
    assert table.as_written()["v"].tolist() == ["1.5", "about 2", "3"]


@pytest.mark.parametrize(
    "cells",
    [
        ["00123", "00456", "12345"],
        ["02134", "90210", "10001", "60601", "73301"],
        ["1234567890123456789", "1234567890123456788"],
        ["+441632960001", "+441632960002"],
        ["None", "Some", "None"],
        ["+", "-", "-"],
        ["NA", "EU", "AS"],
        ["Na", "K", "Ca"],
        ["0", "1", "2", "3+", "3+"] + ["1"] * 30,
        ["0-5", "6-10", "11-15"],
        ["1.2.3", "2.0.1"],
        ["TRUE", "FALSE"],
        [str(100 + i) for i in range(74)] + [f"PC {i}" for i in range(26)],
    ],
)
def test_text_stays_as_it_is(column, cells):
    assert column(cells).frame["v"].tolist() == cells


def test_one_padded_number_does_not_make_a_column_text(column):
    table = column(["5", "007", "12", "130", "41"])
    assert table.frame["v"].tolist() == [5, 7, 12, 130, 41]
    assert table.notes[0].line == 3


@pytest.mark.parametrize("others", [["YES", "NO"], ["TRUE", "FALSE"], ["M", "F"]])
def test_na_beside_capitals_that_are_no_regions_is_a_gap(column, others):
    assert column([*others, "NA"]).frame["v"].isna().tolist() == [False, False, True]


def test_exactly_as_written_keeps_every_spelling_and_marker(column):
    cells = ["Co", "CO", "NA", "?"]
    assert column(cells, types=((0, "exact"),)).frame["v"].tolist() == cells


def test_gaps_in_text(column):
    table = column(["male", "NA", "", "?", "female"])
    assert table.frame["v"].isna().tolist() == [False, True, True, True, False]


def test_accents_stored_in_two_ways_are_one_value(column):
    table = column(["caf\u00e9", "cafe\u0301", "tea"])
    assert table.frame["v"].nunique() == 2
    assert table.notes[-1].line == 3


def test_many_gaps_and_bad_cells_make_few_notes_that_count_them(column):
    table = column([*range(5000), *["NA"] * 3000, *[f"x{i}" for i in range(100)]])
    messages = " ".join(note.message for note in table.notes)
    assert len(table.notes) == 2
    assert "3,000 gaps" in messages
    assert "“x7” and 92 more are not numbers" in messages


def test_notes_on_very_many_columns_are_counted(read):
    table = read("1," * 600 + "a\n" + "NA," * 600 + "a\n")
    assert len(table.notes) == 501
    assert "100 more notes" in table.notes[-1].message


def test_a_frames_bytes_are_text_or_else_named():
    assert read_table(pd.DataFrame({"kind": [b"a", b"b"]})).frame["kind"].tolist() == ["a", "b"]
    with pytest.raises(DataError, match="“stamp” holds binary data"):
        read_table(pd.DataFrame({"stamp": [b"\xff", b"\xfe"]}))


def test_a_column_is_read_alike_whatever_stands_beside_it(read):
    columns = {
        "plain": ["0.5", "2.25", "3", "4"],
        "whole": ["1", "2", "3", "4"],
        "gaps": ["1", "", "NA", "#DIV/0!"],
        "blank": ["", "-", "", "-"],
        "codes": ["007", "012", "105", "033"],
        "twins": ["1.1", "1.10", "1.1", "1.10"],
    }

    def table(names):
        return read(pd.DataFrame(columns)[["plain", *names]].to_csv(index=False), header=True)

    together = table(list(columns)[1:])
    assert together.frame.dtypes.tolist() == [
        "float64",
        "int64",
        "float64",
        "str",
        "str",
        "float64",
    ]
    assert list(together.verbatim) == ["twins"]
    for name in list(columns)[1:]:
        alone = table([name])
        pd.testing.assert_series_equal(alone.frame[name], together.frame[name])
        assert list(alone.notes) == [note for note in together.notes if note.column == name]


def test_courses_that_read_as_amounts_are_pointed_out_and_can_be_kept():
    file = io.BytesIO(b"course,c\nCAD 101,a\nCAD 205,b\n")
    assert "Read “CAD 101” as 101" in read_table(file).notes[-1].message
    kept = read_table(file, ReadOptions(types=((0, "category"),)))
    assert kept.frame["course"].tolist() == ["CAD 101", "CAD 205"]
