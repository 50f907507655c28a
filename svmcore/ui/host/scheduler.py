"""Who works when. Work waits for its memory, and long work takes turns on one core.

Python runs one thread at a time, so each long job that runs freely slows every page. Work starts
at once; if it goes on, it joins a line in which the job that has had least time goes first.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from svmcore.progress import on_claim
from svmcore.ui.host.store import Store

T = TypeVar("T")

FREE_BYTES = 4 * 2**20  # work this small is never kept waiting for memory
TURN_SECONDS = 0.2  # also how long new work runs before it joins the line
# Past this, jobs count as equally long and alternate. Otherwise each new one would halt the rest.
LONG_SECONDS = 5.0
# A job that is silent this long loses its turn, so that one stuck job cannot hold up the line.
SILENT_SECONDS = 2.0
POLL_SECONDS = 0.05


class Ticket:
    """One piece of work's share of the server. `check` may end the work by raising."""

    def __init__(self, estimate: int, check: Callable[[], object]) -> None:
        self.estimate, self.check = estimate, check
        self.claimed = 0  # the most bytes that the work has asked for beyond its estimate
        self.lacks_memory = False
        self.seconds = 0.0  # spent working, not waiting
        self.heard = time.monotonic()
        self.turn_ends = TURN_SECONDS  # in seconds of work

    @property
    def memory(self) -> int:
        return self.estimate + self.claimed


class _DeadlockError(BaseException):
    """Not an Exception, so that no handler in the work itself can take it for a failure."""


class Scheduler:
    def __init__(self, store: Store, tidy: Callable[[], None] = lambda: None) -> None:
        """`tidy` is called before and after large work, to hand back what has been freed."""
        self._store, self._tidy = store, tidy
        self._changed = threading.Condition()
        self._line: dict[Ticket, tuple[float, float]] = {}  # with its place: the lowest is first
        self._on_core: set[Ticket] = set()
        self._growing = threading.Lock()  # held by the work that is waiting for more memory
        self._thread = threading.local()

    def run(self, ticket: Ticket, work: Callable[[], T]) -> T:
        """Do `work` once its memory is free, or raise NoRoomError if it never will be."""
        if getattr(self._thread, "working", False):
            return work()  # it is part of other work, and would wait for that to end
        while True:
            try:
                with self._admitted(ticket):
                    try:
                        return work()
                    except _DeadlockError:
                        pass  # it starts again, with all that it has claimed
            finally:
                self._store.release(ticket)

    def give_way(self, ticket: Ticket) -> None:
        """Called by running work as it goes. Returns when that work is to go on."""
        if not ticket.seconds and self._store.is_large(ticket.memory):
            self._tidy()  # it has prepared its input, and what that took can go
        now = time.monotonic()
        ticket.seconds += now - ticket.heard
        ticket.heard = now
        ticket.check()
        if ticket.seconds >= ticket.turn_ends:
            self._wait_for_core(ticket)

    @contextmanager
    def _admitted(self, ticket: Ticket) -> Iterator[None]:
        self._wait_for_memory(ticket)
        self._thread.working = True
        claims = on_claim.set(partial(self._claim, ticket))
        try:
            if self._store.is_large(ticket.memory):  # sure to be long, and may never give way
                self._wait_for_core(ticket)
                self._tidy()
            yield
        finally:
            on_claim.reset(claims)
            self._thread.working = False
            if self._store.is_large(ticket.memory):
                self._tidy()
            self._leave_line(ticket)

    def _claim(self, ticket: Ticket, size: int) -> None:
        if size <= ticket.claimed:
            return
        ticket.claimed = size
        if self._has_memory(ticket):
            return
        # Two that waited to grow could each be waiting for the other's memory.
        if not self._growing.acquire(blocking=False):
            raise _DeadlockError
        try:
            self._leave_line(ticket)
            self._wait_for_memory(ticket)
        finally:
            self._growing.release()

    def _has_memory(self, ticket: Ticket) -> bool:
        return ticket.memory <= FREE_BYTES or self._store.reserve(ticket, ticket.memory)

    def _wait_for_memory(self, ticket: Ticket) -> None:
        while not self._has_memory(ticket):
            ticket.lacks_memory = True
            ticket.check()
            time.sleep(POLL_SECONDS)
        ticket.lacks_memory, ticket.heard = False, time.monotonic()

    def _wait_for_core(self, ticket: Ticket) -> None:
        with self._changed:
            self._leave_line(ticket)
            self._line[ticket] = min(ticket.seconds, LONG_SECONDS), time.monotonic()
        while not self._take_core(ticket):
            ticket.check()
        ticket.turn_ends = ticket.seconds + TURN_SECONDS

    def _take_core(self, ticket: Ticket) -> bool:
        def is_next() -> bool:
            taken = any(time.monotonic() - t.heard < SILENT_SECONDS for t in self._on_core)
            return not taken and min(self._line, key=self._line.__getitem__) is ticket

        with self._changed:
            if not self._changed.wait_for(is_next, POLL_SECONDS):
                return False
            del self._line[ticket]
            self._on_core.add(ticket)
            ticket.heard = time.monotonic()
            return True

    def _leave_line(self, ticket: Ticket) -> None:
        with self._changed:
            self._line.pop(ticket, None)
            self._on_core.discard(ticket)
            self._changed.notify_all()
