"""What a visitor who presses everything may do next."""

from functools import partial

import numpy as np
import pandas as pd

from svmcore.ui.shell.frame import PAGES
from tests.ui.visitor import upload

NUMBERS = {
    "size": [4, 5, 31, 90],
    "spread": [0.05, 1.0, 5.0],
    "gap": [0.01, 10.0],
    "seed": [0, 2**32 - 1],
    "C": [1e-6, 0.3, 50.0, 1e9],
    "gamma": [1e-12, 0.2, 30.0, 1e9],
    "degree": [1, 2, 10],
    "coef0": [0.0, 1.0, 1000.0],
    "goal gain": [0.0, 0.1, 40.0, 1e12],
    "goal cost": [0.0, 3.0, 1e12],
    "goal capacity": [1, 7, 10**6],
    "goal out_of": [1, 20, 10**12],
    "goal recall": [0.0, 7.0, 80.0, 100.0],
}
WRONG_ANSWERS = ["", "977", "1: 977, 2: 977", "977, -31", "1/0", "*what*"]


def table(chance, classes=None, label=None):
    """A small CSV with one to many features, two or more classes, and perhaps gaps and text.

    Under the name "shade", the label is one of two columns that could be it.
    """
    generator = np.random.RandomState(chance.randrange(2**32))
    rows, classes = chance.choice([12, 25, 60]), classes or chance.choice([2, 2, 3, 4])
    label = label or chance.choice(["label", "label", "shade"])
    y = np.arange(rows) % classes
    X = generator.randn(rows, chance.choice([1, 2, 3, 7])) + chance.choice([0, 1, 8]) * y[:, None]
    frame = pd.DataFrame(X.round(chance.choice([0, 3])) * chance.choice([1, 1e4])).add_prefix("*x")
    if label == "shade" or chance.random() < 0.5:
        frame["tint"] = generator.choice(["<a>", "=b", "c"], rows)
        frame.iloc[1, 0] = np.nan
    if chance.random() < 0.5:
        frame["day"] = pd.date_range("2024-01-25", periods=rows).strftime("%Y-%m-%d")
    frame.insert(1 if label == "shade" else frame.shape[1], label, [f"[{code}]" for code in y])
    return frame.to_csv(index=False).encode()


def next_move(app, chance):
    """Mostly one of the page's own controls, which the sidebar's would otherwise outnumber."""
    groups = [list(_controls(app.main, chance)), list(_controls(app.sidebar, chance))]
    groups.append(list(_ways_elsewhere(app, chance)))
    weights = [weight * bool(group) for weight, group in zip((5, 4, 1), groups, strict=True)]
    return chance.choice(chance.choices(groups, weights)[0])


def _controls(part, chance):
    """One possible action for each control in this part of the page."""
    for widget, value in _values(part, chance):
        if not widget.disabled:
            yield partial(widget.set_value, value)
    for widget in part.button:
        if not widget.disabled:
            yield widget.click


def _values(part, chance):
    for widget in part.segmented_control:
        yield widget, chance.choice(widget.options)
    for widget in part.selectbox:
        # AppTest formats a chosen title again, which only some lists survive.
        titles = [title for title in widget.options if widget.format_func(title) == title]
        if titles and widget.key != "example":  # digits would take most of the walk's time
            yield widget, chance.choice(titles)
    for widget in [*part.toggle, *part.checkbox]:
        yield widget, not widget.value
    for widget in part.number_input:
        if widget.key in NUMBERS:
            yield widget, chance.choice(NUMBERS[widget.key])
    for widget in part.text_input:
        yield widget, chance.choice(WRONG_ANSWERS)
    for widget in [*part.multiselect, *part.pills]:
        yield widget, chance.sample(widget.options, chance.randint(0, min(3, len(widget.options))))


def _ways_elsewhere(app, chance):
    if app.sidebar.segmented_control:
        yield lambda: upload(app, "walk.csv", table(chance))
    yield partial(app.switch_page, chance.choice(list(PAGES.values())))
    for tabs in app.get("tab_container"):
        if tabs.key:
            title = chance.choice([tab.label for tab in tabs.children.values()])
            yield partial(app.session_state.__setitem__, tabs.key, title)
