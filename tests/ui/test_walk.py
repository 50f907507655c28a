"""A seeded visitor who presses everything, and must never meet a traceback or an old result."""

import json
import random
from dataclasses import replace
from urllib.parse import parse_qsl

import pandas as pd
import pytest

from svmcore.errors import DataError
from svmcore.experiment.formats.link import from_link, to_link
from svmcore.experiment.gallery import GALLERY, open_lesson
from svmcore.experiment.result import Refusal, fit, fit_pair
from svmcore.experiment.sources import Upload, cells_of
from svmcore.experiment.verdict import refusal_text, verdict
from svmcore.ui.shell.frame import PAGES
from tests.ui.moves import NUMBERS, next_move, table
from tests.ui.visitor import experiment_of, metrics, run, start, text, upload, visit

STEPS = 16
LESSONS = [name for name, lesson in GALLERY.items() if not lesson.view.exercise]
OTHER_SETTINGS = {"C": 0.07, "balanced": True, "gamma": 7.0, "degree": 7, "coef0": 7.0}
SOLUTION_TRACES = {"Support vector", "Boundary", "Margin", "f(x)", "Proof of overlap"}

# Where a walk begins: the label of a table to upload, the page, its tab, and a control there.
STARTS = {
    "layers": (None, "Margin", None, "layers"),
    "solver": (None, "Theory", "Watch it solve", "solver"),
    "exercise": (None, "Margin", None, None),
    "label question": ("shade", "Margin", None, "candidate 0"),
    "corrections": ("label", "Data", None, "column type"),
    "goal": ("label", "Evaluate", "Decision", "goal kind"),
    "split": ("label", "Evaluate", "Scores", "split kind"),
    "compare": ("label", "Evaluate", "Compare", "comparison start"),
    "predict": ("label", "Predict", "Training rows", "positive"),
}


def step(app):
    app.session_state["figure"] = True  # AppTest has no way to open a popover, or keep it open
    return run(app)


def begin(name, chance):
    label, page, tab, control = STARTS[name]
    app = start(open_lesson(chance.choice(LESSONS)).with_view(exercise=name == "exercise"))
    if label:
        upload(app, "walk.csv", table(chance, classes=2, label=label))
    step(visit(app, page.lower(), tab) if tab else app.switch_page(PAGES[page]))
    assert control is None or app.get_by_key(control)
    if name == "goal":  # chance alone seldom fills in all of one
        run(app.get_by_key(control).set_value(chance.choice(["profit", "capacity", "recall"])))
        for key in [box.key for box in app.main.number_input]:
            run(app.get_by_key(key).set_value(chance.choice(NUMBERS[key][1:])))
        assert experiment_of(app).goal
    if name == "compare":
        run(app.get_by_key("comparison start").click())
    return app


def outcome_of(experiment):
    try:
        return fit(experiment.dataset(), experiment.settings)
    except DataError:
        return None


def figures(app):
    charts = [json.loads(chart.proto.json) for chart in app.get("bidi_component")]
    return [json.loads(chart["figure"]) for chart in charts if "figure" in chart]


def shown(app):
    tables = [frame.value.to_csv() for frame in app.dataframe]
    return text(app), metrics(app), tables, figures(app)


def opened(query, page):
    app = start(query=query)
    app.query_params.update(query)
    return app if page == "Margin" else run(app.switch_page(PAGES[page]))


def opened_beside(first, experiment):
    """A second visitor, on the first one's page and tab. AppTest's tabs never reach the link."""
    app = opened(to_link(experiment, share_upload=True).query, first.session_state["page"])
    for tabs in first.get("tab_container"):
        if tabs.key:
            app.session_state[tabs.key] = first.session_state[tabs.key]
    return run(app)


def as_linked(experiment):
    """A link says whether the settings were tuned on these rows, and not on which others."""
    return replace(experiment, tuned_on=experiment.tuned)


