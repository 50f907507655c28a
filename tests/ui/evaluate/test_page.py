import pytest

from svmcore.evaluation import cross_validation
from svmcore.ui.host import work
from tests.samples import csv, customers
from tests.ui.visitor import experiment_of, metrics, press, run, start, text, upload, visit


@pytest.fixture
def app():
    return upload(start(), "customers.csv", csv(customers()))


def test_going_back_to_a_tab_or_a_page_fits_nothing(app, monkeypatch):
    before = metrics(visit(app, "evaluate", "Scores"))
    visit(app, "evaluate", "Features")
    monkeypatch.setattr(cross_validation, "train", None)
    for tab in ("Rows to review", "Tuning", "Features"):
        visit(app, "evaluate", tab)
    visit(app, "predict", "Training rows")
    assert metrics(visit(app, "evaluate", "Scores")) == before


def test_long_work_waits_for_its_button_and_is_not_shown_for_other_settings(app, monkeypatch):
    monkeypatch.setattr(work, "HEAVY_ROWS", 50)
    assert not metrics(visit(app, "evaluate", "Scores"))
    assert "Cross-validated accuracy" in metrics(press(app, "Cross-validate"))
    assert not metrics(run(app.number_input(key="C").set_value(0.01)))


def test_tuned_settings_are_not_passed_off_as_fairly_scored(app):
    assert "optimistic" not in text(visit(app, "evaluate", "Scores"))
    run(app.number_input(key="C").set_value(0.0007))
    held_out = metrics(press(visit(app, "evaluate", "Tuning"), "Tune"))["Held-out accuracy"]
    assert "optimistic" not in text(visit(app, "evaluate", "Scores"))
    press(visit(app, "evaluate", "Tuning"), "Use these settings")
    assert app.subheader[0].value == f"Best: C = {experiment_of(app).settings.C:g}"
    assert f"held-out accuracy under Tuning: **{held_out}**" in text(
        visit(app, "evaluate", "Scores")
    )
    run(app.segmented_control(key="kernel").set_value("rbf"))
    assert "optimistic" in text(app)
    assert "under Tuning" not in text(app)
    assert not metrics(visit(app, "evaluate", "Tuning"))
    upload(app, "other.csv", csv(customers(seed=1)))
    assert "optimistic" not in text(visit(app, "evaluate", "Scores"))
