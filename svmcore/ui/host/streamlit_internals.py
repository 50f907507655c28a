"""All that the app takes from outside Streamlit's public interface.

Each function is a nicety. If a release moves what it needs, it does nothing and the page goes on.
"""

from contextlib import suppress
from typing import Any

_MOVED = (ImportError, AttributeError, TypeError, RuntimeError)


def came_by_back_or_forward() -> bool:
    """Whether the browser's history started this run. Without it, Back needs a reload."""
    with suppress(*_MOVED):
        return bool(_run_context().is_history_navigation)
    return False


def forget_upload(file_id: str) -> None:
    """Free Streamlit's copy of a file, which it would keep until the visitor leaves."""
    with suppress(*_MOVED):
        context = _run_context()
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def set_server_option(name: str, value: object) -> None:
    """Change one of the options that `st.set_option` leaves to config.toml."""
    with suppress(*_MOVED):
        from streamlit import config

        config.set_option(name, value)


def _run_context() -> Any:
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    return get_script_run_ctx()
