"""The rows and cells of a scored file, where only the model can tell how to find them."""

import io

import pandas as pd
import pytest

from svmcore import DataError, fit_table
from svmcore.experiment.sources import LaterFile
from svmcore.experiment.table_model import TableModel
from tests.data.reading.files import workbook

NUMBERS = "x,label\n1.5,0\n2.5,1\n"
GERMAN = "x;label\n1,5;0\n2,5;1\n"
WORDS = "x,label\n" + 'a;b,p\nNew York,q\n"Ross, Ann",p\nc|d,q\n' * 3
COLUMNS = {"id": ["A1", "B2"], "x": [1.5, 2.5], "y": [3.5, 0.5], "label": [0, 1]}


def saved_model(training):
    source = io.BytesIO(training.encode()) if isinstance(training, str) else training
    return TableModel.from_json(fit_table(source, "label").to_json())


def model_of(columns):
    return saved_model(pd.DataFrame(COLUMNS)[columns.split()])


def assert_scored_as(model, content, **clean):
    content = content.encode() if isinstance(content, str) else content
    scored, expected = model.predict(io.BytesIO(content)), model.predict(pd.DataFrame(clean))
    assert scored["f(x)"].tolist() == expected["f(x)"].tolist()
    assert LaterFile.read("as uploaded", content, None, model.schema).shape[0] == len(expected)
    return scored


@pytest.mark.parametrize(
    ("columns", "rows", "x", "y"),
    [
        ("x y label", [[None, 7.5]] * 3, None, 7.5),
        ("x y label", [[None, 7.5, 8.5]], 7.5, 8.5),
        ("x y label", [[None, None, 7.5, 8.5, 1]] * 3, 7.5, 8.5),
        ("id x y label", [[7.5, 8.5]] * 3, 7.5, 8.5),
        ("label x y", [[7.5, 8.5]] * 3, 7.5, 8.5),
    ],
)
def test_a_sheet_without_a_header_keeps_its_features_in_place(columns, rows, x, y):
    assert_scored_as(model_of(columns), workbook(data=rows), x=[x] * len(rows), y=y)


def test_a_sheets_empty_first_feature_is_not_replaced_by_the_next():
    model = saved_model("x,y,label\n1.5,3.5,a\n2.5,0.5,b\n")
    scored = assert_scored_as(model, workbook(data=[[None, 7.5, "a"]] * 3), x=[None] * 3, y=7.5)
    assert scored["Warning"].tolist() == ["gap in “x”"] * 3


@pytest.mark.parametrize(
    ("columns", "row", "cause"),
    [
        ("x y label", [None, 7.5, 1], "several arrangements fit"),
        ("label x y", [1, 7.5, None], "last feature may be empty"),
        ("id x y label", ["C3", 7.5, None], "last feature may be empty"),
    ],
)
def test_a_sheet_whose_empty_edge_could_be_a_feature_is_refused(columns, row, cause):
    with pytest.raises(DataError, match=cause):
        model_of(columns).predict(io.BytesIO(workbook(data=[row] * 3)))


def test_a_label_written_with_an_exponent_is_not_taken_for_a_feature():
    model = fit_table(pd.DataFrame(COLUMNS | {"id": [1, 2]}), "label", features=["x", "y"])
    with pytest.raises(DataError, match="several arrangements fit"):
        model.predict(io.BytesIO(b"7.5e+00,8.5e+00,1.0e+00\n6.5e+00,9.5e+00,0.0e+00\n"))


def test_an_empty_first_row_without_a_header_keeps_the_answers_in_step():
    assert_scored_as(model_of("x y label"), ",\n7.5,8.5\n", x=[None, 7.5], y=[None, 8.5])


@pytest.mark.parametrize("header", ["x\n", ""])
@pytest.mark.parametrize(
    ("training", "lines", "values"),
    [
        (NUMBERS, ["1", "", "2", '""'], [1, None, 2, None]),
        (NUMBERS, ['""', "1", "2", '""'], [None, 1, 2, None]),
        (NUMBERS, ["1", "2;3", ";", "4", "5"], [1, None, None, 4, 5]),
        (NUMBERS, ["1,5", "NA", "2,25"], [1.5, None, 2.25]),
        (NUMBERS, ["1.5", "2.5", "1,200"], [1.5, 2.5, 1200]),
        (NUMBERS, ["1", "2\tlate", "3"], [1, None, 3]),
        ("x,label\n1,0\n2,1\n", ["1.125", "2.375"], [1.125, 2.375]),
        (GERMAN, ["1,0", "2,1"], [1, 2.1]),
        (WORDS, ["a;b", "New York", "a;b"], None),
        (WORDS, ["c|d", "New York"], None),
        (WORDS, ["Ross, Ann", "Ross, Ann"], None),
    ],
)
def test_each_line_of_one_column_is_one_row(header, training, lines, values):
    content = header + "".join(f"{line}\n" for line in lines)
    scored = assert_scored_as(saved_model(training), content, x=values or lines)
    assert scored.iloc[:, -1].tolist() == [line.strip('"') for line in lines]


@pytest.mark.parametrize(
    "content",
    [
        "1,0\n2,1\n",
        "1,0\n\n2,1\n\n",
        "1 0\n2 1\n",
        "1\t0\n2\t1\n",
        "x\tlabel\n1\t0\n2\t1\n",
        "id,x\n7,1\n8,2\n",
        "x\n1.0,\n2.0,\n",
        '"x"\n"a",1\n"b",2\n',
        "X\nx,label\n1,0\n2,1\n",
    ],
)
def test_the_only_feature_may_still_stand_beside_other_columns(content):
    assert_scored_as(saved_model(NUMBERS), content, x=[1, 2])


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("content", ["x\n1\n2\n\n\n", '"x"\n1\n2\n\n', "\n1\n2\n\n", "1\n2\n\n"])
def test_blank_lines_around_one_column_add_no_rows(content, end):
    assert_scored_as(saved_model(NUMBERS), content.replace("\n", end), x=[1, 2])


KEYS = ",".join(f'"{{""ImportId"":""QID{number}""}}"' for number in range(3))


@pytest.mark.parametrize(
    "below",
    [
        f"Your age,Your town,Your verdict\n{KEYS}",
        KEYS,
        "How old are you?,Where do you live?,Would you come again?",
        "Open-Ended Response,Response,Response",
    ],
)
@pytest.mark.parametrize("rows", [1, 4])
def test_a_surveys_further_header_rows_are_not_scored(below, rows):
    model = saved_model("age,town,label\n" + "31,Nice,yes\n45,Lyon,no\n" * 2)
    content = f"age,town,label\n{below}\n" + "38,Lyon,no\n" * rows
    assert_scored_as(model, content, age=[38] * rows, town="Lyon")


def test_a_doubtful_first_answer_is_still_scored():
    model = saved_model("age,town,label\n" + "31,Nice,yes\n45,Lyon,no\n" * 2)
    content = "age,town\nabout 40?,Lyon\n38,Lyon\n39,Nice\n"
    assert_scored_as(model, content, age=[None, 38, 39], town=["Lyon", "Lyon", "Nice"])
