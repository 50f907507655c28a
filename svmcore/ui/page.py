"""What every page starts with. Any page may be a server's first request, so each calls this."""

from collections.abc import Callable
from functools import cache

import streamlit as st

from svmcore.experiment.experiment import Experiment
from svmcore.ui.host import process
from svmcore.ui.shell import fitted, frame, state
from svmcore.ui.theory.exercise import show_exercise


def open_page(title: str) -> Experiment:
    """Draw the navigation and the sidebar, and return the experiment to show."""
    begin_page(title)()
    return state.current()


def begin_page(title: str, menu: Callable[[], None] = lambda: None) -> Callable[[], None]:
    """Settle the experiment, and return what draws the navigation and the sidebar, once.

    `menu` draws the page's own menu, beside Gallery and Share. An exercise's link gets its one
    screen in place of any page.
    """
    process.prepare()
    frame.configure(title)
    state.arrive(title)
    view = state.current().view
    if view.exercise and not _lacks_data():
        frame.draw_for_exercise()
        show_exercise()
        st.stop()
    # Only the Margin page has a compact view, and only the sidebar can take missing data.
    if view.compact and title == "Margin" and not _lacks_data():
        return cache(frame.draw_compact)
    if view.compact:
        state.change_view(compact=False)
    return cache(frame.reserve(title, menu))


def _lacks_data() -> bool:
    return isinstance(fitted.dataset_or_reason(), str)
