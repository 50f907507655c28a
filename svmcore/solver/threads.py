"""Who gets the cores during a solve.

NumPy and SciPy each ship a BLAS with its own spinning threads, and alternating between the two
halves the solver's speed. So both run on one thread meanwhile, and the cores that the caller
allowed them go to kernel blocks, whose `exp` no BLAS would have shared out.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

import scipy.linalg  # noqa: F401  (loads both BLAS libraries, so that the search below finds them)
from threadpoolctl import ThreadpoolController

# Python's lock is taken between the steps of every block, so more threads only queue for it.
MOST_THREADS = 8

Task = TypeVar("Task")
Tick = Callable[[], None]  # called between pieces of long work, which it may end by raising

_lock = threading.Lock()
_users = 0
_found: list[int] = []  # each BLAS's thread count before the first user arrived
# Other builds of BLAS share one pool between NumPy and SciPy, and are left to themselves.
_libraries = ThreadpoolController().select(threading_layer="pthreads").lib_controllers


@contextmanager
def borrowed_cores() -> Iterator[None]:
    """Hold BLAS to one thread. The setting is process-wide, so the last user out restores it."""
    global _users, _found
    with _lock:
        if not _users:
            _found = [library.num_threads or 1 for library in _libraries]
            _set_threads([1] * len(_found))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _set_threads(_found)


def _set_threads(counts: list[int]) -> None:
    for library, found, count in zip(_libraries, _found, counts, strict=True):
        if found > 1:
            # The public setter obeys only the first thread that ever calls it. Ours could then not
            # restore the count, and the caller's own limits would be ignored.
            getattr(library, "_real_set_num_threads", library.set_num_threads)(count)


def share(work: Callable[[Task], None], tasks: Sequence[Task], tick: Tick) -> None:
    """Do independent tasks on the borrowed cores. Only the calling thread calls `tick`."""
    if len(tasks) == 1:
        work(tasks[0])
        tick()
        return
    helpers = min(min(_found, default=1) // max(_users, 1), len(tasks), MOST_THREADS) - 1
    waiting = iter(tasks)

    def drain(after: Tick) -> None:
        for task in waiting:
            work(task)
            after()

    futures = [_pool(os.getpid()).submit(drain, lambda: None) for _ in range(helpers)]
    try:
        drain(tick)
    finally:
        for _ in waiting:  # after a cancellation, leave the helpers nothing to start
            pass
        for future in futures:
            if not future.cancel():
                future.result()


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """Starting a thread takes as long as a small task. A forked process needs a pool of its own."""
    return ThreadPoolExecutor(MOST_THREADS - 1, thread_name_prefix="svmcore")
