"""A later file's columns and cells, read by the training schema."""

import io

import numpy as np
import pandas as pd
import pytest

from svmcore import DataError, ReadOptions, fit_table
from svmcore.data.later_cells import later_cells
from svmcore.data.later_rows import read_rows
from svmcore.data.spreadsheet import to_csv

TRAINING = (
    "id,Body Mass,town,label\n1,2.5,Paris,yes\n2,3.5,Lyon,no\n3,1.5,Nice,no\n4,4.5,Paris,yes\n"
)
NAMELESS = "1.5,2.5,a\n3.5,1.5,b\n"
GERMAN = "pay;rate;label\n66.000;2,5;ja\n32.000;5;nein\n"


def match(new, training=TRAINING, **options):
    model = fit_table(io.BytesIO(training.encode()))
    cells = later_cells(io.BytesIO(new.encode()), model.schema, ReadOptions(**options))
    return read_rows(cells, model.schema)


@pytest.mark.parametrize(
    ("new", "labelled"),
    [
        ("Body Mass,town\n7.5,Lyon\n", False),
        ("TOWN;extra;body_mass;Label\nLyon;x;7,5;no\n", True),
        ("BodyMass,town,label\n7.5,LYON.,NO\n", True),
        ("Body Mass,town,label\n7.5,Lyon,\n", False),
        ("New,rows\nBody Mass,town\n7.5,Lyon\n", False),
        ("9,7.5,Lyon,no\n", True),
        (",7.5,Lyon,no\n", True),
        ("9,7.5,Lyon\n", False),
        ("7.5,Lyon,no\n", True),
        ("7.5,Lyon\n", False),
    ],
)
def test_one_row_in_any_arrangement(new, labelled):
    rows = match(new)
    assert list(rows.features.to_dict("list").items()) == [("Body Mass", [7.5]), ("town", ["Lyon"])]
    assert rows.labels.tolist() == ["no"] if labelled else rows.labels is None
    assert rows.warnings.tolist() == [""]


@pytest.mark.parametrize(
    ("columns", "row", "x", "y"),
    [
        ("label,x,y", "no,7.5,", 7.5, np.nan),
        ("x,y,label", ",7.5,no", np.nan, 7.5),
        ("label,x,y", "7.5,8.5,", 7.5, 8.5),
        ("x,y,label", "7.5,8.5,", 7.5, 8.5),
        ("x,y,label", ",7.5,8.5,no,,", 7.5, 8.5),
    ],
)
def test_an_empty_column_at_the_edge_shifts_no_other(columns, row, x, y):
    table = pd.DataFrame({"x": [1.5, 2.5], "y": [3.5, 0.5], "label": ["yes", "no"]})
    rows = match(f"{row}\n" * 3, table[columns.split(",")].to_csv(index=False))
    np.testing.assert_array_equal(rows.features, [[x, y]] * 3)


def test_every_row_is_kept_and_every_oddity_is_marked():
    rows = match(
        "Body Mass,town,label,z\nheavy,Rome,maybe,1\ninf,,no,1\n,,,\n2,Nice,no,1\n"
        + "3,Nice,no,1\n" * 9
        + "3,Le,Mans,no,1\n"
    )
    np.testing.assert_array_equal(
        rows.features["Body Mass"].iloc[[0, 1, 2, 3, -1]], [np.nan] * 3 + [2, np.nan]
    )
    assert rows.warnings[[0, 1, 2, 3, -1]].tolist() == [
        "unreadable number in “Body Mass”; unseen value in “town”",
        "unreadable number in “Body Mass”; gap in “town”",
        "empty row",
        "",
        "too many cells, so none was read",
    ]
    for part in ("use “z”", "“heavy”", "“Rome”", "(line 15)"):
        assert part in " ".join(rows.notes)


@pytest.mark.parametrize(
    ("new", "training", "cause"),
    [
        ("town,mass\nLyon,1\n", TRAINING, "needs: “Body Mass”"),
        ("body mass,BODY MASS,town\n1,2,Lyon\n", TRAINING, "could each be"),
        ("1,2,3,4,5,6\n", TRAINING, "Add a header"),
        ("1,7.5,\n", "label,x,y\n0,1.5,2.5\n1,3.5,0.5\n", "several arrangements fit"),
        ("width,height\n5,6\n", NAMELESS, "remove the header"),
        ("pay,rate\n105.000,2.5\n", GERMAN, "decimal point.*could be 105 or 105000"),
        ("Body Mass;town\n1,250;Nice\n2,5;Nice\n", TRAINING, "decimal comma.*“1,250”"),
        ("pay;n\n105.000;1\n", "pay;n;label\n66000;1;ja\n32000;2;nein\n", "Neither"),
        ("pay\tn\n105.000\t1\n", "pay;n;label\n66000;1;ja\n32000;2;nein\n", "Neither"),
        ('pay,rate\n"8,000",5\n', GERMAN, "separator.*could be 8000 or 8"),
        ("Body Mass;town\n1,250;Nice\n", TRAINING, "separator.*could be 1250 or 1.25"),
        ("share,n\n0.05,1\n0.4,2\n", "share,label\n5%,a\n60%,b\n", "may be shares"),
        ("pay\n950\n", "pay;label\n19.125;a\n94.017;b\n", "“19.125”.*decimals or thousands"),
    ],
)
def test_a_file_that_could_be_misread_is_refused_with_the_cause(new, training, cause):
    with pytest.raises(DataError, match=cause):
        match(new, training)


