"""The server process, tuned for many visitors on a small host, and what they all share in it."""

import ctypes
import gc
import math
import mmap
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import pyarrow as pa
from threadpoolctl import threadpool_limits

from svmcore.data.limits import MEMORY_MEGABYTES
from svmcore.experiment.formats.saved import MAX_SAVED_MEGABYTES
from svmcore.ui.host.jobs import Jobs
from svmcore.ui.host.scheduler import Scheduler
from svmcore.ui.host.store import Store
from svmcore.ui.host.streamlit_internals import allow_uploads_of

# Python, the libraries and a class's open pages take this much before the store has anything.
PROGRAM_MEGABYTES = 350
# Kept free for what asks nobody: files as they arrive, and the pages' own runs.
SPARE_MEGABYTES = 90

# glibc's M_MMAP_THRESHOLD and M_TRIM_THRESHOLD. Left to adapt, they grow until each thread keeps
# up to 64 MB that it has freed.
_MALLOC_OPTIONS = {-3: 4 * 2**20, -1: 8 * 2**20}

_libc = ctypes.CDLL(None) if sys.platform == "linux" else None
_glibc = _libc if hasattr(_libc, "malloc_trim") else None


def release_memory() -> None:
    """Hand back what large work has freed. Allocators otherwise keep it for its own thread."""
    gc.collect()
    if _glibc:
        _glibc.malloc_trim(0)


def headroom() -> float:
    if sys.platform != "linux":
        return math.inf
    resident = int(Path("/proc/self/statm").read_bytes().split()[1]) * mmap.PAGESIZE
    return (MEMORY_MEGABYTES - SPARE_MEGABYTES) * 10**6 - resident


if MEMORY_MEGABYTES <= PROGRAM_MEGABYTES:
    raise ValueError(
        f"MARGIN_LAB_MEMORY_MEGABYTES must be more than the {PROGRAM_MEGABYTES} that the program "
        "itself takes."
    )
STORE = Store((MEMORY_MEGABYTES - PROGRAM_MEGABYTES) * 10**6, headroom)
SCHEDULER = Scheduler(STORE, release_memory)
JOBS = Jobs(STORE, SCHEDULER)


@cache
def prepare() -> None:
    """Takes effect once, when the imports are done."""
    allow_uploads_of(MAX_SAVED_MEGABYTES)
    # Visitors run in parallel already, and BLAS threads on top of them only fight. threadpoolctl
    # keeps the thread that calls it for good, so that must not be a visitor's.
    with ThreadPoolExecutor(1) as elsewhere:
        elsewhere.submit(threadpool_limits, 1, user_api="blas").result()
    # Arrow's own allocator keeps what a thread has freed, where no other thread can release it.
    pa.set_memory_pool(pa.system_memory_pool())
    if _glibc:
        for parameter, size in _MALLOC_OPTIONS.items():
            _glibc.mallopt(parameter, size)
    collect_everything()


def collect_everything() -> None:
    """Collect all garbage, and exempt what is left from the collections until the next call.

    Scanning the libraries' objects again and again would take most of a busy server's time. The
    visitors of the moment are exempted with them, so this is called again when one has left.
    """
    gc.unfreeze()
    gc.collect()
    gc.freeze()
