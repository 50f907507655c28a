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
    "zip": "application/zip",
}


def download(
    label: str, make: Callable[[], bytes | str], name: str, memory: int = 0, **options: Any
) -> None:
    """`memory` is the peak in bytes of making the file, the file included."""
    if reason := work.refusal(memory):
        options |= {"disabled": True, "help": reason}
    st.download_button(
        label,
        lambda: work.make_file(make, memory),
        name,
        _TYPES[name.rpartition(".")[2]],
        key=f"download {name}",
        icon=":material/download:",
        on_click="ignore",
        size="small",
        **options,
    )
