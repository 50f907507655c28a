"""Files to take away. Each is made only when asked for, by a callable that has no session."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from svmcore.ui.host import work

_TYPES = {
    "csv": "text/csv",
    "html": "text/html",
    "json": "application/json",
    "py": "text/x-python",
    "tex": "application/x-tex",
}


def download(
    label: str, make: Callable[[], bytes | str], name: str, memory: int = 0, **options: Any
) -> None:
    def in_turn() -> bytes | str:
        with work.in_turn(memory):
            return make()

    st.download_button(
        label,
        in_turn,
        name,
        _TYPES[name.rpartition(".")[2]],
        key=f"download {name}",
        icon=":material/download:",
        on_click="ignore",
        size="small",
        **options,
    )
