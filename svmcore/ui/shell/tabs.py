"""A page's tabs. The open one is part of the experiment, so that a link keeps it."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from svmcore.ui.shell import state

Panels = dict[str, tuple[str, Callable[..., None]]]  # by its name in links: a title and a body


def show_tabs(key: str, panels: Panels, *arguments: Any) -> None:
    """Draw tabs, and call only the open one's panel."""
    names, wanted = list(panels), state.current().view.tab
    titles = [title for title, _ in panels.values()]
    shown = titles[names.index(wanted) if wanted in names else 0], titles
    if key not in st.session_state or st.session_state.get(f"{key} shown") != shown:
        st.session_state[key], st.session_state[f"{key} shown"] = shown[0], shown

    def change() -> None:
        state.change_view(tab=names[titles.index(st.session_state[key])])

    for tab, name in zip(st.tabs(titles, key=key, on_change=change), names, strict=True):
        if tab.open:
            with tab:
                panels[name][1](*arguments)
