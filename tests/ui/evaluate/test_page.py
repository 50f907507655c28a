import pytest

from svmcore.experiment import held_out
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.goal import Goal
from svmcore.ui.host import work
from tests.samples import csv, customers, visits
from tests.ui.visitor import experiment_of, metrics, press, run, start, text, upload, visit


@pytest.fixture
def app():
    return upload(start(), "customers.csv", csv(customers()))


def test_going_back_to_a_tab_or_a_page_fits_nothing(app, monkeypatch):
    before = metrics(visit(app, "evaluate", "Scores"))
    visit(app, "evaluate", "Features")
    monkeypatch.setattr(held_out, "train", None)
    for tab in ("Rows to review", "Decision", "Tuning", "Features"):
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
    run(app.segmented_control(key="kernel").set_value("linear"))
    run(app.number_input(key="C").set_value(0.0007))
    fair = metrics(press(visit(app, "evaluate", "Tuning"), "Tune"))["Held-out balanced accuracy"]
    assert "optimistic" not in text(visit(app, "evaluate", "Scores"))
    press(visit(app, "evaluate", "Tuning"), "Use these settings")
    assert app.subheader[0].value == f"Best: C = {experiment_of(app).settings.C:g}"
    assert f"held-out balanced accuracy under Tuning: {fair}" in text(
        visit(app, "evaluate", "Scores")
    )
    run(app.segmented_control(key="kernel").set_value("rbf"))
    assert "optimistic" in text(app)
    assert "under Tuning" not in text(app)
    assert not metrics(visit(app, "evaluate", "Tuning"))

    colleague = upload(start(experiment_of(app)), "customers.csv", csv(customers()))
    assert "optimistic" in text(visit(colleague, "evaluate", "Scores"))
    upload(app, "other.csv", csv(customers(seed=1)))
    assert "optimistic" not in text(visit(app, "evaluate", "Scores"))


def test_changing_the_positive_class_keeps_a_finished_search(app):
    best = press(visit(app, "evaluate", "Tuning"), "Tune").subheader[0].value
    assert run(app.selectbox(key="positive").set_value("no")).subheader[0].value == best


def test_a_compared_model_is_adopted_in_one_click_and_the_comparison_stays(app):
    before = text(press(visit(app, "evaluate", "Compare"), "Compare"))
    assert "Logistic regression is as good" in before or "No SVM here is better" in before
    run(app.button(key="use Linear kernel").click())
    assert experiment_of(app).settings.kernel == "linear"
    assert experiment_of(app).tuned
    assert "Your settings" not in text(app)
    assert app.button(key="use RBF kernel")
    assert "**Your settings**" in text(run(app.number_input(key="C").set_value(0.01)))


def test_a_goal_reaches_predict_and_a_change_of_mind_takes_it_back(app):
    def answers():
        visit(app, "predict", "Training rows")
        return next(frame.value for frame in app.dataframe if "Predicted class" in frame.value)

    plain = answers()
    assert "Rank" not in plain
    run(visit(app, "evaluate", "Decision").segmented_control(key="goal kind").set_value("profit"))
    run(app.number_input(key="goal gain").set_value(100.0))
    assert experiment_of(app).goal is None
    assert "Held-out profit" in metrics(run(app.number_input(key="goal cost").set_value(5.0)))
    acted = answers()
    assert acted["Probability"].equals(plain["Probability"])
    assert (acted["Predicted class"] == "yes").equals(acted["Probability"] > 0.05)
    called = acted[acted["Predicted class"] == "yes"]
    assert f"That earns {100 * (called['class'] == 'yes').sum() - 5 * len(called):,}," in text(app)
    assert acted.sort_values("Rank")["Probability"].is_monotonic_decreasing

    run(visit(app, "evaluate", "Decision").segmented_control(key="goal kind").set_value("capacity"))
    assert (
        metrics(run(app.number_input(key="goal capacity").set_value(30)))["Rows acted on"] == "30"
    )
    assert experiment_of(app).goal == Goal(100, 5, 30, 120)
    run(app.segmented_control(key="goal kind").set_value("none"))
    assert answers().equals(plain)


def test_a_links_goal_fills_the_boxes():
    app = visit(start(Experiment(goal=Goal(recall=0.07))), "evaluate", "Decision")
    assert app.number_input(key="goal recall").value == 7


def test_rows_are_held_out_by_a_repeating_identifier_until_the_user_says_otherwise():
    app = visit(upload(start(), "visits.csv", csv(visits())), "evaluate", "Scores")
    assert "No gain is shown" in text(app)
    assert "(40 groups) are held out together" in text(app)
    run(app.segmented_control(key="split kind").set_value("rows"))
    assert "No gain is shown" not in text(app)
    run(app.segmented_control(key="split kind").set_value("time"))
    assert "earlier “day”" in text(run(app.selectbox(key="split column").set_value("day")))


def test_a_possible_leak_is_flagged_and_left_out_in_one_click():
    frame = customers()
    frame.insert(1, "exit fee", (frame["class"] == "yes") * 50 + frame.index % 7)
    app = visit(upload(start(), "leaky.csv", csv(frame)), "evaluate", "Scores")
    assert "“exit fee” predicts “class” almost by itself" in text(app)
    assert "almost by itself" in text(run(app.switch_page("pages/data.py")))
    assert "almost by itself" not in text(press(app, "Leave out “exit fee”"))
    assert experiment_of(app).roles.features == ("income", "noise", "plan")


def test_a_label_that_is_chosen_again_gets_its_goal_back():
    app = visit(upload(start(), "customers.csv", csv(customers())), "evaluate", "Decision")
    run(app.get_by_key("goal kind").set_value("recall"))
    goal = experiment_of(run(app.get_by_key("goal recall").set_value(90.0))).goal
    assert goal.recall == 0.9
    assert experiment_of(run(app.selectbox(key="label").set_value("plan"))).goal is None
    assert experiment_of(run(app.selectbox(key="label").set_value("class"))).goal == goal
