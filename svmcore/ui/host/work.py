"""How a page asks for a result: made once, within the server's memory, and shared.

`slot` says what the result is, and `key` must cover everything that it is made from. `memory` is
the work's peak in bytes, from `estimates`. Results are shared between visitors, so never alter one.
"""

import time
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st

from svmcore.data.limits import MAX_SECONDS
from svmcore.experiment.sources import Upload
from svmcore.progress import Progress, Update, time_limited, unwatched
from svmcore.ui.host import visitors
from svmcore.ui.host.jobs import Halted, Job
from svmcore.ui.host.process import JOBS, SCHEDULER, STORE
from svmcore.ui.host.progress_bar import QUIET_SECONDS, ProgressBar
from svmcore.ui.host.scheduler import FREE_BYTES, Ticket
from svmcore.ui.host.store import Name, NoRoomError

T = TypeVar("T")

REPORT_SECONDS = 0.15  # much faster updates keep Streamlit from noticing a superseded run
NOTICE_SECONDS = 5
HEAVY_ROWS = 5_000
HEAVY_CELLS = 500_000
_ADVICE = (
    "Fewer rows or features, standardising and a soft margin all make it quicker. So do a smaller "
    "C and γ, where you set them."
)


def is_heavy(rows: int, columns: int) -> bool:
    """Whether work on this much data is long enough to wait for a button."""
    return rows > HEAVY_ROWS or rows * columns > HEAVY_CELLS


def recall(slot: str, key: Hashable) -> Any:
    """The result, if this visitor has asked for it and it is ready. Otherwise None."""
    value = STORE.get(Name(slot, key), visitors.current())
    return None if isinstance(value, Halted) else value


def remember(slot: str, key: Hashable, make: Callable[[], T], memory: int = 0) -> T:
    """The result of short work. Ends the page with a message if there is no room for it."""
    name = Name(slot, key)
    value: T | None = STORE.hold(visitors.current(), name)
    if isinstance(value, Halted):
        STORE.drop(name)
    elif value is not None:
        return value
    try:
        return JOBS.make(name, make, _page_ticket(memory))
    except NoRoomError as error:
        _show_refusal(st, "Showing this", str(error))
        st.stop()


def compute(
    slot: str,
    key: Hashable,
    job: Callable[[Progress], T],
    label: str,
    memory: int,
    lasting: bool = False,
) -> T | None:
    """The result of work that may take long. None, with a message, if it was stopped or refused.

    `job` runs on a thread of its own, so it cannot use Streamlit. It stops when no page waits for
    it any more, unless it is `lasting`, and always when its slot is given another key.
    """
    area, name = st.empty(), Name(slot, key)
    if not was_stopped(slot, key):
        bar = ProgressBar(area, slot, label, lambda: _stop(name, None))
        try:
            value = _wait_for(name, job, memory, lasting, bar)
        except NoRoomError as error:
            _show_refusal(area, label, str(error))
            return None
        if not isinstance(value, Halted):
            bar.clear()
            return value
        STORE.drop(name)
        _stop(name, value)
        st.rerun()
    _, halted = _stopped()[slot]
    if halted and halted.refusal:  # another try would end the same way
        _show_refusal(area, label, f"{halted.refusal} A smaller C or γ may also need less.")
        return None
    how = f"stopped after {MAX_SECONDS} seconds. {_ADVICE}" if halted else "cancelled."
    with area.container():
        st.warning(f"{label} was {how}", icon=":material/stop_circle:")
        st.button("Try again", key=f"{slot} again", on_click=_resume, args=(slot,))
    return None


def was_stopped(slot: str, key: Hashable) -> bool:
    return slot in _stopped() and _stopped()[slot][0] == key


def refusal(memory: int) -> str | None:
    """Why work of this size would be refused, if it would."""
    try:
        STORE.check(memory)
    except NoRoomError as error:
        return str(error)
    return None


def keep(upload: Upload) -> Upload:
    """An equal upload that the store owns. Hold this one, and let the other go."""
    copy = replace(upload, content=memoryview(upload.content))
    return STORE.keep(visitors.current(), repr(upload), copy)


def run(work: Callable[[], T], memory: int) -> T:
    """Do work whose result is not stored, or raise NoRoomError."""
    return SCHEDULER.run(_page_ticket(memory), work)


def make_file(make: Callable[[], bytes | str], memory: int) -> bytes:
    """`run` for a download, which has no page, and which Streamlit then holds for a while."""

    def counted() -> bytes:
        content = made.encode() if isinstance(made := make(), str) else made
        if len(content) > FREE_BYTES:
            STORE.occupy(len(content), visitors.DOWNLOAD_SECONDS)
        return content

    deadline = time_limited(unwatched, MAX_SECONDS)  # nobody can cancel the wait
    return SCHEDULER.run(Ticket(memory, lambda: deadline(Update("waiting"))), counted)


def _wait_for(
    name: Name, work: Callable[[Progress], T], memory: int, lasting: bool, bar: ProgressBar
) -> T | Halted:
    visitor = visitors.current()
    value: T | Halted | None = STORE.hold(visitor, name)
    while value is None:  # again only if the job was being stopped just as this visitor joined it
        job = JOBS.start(name, work, memory, MAX_SECONDS)
        if lasting:
            job.askers.add(visitor)
        with job.watched_by(visitor):
            while not job.ended.wait(REPORT_SECONDS):
                _end_if_superseded()
                bar.show(job)
                _make_way_for_model(job, visitor)
        if job.error:
            raise job.error
        value = STORE.hold(visitors.current(), name) if job.value is None else job.value
    return value


def _make_way_for_model(job: Job, visitor: int) -> None:
    """A new model does not wait for memory that its own visitor's earlier requests are using."""
    if job.name.slot == "fit" and job.ticket.lacks_memory:
        for earlier in JOBS.asked_by(visitor):
            earlier.askers.discard(visitor)


def _page_ticket(memory: int) -> Ticket:
    """For work on the page's own thread. It has no bar, so a long wait gets a notice."""
    due = time.monotonic() + QUIET_SECONDS

    def check() -> None:
        nonlocal due
        _end_if_superseded()
        if ticket.lacks_memory and time.monotonic() >= due:
            text = "Waiting for other work to free some memory"
            st.toast(text, icon=":material/hourglass_top:", duration=NOTICE_SECONDS)
            due = time.monotonic() + NOTICE_SECONDS

    ticket = Ticket(memory, check)
    return ticket


def _show_refusal(area: Any, label: str, reason: str) -> None:
    area.warning(reason, title=f"{label} takes too much memory", icon=":material/memory:")


def _end_if_superseded() -> None:
    """Streamlit raises at any use of the state, once the run is superseded or its tab closed."""
    visitors.current()


def _stopped() -> dict[str, tuple[Hashable, Halted | None]]:
    """By slot: the key of the work that was stopped, and why: None for Cancel."""
    stopped: dict[str, tuple[Hashable, Halted | None]] = st.session_state.setdefault("stopped", {})
    return stopped


def _resume(slot: str) -> None:
    _stopped().pop(slot, None)


def _stop(name: Name, halted: Halted | None) -> None:
    _stopped()[name.slot] = name.key, halted
    STORE.let_go(visitors.current(), name.slot)
