"""What surrounds a page: the navigation, the sidebar and the notices."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from svmcore.experiment.gallery import GALLERY
from svmcore.experiment.sources import Drawn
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
# Streamlit has no setting for either. On a touch screen a table's toolbar never hides, and would
# cover whatever is above the table; and a score's name would be cut short in a narrow tile.
_FOR_PHONES = """<style>
@media (pointer: coarse) { .stElementContainer:has(.stDataFrame) { margin-top: 1.75rem; } }
.stMetric label * { white-space: normal; }
</style>"""
_ICON, _LOGO = (
    Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("icon.svg", "logo.svg")
)


def configure(title: str) -> None:
    st.set_page_config(f"{title} · Margin Lab", _ICON, "wide", SIDEBAR_WIDTH)
    st.html(_FOR_PHONES)


def reserve(title: str, menu: Callable[[], None]) -> Callable[[], None]:
    """Keep the top of the page for the frame, take in any upload, and return what draws it."""
    header, notices = st.container(), st.container()
    with notices:
        uploads.FILE_INPUT.receive(uploads.take_in)

    def draw() -> None:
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

    return draw


def draw_for_exercise() -> None:
    """No navigation, sidebar or download, since each could give the solution away."""
    st.set_page_config(initial_sidebar_state="collapsed")  # an earlier page's would stay, empty
    st.logo(_LOGO, size="large")
    draw_compact()


def draw_compact() -> None:
    state.mirror()
    _warn()
    _wake_on_reconnecting()


@st.fragment(run_every="24h")
def _wake_on_reconnecting() -> None:
    """Streamlit reruns a page after a lost connection only if the page has a timer.

    A restarted server would otherwise know none of the page's fragments, and ignore the editor.
    """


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
        st.markdown(f":blue[:material/school: **{lesson.title}.** {lesson.advice}]")
    unlinked = state.link_query().get("data", "-elsewhere").endswith("-elsewhere")
    if unlinked and isinstance(experiment.source, Drawn):
        st.caption("These points are not in the address, so save them under Share to keep them.")
    if experiment.goal and page in ("Margin", "Theory"):
        st.caption(
            ":material/flag: This page shows the boundary, f(x) = 0. Predict goes by your goal's "
            "threshold."
        )
