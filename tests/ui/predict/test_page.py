import pytest

from tests.samples import csv, customers
from tests.ui.visitor import metrics, press, run, start, text, upload, visit


def scored(app):
    return next(frame.value for frame in app.dataframe if "Predicted class" in frame.value)


def score(app, frame):
    visit(app, "predict", "Score a file")
    return run(app.main.file_uploader[-1].upload("next.csv", csv(frame)))


@pytest.fixture
def app():
    return upload(start(), "customers.csv", csv(customers()))


def test_a_typed_row_is_predicted_and_may_have_gaps(app):
    visit(app, "predict", "Type a row")
    for income, answer in ((90.0, "yes"), (10.0, "no"), (None, "no")):
        box = next(box for box in app.main.number_input if box.label == "income")
        run(box.set_value(income))
        assert app.subheader[0].value == f"Predicted class: {answer}"
    values = app.dataframe[0].value["Value"]
    assert values[:-1].sum() == pytest.approx(values.iloc[-1])


def test_the_file_to_score_outlasts_pages_and_settings_and_is_rescored(app):
    before = scored(score(app, customers(30, seed=1)))
    assert "Test accuracy" in metrics(app)
    run(app.switch_page("app.py"))
    run(app.segmented_control(key="kernel").set_value("rbf"))
    after = scored(visit(app, "predict", "Score a file"))
    assert after["id"].tolist() == before["id"].tolist()
    assert (after["f(x)"] != before["f(x)"]).all()
    run(app.segmented_control(key="source").set_value("Example"))
    assert "lacks 4 columns" in text(app)
    assert not app.dataframe


def test_an_unreadable_file_leaves_the_last_one_in_place(app):
    score(app, customers(30, seed=1))
    run(app.main.file_uploader[-1].upload("empty.csv", b""))
    assert app.error
    assert len(scored(app)) == 30
    assert not press(app, "Remove").dataframe


def test_a_training_score_is_called_that(app):
    assert "Training accuracy" in metrics(visit(app, "predict", "Training rows"))
    assert "Training accuracy" in metrics(score(app, customers()))


def test_any_scored_row_can_be_explained(app):
    rows = scored(score(app, customers(30, seed=1)))
    run(app.main.number_input[0].set_value(12))
    assert app.dataframe[-1].value["Value"].iloc[-1] == pytest.approx(rows["f(x)"][11])
