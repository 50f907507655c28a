"""The server process, tuned for many visitors on a small host."""

import ctypes
import gc
import sys
import threading
from functools import cache

import pyarrow as pa
import streamlit as st
from threadpoolctl import threadpool_limits

from svmcore.data.on_disk import page_out
from svmcore.experiment.formats.saved import MAX_SAVED_MEGABYTES
from svmcore.ui.host.streamlit_internals import set_server_option

COLLECT_SECONDS = 1.0

# glibc's M_MMAP_THRESHOLD and M_TRIM_THRESHOLD. Left to adapt, they grow until each thread keeps
# up to 64 MB that it has freed.
_MALLOC_OPTIONS = {-3: 4 * 2**20, -1: 8 * 2**20}

_libc = ctypes.CDLL(None) if sys.platform == "linux" else None
_glibc = _libc if hasattr(_libc, "malloc_trim") else None
_collection_due = threading.Lock()  # held while one is waiting


@cache
def prepare() -> None:
    """Takes effect once, when the imports are done."""
    # The server has an upload limit of its own, which must not undercut ours when that is raised.
    option = "server.maxUploadSize"
    set_server_option(option, max(st.get_option(option), MAX_SAVED_MEGABYTES))
    # Visitors run in parallel already, and BLAS threads on top of them only fight.
    threadpool_limits(1, user_api="blas")
    if _glibc:
        for parameter, size in _MALLOC_OPTIONS.items():
            _glibc.mallopt(parameter, size)
    # Streamlit's garbage collection after every run takes a sixth of a busy server's time.
    set_server_option("runner.postScriptGC", False)
    gc.collect()
    gc.freeze()  # so that the libraries' objects are not scanned again


def collect_soon() -> None:
    """Have garbage collected in a moment, once for all the runs until then.

    Python's own collector counts objects, not bytes, and would let old datasets pile up.
    """

    def collect() -> None:
        _collection_due.release()
        gc.collect()

    if _collection_due.acquire(blocking=False):
        threading.Timer(COLLECT_SECONDS, collect).start()


def release_memory() -> None:
    """Hand back what large work has freed. Allocators otherwise keep it for its own thread."""
    gc.collect()
    page_out()
    pa.default_memory_pool().release_unused()
    if _glibc:
        _glibc.malloc_trim(0)
