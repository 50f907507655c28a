"""Who is here, and forgetting those who have left.

Streamlit drops a closed tab's state only when some other tab closes. So a thread of ours keeps
the time, for as long as there is anyone to forget.
"""

import itertools
import threading
import time
import weakref
from dataclasses import dataclass

import streamlit as st

from svmcore.ui.host import process, streamlit_internals

TICK_SECONDS = 1.0
# A made download stays in memory until two sweeps have passed, and a browser fetches it at once.
SWEEP_TICKS = 5
DOWNLOAD_SECONDS = (2 * SWEEP_TICKS + 1) * TICK_SECONDS


@dataclass(frozen=True, eq=False)
class _Badge:
    """Kept in the visitor's state alone, so that it goes when that does."""

    number: int


@dataclass
class _Visit:
    badge: weakref.ref[_Badge]
    session: str | None
    away_since: float | None = None


_numbers = itertools.count()
_visits: dict[int, _Visit] = {}
_departed: weakref.WeakSet[_Badge] = weakref.WeakSet()  # whose state is still in memory
_lock = threading.Lock()
_keeping_time = threading.Event()


def current() -> int:
    """The number by which the store knows this visitor."""
    badge: _Badge | None = st.session_state.get("visitor")
    if badge is None or badge.number not in _visits:
        badge = st.session_state["visitor"] = _Badge(next(_numbers))
        visit = _Visit(weakref.ref(badge), streamlit_internals.session_id())
        with _lock:
            _visits[badge.number] = visit
            if not _keeping_time.is_set():
                _keeping_time.set()
                threading.Thread(target=_keep_time, name="visitors", daemon=True).start()
    return badge.number


def _keep_time() -> None:
    collections: list[float] = []  # when the next thorough ones are due
    streamlit_internals.sweep_downloads()
    for tick in itertools.count(1):
        time.sleep(TICK_SECONDS)
        now, delay = time.monotonic(), st.get_option("server.disconnectedSessionTTL")
        pause = max(delay / 2, DOWNLOAD_SECONDS)
        if _forget_the_absent(now, delay):
            # A thorough collection pauses every page, so departures share one. There is a second,
            # for whatever a job that was still stopping, or a download, held on to.
            first = collections[0] if collections else now + delay / 4
            collections = [first, first + pause]
        if tick % SWEEP_TICKS == 0:
            streamlit_internals.sweep_downloads()
        if collections and now >= collections[0]:
            del collections[0]
            process.collect_everything()
            # What was still in use is now exempt from Python's own collections, so ours go on.
            if process.STORE.has_abandoned_uploads() or _departed:
                collections = [now + pause, now + 2 * pause]
            process.release_memory()
        with _lock:
            if not _visits and not collections:
                _keeping_time.clear()
                return


def _forget_the_absent(now: float, delay: float) -> bool:
    """A visitor whose connection drops has `delay` seconds to come back. True if any has gone."""
    with _lock:
        visits = dict(_visits)
    gone = []
    for number, visit in visits.items():
        if visit.badge() is None:
            gone.append(number)
        elif streamlit_internals.is_connected(visit.session):
            visit.away_since = None
        elif visit.away_since is None:
            visit.away_since = now
        elif now - visit.away_since >= delay:
            gone.append(number)
    streamlit_internals.drop_expired_sessions()
    if gone:
        streamlit_internals.displace_last_session()
    for number in gone:
        process.STORE.leave(number)
        if badge := visits[number].badge():
            _departed.add(badge)
        with _lock:
            del _visits[number]
    return bool(gone)
