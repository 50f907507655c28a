from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.result import Refusal
from svmcore.experiment.sources import Drawn, Generated
from svmcore.ui.shell import fitted
from svmcore.ui.widgets.text import literal
from tests.theory.cases import CASES, HOSTILE, case

APP = str(Path(__file__).parents[3] / "app.py")
NAMES = {
    "Derivation": "derivation",
    "Check my answer": "answer",
    "Watch it solve": "rounds",
    "Sweep C": "sweep",
    "Problem sets": "sets",
}
TABS = list(NAMES)


@pytest.fixture
def app():
    return AppTest.from_file(APP, default_timeout=60).run().switch_page("pages/theory.py")


def show(app, tab, experiment=None):
    experiment = experiment or app.session_state["experiment"]
    app.session_state["experiment"] = experiment.with_view(tab=NAMES[tab])
    app.run()
    assert not app.exception
    return " ".join(element.value for element in app.main.markdown)


def press(app, label):
    next(button for button in app.main.button if button.label == label).click()


def check(app, text):
    app.main.text_input[0].set_value(text)
    press(app, "Check")
    return show(app, "Check my answer")


@pytest.mark.parametrize("name", [name for name in CASES if not CASES[name].view.exercise])
def test_every_tab_of_every_case(app, name):
    refused = isinstance(case(name)[0], Refusal)
    tabs = [TABS[0], *TABS[-2:]] if refused else TABS
    for tab in tabs:
        show(app, tab, CASES[name])
        assert [shown.label for shown in app.main.tabs] == tabs
        assert bool(app.main.subheader) == (tab == "Derivation")


def test_an_answer_is_marked_against_the_current_settings(app):
    show(app, "Check my answer", CASES["li-hang"])
    assert "0.25 too much α" in check(app, "1/2 0 1/4")
    check(app, "![x](y) 0")
    assert app.main.error
    check(app, "1/4 0 1/4")
    assert app.main.success
    softer = CASES["li-hang"].with_settings(hard=False, C=0.1)
    assert "above its bound of 0.1" in show(app, "Check my answer", softer)
    assert not app.main.success


def test_stepping_ends_at_the_optimum_and_a_new_model_starts_again(app):
    text = show(app, "Watch it solve", CASES["li-hang"])
    for _ in range(40):
        if "**Optimum.**" not in text:
            press(app, "Next iteration")
            text = show(app, "Watch it solve")
    assert app.main.metric[0].value == "0.25"
    assert "**Start.**" in show(app, "Watch it solve", CASES["haykin"])


def test_changing_tab_or_pair_never_refits(app, monkeypatch):
    assert "“virginica”" in show(app, "Derivation", CASES["iris"])
    monkeypatch.delattr(fitted, "fit")
    show(app, "Sweep C")
    app.main.selectbox(key="pair").set_value(0)
    assert "“virginica”" not in show(app, "Derivation")


def test_a_refusal_offers_its_remedy(app):
    show(app, "Derivation", CASES["iris-hard"])
    press(app, "Use a soft margin")
    assert "Optimal" in show(app, "Derivation")


def test_a_large_sweep_waits_to_be_asked(app):
    assert "From C" not in show(app, "Sweep C", Experiment(Generated(size=5001)))
    assert [button.label for button in app.main.button] == ["Run the sweep"]


def test_names_stay_literal_and_no_data_is_no_error(app):
    assert literal(HOSTILE) in show(app, "Derivation", CASES["named"])
    show(app, "Derivation", Experiment(Drawn()))
    assert not app.main.tabs


@pytest.mark.parametrize("name", ["zaki-soft", "haykin", "overfit"])
def test_details_stay_folded_until_they_are_opened(app, name):
    assert "The error**" not in show(app, "Derivation", CASES[name])
    assert not app.main.code
    for detail in ("substitution", "equations", "osqp", "lift", "hinge", "leave-one-out"):
        app.session_state[f"detail_{detail}"] = True
    text = show(app, "Derivation")
    assert "The error**" in text
    assert "The term in" in text
    assert "osqp.OSQP()" in app.main.code[0].value


def test_the_steps_are_not_passed_off_as_the_margin_pages_count(app):
    show(app, "Watch it solve", CASES["li-hang"])
    assert "a separate run" in app.main.caption[-1].value
    sketched = Experiment(Generated("moons", size=330)).with_settings(hard=False, solver="newton")
    show(app, "Watch it solve", sketched)
    assert " steps. " in app.main.caption[-1].value
    assert "round" not in app.main.caption[-1].value
