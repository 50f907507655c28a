import pytest

from svmcore.experiment import evaluation
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.sources import Drawn, Example, Generated
from svmcore.ui import work
from tests.analysis import samples
from tests.analysis.samples import csv, customers, hostile
from tests.ui.visitor import experiment_of, press, run, start, text, upload

TABS = {
    "evaluate": ["Scores", "Tuning", "Features", "Rows to review"],
    "predict": ["Type a row", "Score a file", "Training rows"],
}


def visit(app, page, tab):
    run(app.switch_page(f"pages/{page}.py")).session_state[page] = tab
    return run(app)


def metrics(app):
    return {metric.label: metric.value for metric in app.metric}


def scored(app):
    return next(frame.value for frame in app.dataframe if "Predicted class" in frame.value)


def score(app, frame):
    visit(app, "predict", "Score a file")
    return run(app.main.file_uploader[0].upload("next.csv", csv(frame)))


@pytest.fixture
def app():
    return upload(start(), "customers.csv", csv(customers()))


@pytest.mark.parametrize(
    "experiment",
    [
        Experiment(),
        Experiment(Drawn(((0,), (2,)), (0, 1), ("x",))),
        Experiment(Drawn(((1, 1), (-1, -1), (1, -1), (-1, 1)), (0, 0, 1, 1))).with_settings(
            hard=False
        ),
        Experiment.on_table(Example("iris")).with_settings(kernel="poly"),
        Experiment.on_table(Example("breast_cancer")).with_settings(kernel="rbf"),
    ],
    ids=["generated", "two points", "w is zero", "three classes", "many features"],
)
def test_every_tab_shows_a_result_or_a_reason(experiment):
    app = start(experiment)
    for page, tabs in TABS.items():
        for tab in tabs:
            shown = visit(app, page, tab).tabs[tabs.index(tab)]
            assert shown.subheader or shown.warning or shown.button or shown.file_uploader


@pytest.mark.parametrize("page", TABS)
def test_without_a_model_the_page_offers_the_remedy(page):
    app = visit(start(Experiment(Generated("moons"))), page, TABS[page][0])
    assert not app.tabs
    assert press(app, "Use a soft margin").tabs


def test_going_back_to_a_tab_or_a_page_fits_nothing(app, monkeypatch):
    before = metrics(visit(app, "evaluate", "Scores"))
    visit(app, "evaluate", "Features")
    monkeypatch.setattr(evaluation, "train", None)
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
    run(app.main.file_uploader[0].upload("empty.csv", b""))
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


def test_hostile_names_are_escaped_wherever_markdown_is_read():
    app = upload(start(), samples.HOSTILE_FILE, csv(hostile()))
    for page, tabs in TABS.items():
        for tab in tabs:
            main = visit(app, page, tab).main
            shown = [e.value for kind in (main.markdown, main.caption, main.header) for e in kind]
            shown += [e.value for e in main.subheader] + [e.proto.delta for e in main.metric]
            shown += [e.label for kind in (main.number_input, main.selectbox) for e in kind]
            for markup in ("![a]", "</script>", "**%", "[label](", ":red[x]", "<b>", "<i>"):
                assert markup not in "\n".join(shown)
