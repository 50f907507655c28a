"""A seeded visitor who presses everything, and must never meet a traceback or an old result."""

import random

import numpy as np
import pandas as pd
import pytest

from svmcore.errors import DataError
from svmcore.experiment.formats.link import to_link
from svmcore.experiment.gallery import GALLERY, open_lesson
from svmcore.experiment.result import Refusal, fit, fit_pair
from svmcore.experiment.verdict import refusal_text, verdict
from svmcore.ui.shell.frame import PAGES
from tests.ui.visitor import experiment_of, run, start, text, upload

STEPS = 45
LESSONS = [name for name, lesson in GALLERY.items() if not lesson.view.exercise]
NUMBERS = {
    "size": [4, 5, 31, 90],
    "spread": [0.05, 1.0, 5.0],
    "gap": [0.01, 10.0],
    "seed": [0, 2**32 - 1],
    "C": [1e-6, 0.3, 50.0, 1e9],
    "gamma": [1e-12, 0.2, 30.0, 1e9],
    "degree": [1, 2, 10],
    "coef0": [0.0, 1.0, 1000.0],
}


def table(chance):
    """A small CSV with one to many features, two or more classes, and perhaps gaps and text."""
    generator = np.random.RandomState(chance.randrange(2**32))
    rows, classes = chance.choice([6, 25, 60]), chance.choice([2, 2, 3, 4])
    y = np.arange(rows) % classes
    X = generator.randn(rows, chance.choice([1, 2, 3, 7])) + chance.choice([0, 1, 8]) * y[:, None]
    frame = pd.DataFrame(X.round(chance.choice([0, 3])) * chance.choice([1, 1e4])).add_prefix("*x")
    if chance.random() < 0.3:
        frame["kind"] = generator.choice(["<a>", "=b", "c"], rows)
        frame.iloc[1, 0] = np.nan
    return frame.assign(label=[f"[{code}]" for code in y]).to_csv(index=False).encode()


def moves(app, chance):
    """One possible action for each control on the page."""
    for widget in app.segmented_control:
        yield lambda widget=widget: widget.set_value(chance.choice(widget.options))
    for widget in app.selectbox:
        # AppTest formats a chosen title again, which only some lists survive.
        titles = [title for title in widget.options if widget.format_func(title) == title]
        if titles and widget.key != "example":  # digits would take most of the walk's time
            yield lambda widget=widget, titles=titles: widget.set_value(chance.choice(titles))
        elif widget.key in ("pair", "up"):
            yield lambda widget=widget: widget.set_value(chance.randrange(len(widget.options) - 1))
    for widget in [*app.toggle, *app.checkbox]:
        yield lambda widget=widget: widget.set_value(not widget.value)
    for widget in app.number_input:
        if widget.key in NUMBERS:
            yield lambda widget=widget: widget.set_value(chance.choice(NUMBERS[widget.key]))
    for widget in app.multiselect:
        some = chance.sample(widget.options, chance.randint(0, min(3, len(widget.options))))
        yield lambda widget=widget, some=some: widget.set_value(some)
    for widget in app.button:
        if not widget.disabled:
            yield widget.click
    yield lambda: upload(app, "walk.csv", table(chance))
    for _ in range(3):
        yield lambda: app.switch_page(chance.choice(list(PAGES.values())))
    for tabs in app.get("tab_container"):
        for _ in range(3):
            yield lambda tabs=tabs: open_tab(app, tabs, chance)


def open_tab(app, tabs, chance):
    if tabs.key:
        app.session_state[tabs.key] = chance.choice([tab.label for tab in tabs.children.values()])


def check(app):
    experiment = experiment_of(app)
    assert app.segmented_control(key="kernel").value == experiment.settings.kernel
    assert app.segmented_control(key="hard").value == experiment.settings.hard
    assert app.toggle(key="standardise").value == experiment.settings.standardise
    assert app.session_state["mirrored"] == to_link(experiment).query
    if app.session_state["page"] != "Margin":
        return
    try:
        outcome = fit(experiment.dataset(), experiment.settings)
    except DataError:
        assert "Optimal" not in text(app)
    else:
        if isinstance(outcome, Refusal):
            outcome = fit_pair(outcome, experiment.view.pair)
        refused = isinstance(outcome, Refusal)
        fresh = refusal_text(outcome)[0] if refused else verdict(outcome.pair(experiment.view.pair))
        assert fresh in text(app)


@pytest.mark.parametrize("seed", range(6))
def test_a_random_walk(seed):
    chance = random.Random(seed)
    app = start(open_lesson(chance.choice(LESSONS)))
    if seed % 2:
        upload(app, "walk.csv", table(chance))
    for _ in range(STEPS):
        chance.choice(list(moves(app, chance)))()
        check(run(app))
