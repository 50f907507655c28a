"""Small files of the kinds that people really have, each with its right result."""

import csv
from pathlib import Path

import pytest

from svmcore import DataError, ReadOptions, fit_table, read_table

INPUTS = Path(__file__).with_name("inputs")


def scored(training, later):
    return fit_table(INPUTS / training).predict(INPUTS / later)


def test_trained_categories_stay_categories_and_an_unseen_one_is_marked():
    rows = scored("regions_train.csv", "regions_next.csv")
    assert rows["Predicted class"].tolist()[:4] == ["yes", "yes", "yes", "no"]
    assert rows["Warning"].tolist() == [""] * 4 + ["unseen value in “region”"]


def test_thousands_are_read_as_in_training():
    rows = scored("salaries_train.csv", "salaries_next.csv")
    assert rows["Predicted class"].tolist() == ["ja", "nein", "ja"]


def test_every_row_and_cell_comes_back_as_written():
    rows = scored("regions_train.csv", "regions_own_columns.csv")
    names, *cells = csv.reader((INPUTS / "regions_own_columns.csv").read_text().splitlines())
    assert rows[names].to_numpy().tolist() == cells
    assert rows["Warning"].tolist()[1:] == ["", "empty row", ""]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("label_first_text_last_01.csv", "candidates are “Kind”"),
        ("label_first_all_text.csv", "candidates are “type”"),
        ("label_second_last_is_count.csv", "like a count.*candidates are “Attrition”"),
        ("label_named_default_in_middle.csv", "candidates are “default”"),
        ("label_first_numeric_no_header.data", "“column 4” and “column 1”"),
        ("mostly_empty_last_column.csv", "only 8 of 80 rows.*candidates are “passed”"),
        ("label_is_continuous.csv", "Which column.*“price”, is continuous"),
        ("label_has_one_value.csv", "Which column.*“bought”, has one value"),
        ("features_only.csv", "No column looks like a label"),
        ("labels_only_from_R.csv", "labels in “x”, but no features"),
        ("text_with_spill_columns.csv", r"no features.*“v2” \(free text\)"),
    ],
)
def test_nothing_is_fitted_on_a_guess(name, message):
    with pytest.raises(DataError, match=message):
        fit_table(INPUTS / name)


@pytest.mark.parametrize(
    ("name", "classes"),
    [
        ("quoted_plus_minus_one.csv", ("-1", "1")),
        ("classes_1.1_and_1.10.csv", ("1.1", "1.10", "1.2")),
        ("letter_case.csv", ("No", "Yes")),
        ("newer_excel_errors.csv", ("a", "b")),
    ],
)
def test_classes(name, classes):
    model = fit_table(INPUTS / name)
    assert model.classes == classes
    assert model.predict(INPUTS / name)["Correct"].notna().mean() >= 0.9


@pytest.mark.parametrize(
    ("name", "label", "features"),
    [
        ("row_names_with_a_gap.csv", None, ("noise",)),
        ("serial_number_column.csv", None, ("noise",)),
        ("id_no_header.data", "column 2", ("column 3", "column 4")),
        ("train_test_marker.csv", None, ("size",)),
    ],
)
def test_what_only_names_or_splits_the_rows_is_left_out(name, label, features):
    model = fit_table(INPUTS / name, label)
    assert model.features == features
    assert model.notes[0].startswith("Left out")


def test_padded_amounts_can_be_made_numbers():
    model = fit_table(INPUTS / "zero_padded_amounts.csv", types={"amount": "number"})
    assert model.features == ("kind", "amount")
    assert set(model.predict(INPUTS / "zero_padded_amounts.csv")["Correct"]) == {"yes"}


@pytest.mark.parametrize(
    ("name", "column", "values"),
    [
        ("letter_case.csv", "town", {"Lyon", "Nice"}),
        ("letter_case.csv", "genotype", {"AA", "Aa", "aa"}),
        ("region_NA.csv", "region", {"NA", "EMEA", "APAC"}),
    ],
)
def test_categories(name, column, values):
    assert set(read_table(INPUTS / name).frame[column]) == values


def test_points_beside_whole_hundreds_mark_thousands():
    incomes = read_table(INPUTS / "thousands_points_only.csv").frame["Einkommen"]
    assert (incomes[0], incomes.min()) == (1465, 300)


@pytest.mark.parametrize("name", ["german_excel_errors.csv", "newer_excel_errors.csv"])
def test_a_spreadsheets_errors_are_gaps(name):
    column = read_table(INPUTS / name).frame["x"]
    assert column.dtype.kind == "f"
    assert column.isna()[0]


def test_a_workbooks_decimal_mark_can_be_set():
    point, comma = (
        read_table(INPUTS / "numbers_as_text.xlsx", ReadOptions(decimal=mark)) for mark in ".,"
    )
    assert (point.options.decimal, comma.options.decimal) == (".", ",")
    assert not point.frame.equals(comma.frame)
