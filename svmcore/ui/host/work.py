"""Doing work once, in turn, with progress, and no longer than anyone wants it."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import streamlit as st
from cachetools import TTLCache

from svmcore.data.limits import MAX_SECONDS
from svmcore.progress import OutOfTimeError, Progress, Update
from svmcore.ui.host.process import release_memory
from svmcore.ui.host.sizes import size_of

T = TypeVar("T")

CACHE_BYTES = 48 * 2**20
CACHE_SECONDS = 600
QUIET_SECONDS = 0.4  # work that ends sooner shows no progress bar
REPORT_SECONDS = 0.15  # much faster updates keep Streamlit from noticing a superseded run
HEAVY_BYTES = 2 * 2**20
HEAVY_ROWS = 5_000
HEAVY_CELLS = 500_000
_ADVICE = (
    "Fewer rows or features, standardising and a soft margin all make it quicker. So do a smaller "
    "C and γ, where you set them."
)
# A fit's bar floats over the last result. In the page's flow it would push all of that down.
_FLOATING = """<style>
div:has(> .st-key-progress_fit) {
    position: fixed; z-index: 100; inset: auto 0 3.5rem; margin: auto;
    width: min(30rem, 100vw - 2rem);
    padding: 0.75rem 1rem; border: 1px solid #8a909c66; border-radius: 0.55rem;
    background: Canvas; box-shadow: 0 4px 16px #0003;
}
</style>"""

_cache: TTLCache[Hashable, Any] = TTLCache(CACHE_BYTES, CACHE_SECONDS, getsizeof=size_of)
_cache_lock = threading.Lock()
_heavy_lock = threading.Lock()


def is_heavy(rows: int, columns: int) -> bool:
    return rows > HEAVY_ROWS or rows * columns > HEAVY_CELLS


def recall(slot: str, key: Hashable) -> Any:
    """What this visitor's `slot` holds for `key`, or None."""
    held, value = st.session_state.get(f"slot {slot}", (None, None))
    return value if held == key else None


def remember(slot: str, key: Hashable, make: Callable[[], T], memory: int = 0) -> T:
    """One value a slot and a visitor, made again only when `key` changes."""
    value: T | None = recall(slot, key)
    if value is None:
        st.session_state.pop(f"slot {slot}", None)  # frees the old one before the new is made
        value = make()
        st.session_state[f"slot {slot}"] = key, value
    return value


def compute(
    slot: str, key: Hashable, job: Callable[[Progress], T], label: str, memory: int
) -> T | None:
    """`remember`, for work that may take long. None, with a message, if it was stopped.

    `key` must cover all the data. Values also go in a cache that all visitors share.
    Heavy jobs run one at a time.
    """
    area = st.empty()
    if not was_stopped(slot, key):
        try:
            return remember(slot, key, lambda: _shared(slot, key, job, label, memory, area))
        except OutOfTimeError:
            _stop(slot, key, f"{label} was stopped after {MAX_SECONDS} seconds. {_ADVICE}")
            st.rerun()
    with area.container():
        st.warning(recall(f"{slot} stopped", key), icon=":material/timer_off:")
        again = f"slot {slot} stopped"
        st.button(
            "Try again", key=f"{slot} again", on_click=st.session_state.pop, args=(again, None)
        )
    return None


def keep(upload: T) -> T:
    """An equal upload that the store owns. Hold this one, and let the other go."""
    return upload


def was_stopped(slot: str, key: Hashable) -> bool:
    return recall(f"{slot} stopped", key) is not None


@contextmanager
def in_turn(memory: int, waiting: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Hold the one place for heavy work, calling `waiting` now and then until it is free."""
    if memory is not True and memory < 12_000_000:
        yield
        return
    while not _heavy_lock.acquire(timeout=REPORT_SECONDS):
        waiting()
    try:
        release_memory()
        yield
    finally:
        release_memory()
        _heavy_lock.release()


def _stop(slot: str, key: Hashable, message: str) -> None:
    st.session_state[f"slot {slot} stopped"] = key, message


def _shared(
    slot: str, key: Hashable, job: Callable[[Progress], T], label: str, memory: int, area: Any
) -> T:
    with _cache_lock:
        value: T | None = _cache.get((slot, key))
    if value is None:
        watch = _Watch(area, slot, key, label)
        with in_turn(memory, watch.wait):
            value = job(watch.report)
        if size_of(value) < CACHE_BYTES:
            with _cache_lock:
                _cache[slot, key] = value
        watch.clear()
    return value


class _Watch:
    """A job's progress bar, Cancel button and clock.

    Drawing is also how a job ends early: Streamlit raises there once the run is superseded or
    its visitor has left.
    """

    def __init__(self, area: Any, slot: str, key: Hashable, label: str) -> None:
        self.area, self.slot, self.key, self.label = area, slot, key, label
        self.started = time.monotonic()
        self.due = self.started + QUIET_SECONDS
        self.bar: Any = None

    def wait(self) -> None:
        self.started = time.monotonic()  # time in the queue is not the job's
        self.report(Update("waiting for another visitor's work to finish", 0.0))

    def report(self, update: Update) -> None:
        now = time.monotonic()
        if now < self.due:
            return
        self.due, seconds = now + REPORT_SECONDS, now - self.started
        if seconds > MAX_SECONDS:
            raise OutOfTimeError
        if self.bar is None:
            row = self.area.container(
                key=f"progress_{self.slot}", horizontal=True, vertical_alignment="bottom"
            )
            if self.slot == "fit":
                row.html(_FLOATING)
            self.bar = row.empty()
            stop = self.slot, self.key, f"{self.label} was cancelled."
            row.button("Cancel", key=f"{self.slot} cancel", on_click=_stop, args=stop)
        share = seconds / MAX_SECONDS if update.done is None else update.done
        self.bar.progress(min(share, 1.0), f"{self.label}: {update.doing} · {seconds:.0f} s")

    def clear(self) -> None:
        if self.bar is not None:
            self.area.empty()