def test_a_later_files_decimal_mark_is_the_trained_one_until_it_is_set():
    assert match("pay;rate\n105.000;5\n", GERMAN).features["pay"].tolist() == [105_000]
    assert match("pay,rate\n105000,2.5\n", GERMAN).features["rate"].tolist() == [2.5]
    assert match("pay,rate\n1.250,2.5\n", GERMAN, decimal=".").features["pay"].tolist() == [1.25]


def test_only_the_trained_unit_is_read():
    rows = match("m\n5 lb\n6 lb\n7 kg\n8\n", "m,label\n1 kg,a\n2 kg,b\n")
    np.testing.assert_array_equal(rows.features["m"], [np.nan, np.nan, 7, 8])


def test_names_that_differ_only_in_case_are_not_confused():
    training = "a,A,label\n1,2,p\n3,4,q\n"
    assert match("A,a\n2,1\n", training).features.to_dict("list") == {"a": [1], "A": [2]}
    with pytest.raises(DataError, match="needs: “a”"):
        match("A\n2\n", training)


def test_text_in_training_that_reads_as_numbers_now():
    training = "size,label\n" + "1.50,p\n07,q\n3+,p\nXL,q\n" * 2
    assert match("size\n1.5\n7\n9\n", training).features["size"].tolist() == ["1.50", "07", "9"]


def test_a_file_of_words_alone_loses_no_row_to_a_guessed_header():
    training = "leaf,bark,label\n" + "needle,rough,pine\nbroad,smooth,oak\n" * 2
    assert len(match("needle,rough\nbroad,smooth\nbroad,smooth\n", training).features) == 3
    assert match("bark,leaf\nrough,needle\n", training).features["leaf"].tolist() == ["needle"]


def test_labels_are_compared_as_they_are_shown():
    rows = match("x,label\n1,1.0\n2,+1\n3,00\n", "x,label\n1.5,0\n2.5,1\n")
    assert rows.labels.tolist() == ["1", "1", "0"]


def test_absent_libsvm_features_are_zeros():
    training = "1 1:1 2:2 3:3\n-1 1:2 2:1\n"
    assert match("-1 1:5\n", training).features.to_numpy().tolist() == [[5, 0, 0]]
    assert match("2:5 4:1\n", training).features.to_numpy().tolist() == [[0, 5, 0]]
    assert match("4,5,6\n", training).features.to_numpy().tolist() == [[4, 5, 6]]
    assert match("1 1:5 2:6\n", NAMELESS).features.to_numpy().tolist() == [[5, 6]]


def workbook(**columns):
    file = io.BytesIO()
    pd.DataFrame(columns).to_excel(file, index=False)
    return file


def test_a_workbooks_whole_numbers_are_written_out_whole():
    model = fit_table(io.BytesIO(b"x,size,label\n1,1,a\n5,2,b\n"), types={"size": "category"})
    later = workbook(account=[447_700_900_123, None], x=[None, 5], size=[2, None])
    first, second = to_csv(model.predict(later)).decode().splitlines()[1:]
    assert first.endswith('"gap in “x”",447700900123,,2')
    assert second.endswith('"gap in “size”",,5,')


def test_shares_are_not_taken_for_percentages():
    model = fit_table(io.BytesIO(b"rate,label\n10%,a\n90%,b\n"))
    assert model.predict(workbook(rate=[85]))["Predicted class"].tolist() == ["b"]
    with pytest.raises(DataError, match="may be shares"):
        model.predict(workbook(rate=[0.85]))


def test_a_refusal_names_the_likeliest_columns_of_many():
    frame = pd.DataFrame(np.eye(4, 30)).add_prefix("q").assign(Spend=[1, 2, 8, 9])
    with pytest.raises(DataError, match="Choose among “Spend”, “q0”"):
        fit_table(frame.assign(label=list("aabb")), features=["spend"])
    model = fit_table(frame.assign(label=list("aabb")))
    with pytest.raises(DataError, match=r"needs: “Spend”\. It has “Outlay”, “q0”"):
        model.predict(frame.rename(columns={"Spend": "Outlay"}))


@pytest.mark.parametrize(
    "uncut", [TRAINING.replace(",", "~"), "".join(f'"{row}"\n' for row in TRAINING.splitlines())]
)
def test_a_file_that_was_not_cut_into_cells_is_refused_as_that(uncut):
    for label in (None, "label"):
        with pytest.raises(DataError, match="read as one column"):
            fit_table(io.BytesIO(uncut.encode()), label)
    with pytest.raises(DataError, match="read as one column"):
        match(uncut)


@pytest.mark.parametrize("source", [np.eye(2), {"x": [1]}, b"x,y\n1,2\n", None])
def test_what_is_no_file_or_frame_is_told_what_would_be(source):
    with pytest.raises(TypeError, match="a path, a binary file or a DataFrame"):
        fit_table(source)
