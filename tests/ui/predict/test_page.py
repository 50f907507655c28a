import pandas as pd
import pytest

from svmcore import fit_table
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
    run(app.segmented_control(key="kernel").set_value("linear"))
    after = scored(visit(app, "predict", "Score a file"))
    assert after["id"].tolist() == before["id"].tolist()
    assert (after["f(x)"] != before["f(x)"]).all()
    run(app.segmented_control(key="source").set_value("Example"))
    assert "lacks 4 columns" in text(app)
    assert not app.dataframe


def test_the_reading_menu_follows_a_change_of_model():
    def separator():
        return next(box for box in app.main.selectbox if box.label == "Separator")

    app = upload(start(), "two.csv", b"x,y,label\n" + b"1.5,3,a\n2.5,7,b\n" * 9)
    visit(app, "predict", "Score a file")
    run(app.main.file_uploader[-1].upload("next.csv", b"1,5\n2,7\n2,9\n"))
    assert separator().value == ","
    upload(run(app.switch_page("app.py")), "one.csv", b"x,label\n" + b"1.5,a\n2.5,b\n" * 9)
    assert scored(visit(app, "predict", "Score a file"))["column 1"][0] == "1,5"
    assert separator().value != ","
    assert scored(run(separator().set_value(",")))["column 1"][0] == "1"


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


def test_changing_the_positive_class_keeps_the_typed_row(app):
    def income():
        return next(box for box in app.main.number_input if box.label == "income")

    visit(app, "predict", "Type a row")
    run(income().set_value(90.0))
    run(app.selectbox(key="positive").set_value("no"))
    assert income().value == 90
    assert app.subheader[0].value == "Predicted class: yes"


def test_a_box_steps_by_a_fraction_of_its_columns_spread():
    frame = customers().assign(income=lambda rows: rows["income"] / 500)
    app = visit(upload(start(), "small.csv", csv(frame)), "predict", "Type a row")
    assert {box.label: box.step for box in app.main.number_input}["income"] == pytest.approx(0.01)


def test_a_saved_model_scores_whatever_the_sidebar_holds():
    model, new = fit_table(customers(), kernel="rbf"), customers(30, seed=1)
    app = visit(start(), "predict", "Type a row")
    run(app.main.file_uploader[0].upload("cut.json", model.to_json()[:-9]))
    assert "damaged" in text(app)
    run(app.main.file_uploader[0].upload("model.json", model.to_json()))
    assert [box.label for box in app.main.number_input] == ["income", "noise"]
    assert scored(score(app, new))["f(x)"].to_numpy() == pytest.approx(model.predict(new)["f(x)"])
    assert "lacks 2 columns" in text(
        visit(press(app, "Close the model"), "predict", "Score a file")
    )


def test_a_matching_by_position_is_shown(app):
    visit(app, "predict", "Score a file")
    run(app.main.file_uploader[-1].upload("bare.csv", b"61.5,3.5,a\n40.5,2.5,c\n"))
    assert app.dataframe[0].value["Taken as"].tolist() == ["income", "noise", "plan"]


def test_the_answers_are_counted_and_stand_beside_their_identifier(app):
    rows = scored(score(app, customers(30, seed=1).iloc[:, ::-1]))
    for name, count in rows["Predicted class"].value_counts().items():
        assert f"{count} “{name}”" in text(app)
    assert list(rows)[:3] == ["Row", "id", "Predicted class"]


def test_a_column_whose_name_looks_like_a_formula_is_shown(app):
    rows = scored(score(app, customers(5, seed=1).assign(**{"+/- change": 1})))
    assert "+/- change" in list(rows)[-1]
    assert not app.dataframe[0].proto.column_order  # one would hide each column that it lacks


def test_many_notes_start_folded_whichever_step_made_them(app):
    visit(app, "predict", "Score a file")
    content = b"Export\n\nincome,noise,plan,town\n 61.5,3.5,a,Ulm\n40.5,,c,Kiel\n50,1,a,Hof\n"
    run(app.main.file_uploader[-1].upload("messy.csv", content))
    (notes,) = [fold for fold in app.expander if "on reading" in fold.label]
    assert not notes.proto.expanded


def test_a_doubt_about_the_scores_is_not_folded_away(app):
    score(app, pd.concat([customers()[:10], customers(30, seed=1)]))
    assert any("may flatter the scores" in caption.value for caption in app.caption)