def check_the_page_is_up_to_date(app):
    experiment = experiment_of(app)
    for key in ("kernel", "hard", "solver", "standardise"):
        assert app.get_by_key(key).value == getattr(experiment.settings, key)
    assert app.session_state["mirrored"] == to_link(experiment).query
    if app.session_state["page"] != "Margin":
        return
    outcome = outcome_of(experiment)
    if outcome is None:
        assert "Optimal" not in text(app)
        return
    if isinstance(outcome, Refusal):
        outcome = fit_pair(outcome, experiment.view.pair)
    refused = isinstance(outcome, Refusal)
    fresh = refusal_text(outcome)[0] if refused else verdict(outcome.pair(experiment.view.pair))
    assert fresh in text(app)


def check_the_link_holds_everything(experiment):
    link = to_link(experiment, share_upload=True)
    if link.complete:
        assert as_linked(from_link(link.query)[0]) == as_linked(experiment)
    if isinstance(source := experiment.source, Upload):
        waiting, _ = from_link(to_link(experiment).query)
        assert as_linked(waiting.with_file(source.title, source.content)) == as_linked(experiment)


def check_the_exercise_leaks_nothing(app):
    assert [*app.sidebar.children, *app.get("download_button")] == []
    assert [link.proto.label for link in app.get("page_link")] == ["Show the solution"]
    assert not app.metric
    assert "Optimal" not in text(app)
    if not app.success:  # a right answer earns the picture
        traces = {trace.get("name") for figure in figures(app) for trace in figure["data"]}
        assert not traces & SOLUTION_TRACES
    assert all(list(frame.value)[:2] == ["Row", "y"] for frame in app.dataframe)


def check_hidden_settings_have_no_effect(app):
    """`app` has only just been opened, so its page depends on its link alone."""
    keys = {widget.key for widget in [*app.sidebar.number_input, *app.sidebar.toggle]}
    keys |= {"gamma"} if "automatic" in keys else set()
    hidden = {name: value for name, value in OTHER_SETTINGS.items() if name not in keys}
    assert shown(opened_beside(app, experiment_of(app).with_settings(**hidden))) == shown(app)


def check_a_row_scores_alike_alone(app, chance):
    def answers(rows):
        run(app.main.file_uploader[-1].upload("next.csv", rows.to_csv(index=False).encode()))
        found = next(frame.value for frame in app.dataframe if "Predicted class" in frame.value)
        return found[["Predicted class", "f(x)", "Probability"]]

    if not visit(app, "predict", "Score a file").tabs:
        return  # there is no model
    rows = cells_of(experiment_of(app).source).frame
    row = chance.randrange(len(rows))
    among = answers(rows).iloc[[row]].reset_index(drop=True)
    pd.testing.assert_frame_equal(answers(rows.iloc[[row]]), among, rtol=1e-6)


def exercise_link(app):
    """The query that Share gives for an exercise, if it offers one."""
    for label in (None, "Put my data in the link", "Share as an exercise"):
        boxes = [box.check() for box in app.checkbox if box.label == label]
        app.session_state["share"] = True
        run(app)
    return dict(parse_qsl(app.code[0].value.partition("?")[2])) if boxes else None


def check_with_a_second_visitor(app, chance):
    experiment, page = experiment_of(app), app.session_state["page"]
    if experiment.view.exercise or not to_link(experiment, share_upload=True).complete:
        return
    second = opened_beside(app, experiment)
    assert as_linked(experiment_of(second)) == as_linked(experiment)
    if page == "Evaluate":  # a replay's step and a typed row, on other pages, are in no link
        assert metrics(second).items() <= metrics(app).items()
    check_hidden_settings_have_no_effect(second)
    if query := exercise_link(second):
        check_the_exercise_leaks_nothing(opened(query, chance.choice(list(PAGES))))
    check_a_row_scores_alike_alone(second, chance)


@pytest.mark.parametrize("seed", [0])
@pytest.mark.parametrize("name", STARTS)
def test_a_random_walk(name, seed):
    chance = random.Random(f"{name} {seed}")
    app = begin(name, chance)
    for _ in range(STEPS):
        next_move(app, chance)()
        experiment = experiment_of(step(app))
        if experiment.view.exercise:
            check_the_exercise_leaks_nothing(app)
        else:
            check_the_page_is_up_to_date(app)
        check_the_link_holds_everything(experiment)
    check_with_a_second_visitor(app, chance)
