"""Taking up new code that has been put under a running server, as Community Cloud's pushes are.

Python keeps the modules that it has imported, while Streamlit may read a page's file afresh. So
each page calls `load_latest` before it imports anything else, and the two change together.
"""

import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import streamlit as st

from svmcore.ui.host.streamlit_internals import forget_compiled_pages

SETTLE_SECONDS = 0.5  # a push is taken to be whole once no file has changed for this long

_PACKAGE = Path(__file__).parents[2]
# An installed package has its pages inside it, and a checkout has them beside it.
_PAGES = [] if (_PACKAGE / "app").is_dir() else ["app.py", "pages/*.py"]


def load_latest(page: str) -> None:
    """Start the run again, on the new code, if the files have changed. `page` is its `__file__`."""
    version, seen = st.session_state.get("code", (_loaded, frozenset()))
    if version is not _loaded:
        # The state holds objects of the old classes. The address brings the experiment back.
        st.session_state.clear()
        st.toast("Margin Lab has been updated, so this page was opened again from its link.")
    # Looking at every file takes too long for every run, and a page that has run has its imports.
    stamp = page, Path(page).stat().st_mtime_ns
    if version is not _loaded or stamp not in seen:
        if _unload_if_changed():
            st.rerun()
        st.session_state["code"] = _loaded, seen | {stamp}


def _unload_if_changed() -> bool:
    if _stamps() == _loaded:
        return False
    with _lock:
        if not _unloaded.is_set():  # by another visitor, meanwhile
            _wait_until_settled()
            if not forget_compiled_pages():
                return False  # old pages would meet the new modules
            for name in list(sys.modules):
                if name.partition(".")[0] == _PACKAGE.name:
                    del sys.modules[name]
            _unloaded.set()
    return True


def _wait_until_settled() -> None:
    earlier, now = _loaded, _stamps()
    while now != earlier:
        time.sleep(SETTLE_SECONDS)
        earlier, now = now, _stamps()


def _stamps() -> dict[Path, int]:
    """When each file of the program was last written."""
    pages = [path for pattern in _PAGES for path in _PACKAGE.parent.glob(pattern)]
    files = [path for path in _PACKAGE.rglob("*.*") if "__pycache__" not in path.parts]
    stamps = {}
    for path in [*pages, *files]:
        with suppress(FileNotFoundError):  # a push is deleting it just now
            stamps[path] = path.stat().st_mtime_ns
    return stamps


_lock = threading.Lock()
_unloaded = threading.Event()
_loaded = _stamps()
