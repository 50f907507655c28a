"""What every page starts with. Any page may be a server's first request, so each calls this."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.gallery import GALLERY
from svmcore.experiment.sources import Drawn
from svmcore.ui.host import process
from svmcore.ui.shell import fitted, state, uploads
from svmcore.ui.shell.share import share_panel
from svmcore.ui.shell.sidebar_data import data_controls
from svmcore.ui.shell.sidebar_model import model_controls
from svmcore.ui.theory.exercise import show_exercise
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


def begin_page(title: str, menu: Callable[[], None] = lambda: None) -> Callable[[], None]:
    """Settle the experiment, and return what draws the navigation and the sidebar, once.

    `menu` draws the page's own menu, beside Gallery and Share.
    """
    process.prepare()
    st.set_page_config(f"{title} · Margin Lab", _ICON, "wide", SIDEBAR_WIDTH)
    state.arrive(title)
    if state.current().view.exercise and not _lacks_data():
        # No navigation, sidebar or download is drawn, since each could give the solution away.
        st.set_page_config(initial_sidebar_state="collapsed")  # an earlier page's would stay, empty
        st.logo(_LOGO, size="large")
        _draw_compact_frame()
        show_exercise()
        st.stop()
    # Only the Margin page has a compact view, and only the sidebar can take missing data.
    if state.current().view.compact and (title != "Margin" or _lacks_data()):
        state.change_view(compact=False)
    if state.current().view.compact:
        return cache(_draw_compact_frame)
    header, notices = st.container(), st.container()
    with notices:
        uploads.FILE_INPUT.receive(uploads.take_in)

    @cache
    def draw_frame() -> None:
        state.mirror()
        st.logo(_LOGO, size="large")
        with header:
            _header(menu)
        with st.sidebar:
            with st.container():
                data_controls()
            model_controls()
            _wake_on_reconnecting()
        with notices:
            _notices(title)

    return draw_frame


def _draw_compact_frame() -> None:
    state.mirror()
    _warn()
    _wake_on_reconnecting()


@st.fragment(run_every="24h")
def _wake_on_reconnecting() -> None:
    """Streamlit reruns a page after a lost connection only if the page has a timer.

    A restarted server would otherwise know none of the page's fragments, and ignore the editor.
    """


def _lacks_data() -> bool:
    return isinstance(fitted.dataset_or_reason(), str)


def _header(menu: Callable[[], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for label, path in PAGES.items():
            st.page_link(path, label=label, query_params=state.link_query())
        st.space("stretch")
        st.menu_button(
            "Gallery",
            list(GALLERY),
            key="gallery",
            format_func=lambda name: GALLERY[name].title,
            on_click=lambda: state.start_lesson(st.session_state["gallery"]),
            icon=":material/school:",
            size="small",
        )
        menu()
        panel = st.popover(
            "Share", icon=":material/share:", key="share", on_change="rerun", size="small"
        )
    if panel.open:
        with panel:
            share_panel()


def _warn() -> None:
    if notice := st.session_state.get("notice"):
        st.warning(literal(notice), icon=":material/link_off:")


def _notices(page: str) -> None:
    experiment = state.current()
    _warn()
    uploads.show_rejection()
    if lesson := GALLERY.get(experiment.view.lesson or ""):
        st.info(f"**{lesson.title}.** {lesson.advice}", icon=":material/school:")
    unlinked = state.link_query().get("data", "-elsewhere").endswith("-elsewhere")
    if unlinked and isinstance(experiment.source, Drawn):
        st.caption("These points are not in the address, so save them under Share to keep them.")
    if experiment.goal and page in ("Margin", "Theory"):
        st.caption(
            ":material/flag: This page shows the boundary, f(x) = 0. Predict goes by your goal's "
            "threshold."
        )
