"""Who gets the cores during a solve.

NumPy and SciPy each ship a BLAS with its own spinning threads, and alternating between the two
halves the solver's speed. So both run on one thread meanwhile, and the cores that the caller
allowed them go to tiles of the kernel, whose `exp` no BLAS would have shared out.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

import scipy.linalg  # noqa: F401  (loads both BLAS libraries, so that the search below finds them)
from threadpoolctl import ThreadpoolController

from svmcore.progress import Progress, Update, unwatched

WORKING = Update("solving")

# Python's lock is taken between the steps of every tile, so more threads only queue for it.
MOST_THREADS = 8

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
def borrowed_cores() -> Iterator[None]:
    """Hold BLAS to one thread. The setting is process-wide, so the last user out restores it."""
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


def share(work: Callable[[slice], None], tasks: Sequence[slice], progress: Progress) -> None:
    """Do independent tasks on the borrowed cores. Only the calling thread reports progress."""
    helpers = min(min(_allowed, default=1) // max(_users, 1), len(tasks), MOST_THREADS) - 1
    waiting = iter(tasks)

    def drain(report: Progress) -> None:
        for task in waiting:
            work(task)
            report(WORKING)

    futures = [_pool(os.getpid()).submit(drain, unwatched) for _ in range(helpers)]
    try:
        drain(progress)
    finally:
        list(waiting)  # after a cancellation, leave the helpers nothing to start
        for future in futures:
            if not future.cancel():
                future.result()


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """Starting a thread takes as long as a small task. A forked process needs a pool of its own."""
    return ThreadPoolExecutor(MOST_THREADS - 1, thread_name_prefix="svmcore")
