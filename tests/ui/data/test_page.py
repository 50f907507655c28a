from pathlib import Path

from svmcore.ui.shell.frame import PAGES
from tests.ui.visitor import experiment_of, run, start, text, upload

INPUTS = Path(__file__).parents[2] / "experiment" / "inputs"


def opened(name):
    app = upload(start(), name, (INPUTS / name).read_bytes())
    return run(app.switch_page(PAGES["Data"]))


def choose(app, key, value):
    return run(app.selectbox(key=key).set_value(value))


def test_a_columns_type_and_use_can_be_corrected():
    app = choose(opened("zero_padded_amounts.csv"), "positive", "-")
    choose(choose(app, "column", 1), "column type", "number")
    assert experiment_of(app).dataset().features["amount"][0] == 600
    choose(choose(app, "column", 0), "column use", "none")
    roles = experiment_of(app).roles
    assert (roles.label, roles.features, roles.positive) == ("label", ("amount",), "-")
    assert experiment_of(choose(app, "column use", "label")).roles.label == "kind"


def test_a_correction_that_spoils_the_label_can_be_undone():
    app = choose(opened("zero_padded_amounts.csv"), "column", 2)
    features = experiment_of(app).roles.features
    assert "is empty" in text(choose(app, "column type", "number"))
    assert not choose(app, "column type", "category").error
    assert experiment_of(app).roles.features == features


def test_any_line_can_be_the_header():
    app = choose(opened("title_fills_every_column.csv"), "reading header", 1)
    assert experiment_of(app).roles.label == "Köln"
    assert experiment_of(choose(app, "reading header", 2)).roles.features == ("a", "b")


def test_a_workbook_with_numbers_as_text_offers_the_decimal_mark():
    app = opened("numbers_as_text.xlsx")
    before = experiment_of(app)
    after = experiment_of(choose(app, "reading decimal", ","))
    assert after.roles == before.roles
    assert not after.dataset().features.equals(before.dataset().features)
