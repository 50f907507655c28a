"""BLAS on one thread during a solve.

NumPy and SciPy each ship a BLAS with its own spinning threads, and alternating between the two
halves the solver's speed. Their cores go to tiles of the kernel, whose `exp` no BLAS shares out.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from typing import TypeVar

import numpy as np
import scipy.linalg  # noqa: F401  (loads both BLAS libraries, so that the search below finds them)
from threadpoolctl import ThreadpoolController

MOST_THREADS = 8  # more would only queue for Python's lock
Task = TypeVar("Task")

_lock = threading.Lock()
_users = 0
_allowed: list[int] = []  # each BLAS's thread count before the first user arrived
# Other builds of BLAS share one pool between NumPy and SciPy, and are left to themselves.
_libraries = ThreadpoolController().select(threading_layer="pthreads").lib_controllers
if hasattr(os, "register_at_fork"):  # a child must not inherit a lock that nobody will release
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The setting is process-wide, so the last user out restores it."""
    global _users, _allowed
    with _lock:
        if not _users:
            _allowed = [library.num_threads or 1 for library in _libraries]
            _set_threads([1] * len(_allowed))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _set_threads(_allowed)


def _set_threads(counts: list[int]) -> None:
    for library, allowed, count in zip(_libraries, _allowed, counts, strict=True):
        if allowed > 1:
            library.set_num_threads(count)
            # The setter would otherwise obey this thread alone from now on.
            if hasattr(library, "clear_controlling_thread"):
                library.clear_controlling_thread()


def in_parallel(work: Callable[[Task], None], tasks: Sequence[Task]) -> Iterator[None]:
    """Do independent tasks on the cores that BLAS was allowed, yielding after each."""
    cores = min(min(_allowed, default=1) // max(_users, 1), MOST_THREADS)
    return (_pool(os.getpid(), cores).map if min(cores, len(tasks)) > 1 else map)(work, tasks)


@cache
def _pool(process: int, cores: int) -> ThreadPoolExecutor:
    """Starting a thread takes as long as a small task. A forked process needs a pool of its own."""
    return ThreadPoolExecutor(cores, initializer=partial(np.seterr, all="ignore"))
