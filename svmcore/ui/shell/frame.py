"""What every page starts with. Any page may be a server's first request, so each calls this."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.gallery import GALLERY, open_lesson
from svmcore.experiment.sources import Drawn
from svmcore.ui.host import process
from svmcore.ui.shell import state, uploads
from svmcore.ui.shell.share import share_panel
from svmcore.ui.shell.sidebar_data import data_controls
from svmcore.ui.shell.sidebar_model import model_controls
from svmcore.ui.widgets.text import literal

PAGES = {
    "Margin": "app.py",
    "Data": "pages/data.py",
    "Theory": "pages/theory.py",
    "Evaluate": "pages/evaluate.py",
    "Predict": "pages/predict.py",
}
SIDEBAR_WIDTH = 345  # fits the four sources of data on one line
_ICON, _LOGO = (
    Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("icon.svg", "logo.svg")
)


def open_page(title: str) -> Experiment:
    """Draw the navigation and the sidebar, and return the experiment to show."""
    begin_page(title)()
    return state.current()


def begin_page(title: str) -> Callable[[], None]:
    """Settle the experiment, and return what draws the navigation and the sidebar, once."""
    process.prepare()
    process.collect_soon()
    st.set_page_config(f"{title} · Margin Lab", _ICON, "wide", SIDEBAR_WIDTH)
    state.arrive(title)
    header, notices = st.container(), st.container()
    with notices:
        uploads.FILE_INPUT.receive(uploads.take_in)

    @cache
    def draw_frame() -> None:
        state.mirror()
        st.logo(_LOGO, size="large")
        with header:
            _header()
        with st.sidebar:
            with st.container():
                data_controls()
            model_controls()
        with notices:
            _notices()

    return draw_frame


def _header() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for label, path in PAGES.items():
            st.page_link(path, label=label, query_params=state.link_query())
        st.space("stretch")
        st.menu_button(
            "Gallery",
            list(GALLERY),
            key="gallery",
            format_func=lambda name: GALLERY[name].title,
            on_click=lambda: state.adopt(open_lesson(st.session_state["gallery"])),
            icon=":material/school:",
            size="small",
        )
        panel = st.popover(
            "Share", icon=":material/share:", key="share", on_change="rerun", size="small"
        )
    if panel.open:
        with panel:
            share_panel()


def _notices() -> None:
    experiment = state.current()
    if notice := st.session_state.get("notice"):
        st.warning(literal(notice), icon=":material/link_off:")
    uploads.show_rejection()
    if lesson := GALLERY.get(experiment.view.lesson or ""):
        st.info(f"**{lesson.title}.** {lesson.advice}", icon=":material/school:")
    unlinked = state.link_query().get("data", "-elsewhere").endswith("-elsewhere")
    if unlinked and isinstance(experiment.source, Drawn):
        st.caption("These points are not in the address, so save them under Share to keep them.")
