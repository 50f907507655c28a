import json
from urllib.parse import parse_qsl

import pytest

from svmcore.experiment.formats.link import to_link
from tests.theory.cases import CASES, in_the_plane
from tests.ui.visitor import experiment_of, press, run, start, text

PAGES = ["app.py", *(f"pages/{name}.py" for name in ("data", "theory", "evaluate", "predict"))]


def posed(experiment):
    return start(experiment.with_view(exercise=True, lesson=None))


def answer(app, **parts):
    for box in app.text_input:
        box.set_value(parts.get(box.label.replace(" ", "_"), ""))
    return press(app, "Check")


def follow(app, label):
    (link,) = app.get("page_link")
    assert label in link.proto.label
    app.switch_page("pages/theory.py").query_params = dict(parse_qsl(link.proto.query_string))
    return run(app)


def traces(app):
    (chart,) = app.get("bidi_component")
    figure = json.loads(json.loads(chart.proto.json)["figure"])
    return {trace["name"] for trace in figure["data"]}


@pytest.mark.parametrize("page", PAGES)
def test_every_page_of_an_exercise_shows_only_the_question(page):
    app = posed(CASES["li-hang"].with_view(compact=True))
    app.query_params.update(to_link(experiment_of(app)).query)
    run(app.switch_page(page))
    assert "Find the **hard-margin** SVM" in text(app)
    assert traces(app) == {"−1", "+1", "Row"}
    assert list(app.dataframe[0].value) == ["Row", "y", "x₁", "x₂"]
    assert [*app.sidebar.children, *app.get("download_button")] == []
    assert [link.proto.label for link in app.get("page_link")] == ["Show the solution"]


@pytest.mark.parametrize("name", ["one-feature", "iris", "overlap", "kernel", "named", "overflow"])
def test_no_kind_of_problem_gives_its_answer_away(name):
    app = start()
    app.session_state["experiment"] = CASES[name].with_view(exercise=True)
    run(app)
    assert not traces(app) & {"Support vector", "Boundary", "f(x)", "Proof of overlap"}
    assert [*app.warning, *app.success] == []


def test_a_wrong_answer_is_not_told_the_optimum_and_a_right_one_sees_it():
    app = answer(posed(CASES["li-hang"]), Your_α="0.2 0 0.2", Margin="5", Support_vectors="1 3")
    assert "these are the support vectors" in text(app)
    assert "0.25" not in text(app)
    assert "1.414" not in text(app)
    assert "Boundary" not in traces(app)
    answer(app, w="1 1", b="-4")
    assert "right line at the wrong scale" in text(app)
    answer(app, w="1/2 1/2", b="-2")
    assert "Boundary" in traces(app)
    assert "The maximum" in text(follow(app, "See it worked out"))


def test_the_student_may_give_up_or_say_that_there_is_no_hard_margin():
    assert not experiment_of(follow(posed(CASES["li-hang"]), "Show the solution")).view.exercise
    app = posed(in_the_plane([(0, 0), (1, 1), (2, 2)], (0, 1, 0)))
    app.checkbox[0].check()
    assert "Correct: no boundary separates" in text(press(app, "Check"))


def test_the_gallery_poses_the_exercise_again_from_its_solution():
    app = follow(start(CASES["li-hang-exercise"]), "Show the solution")
    app.session_state["experiment"] = CASES["li-hang-exercise"]
    assert "Find the **hard-margin** SVM" in text(run(app))
