"""The server process, tuned for many visitors on a small host."""

import ctypes
import gc
import sys
from functools import cache

import pyarrow as pa
from streamlit import config
from threadpoolctl import threadpool_limits

from svmcore.experiment.saved import MAX_SAVED_MEGABYTES
from svmcore.experiment.spill import page_out


@cache
def prepare() -> None:
    """Takes effect once, when the imports are done."""
    # The server has an upload limit of its own, which must not undercut ours when that is raised.
    option = "server.maxUploadSize"
    config.set_option(option, max(config.get_option(option), MAX_SAVED_MEGABYTES))
    # Visitors run in parallel already, and BLAS threads on top of them only fight.
    threadpool_limits(1, user_api="blas")
    # Streamlit collects garbage after every run; frozen, the libraries' objects are not rescanned.
    gc.collect()
    gc.freeze()


def release_memory() -> None:
    """Hand back what large work has freed. Allocators otherwise keep it for its own thread."""
    gc.collect()
    page_out()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)
