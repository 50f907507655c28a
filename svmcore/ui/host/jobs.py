"""Making each result once for all who wait on it, and no longer than anyone wants it."""

import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from svmcore.progress import OutOfTimeError, Progress, Update
from svmcore.ui.host.scheduler import POLL_SECONDS, Scheduler, Ticket
from svmcore.ui.host.store import Name, NoRoomError, Store, Visitor, compacted

T = TypeVar("T")

# Any click ends the run that was watching a job. The next run has this long to take it up.
UNWATCHED_SECONDS = 2.0


@dataclass(frozen=True)
class Halted:
    """The result of a job that reached a limit, kept until somebody has been told."""

    refusal: str | None = None  # of the memory that it claimed; None for the time limit


class _UnwantedError(Exception):
    pass


class Job:
    """A result being made on a thread of its own. It ends with a value, an error, or neither."""

    def __init__(self, name: Name, memory: int, store: Store) -> None:
        self.name, self._store = name, store
        self.ticket = Ticket(memory, self._stop_if_unwanted)
        self.update = Update("starting")
        self.ended = threading.Event()
        self.value: Any = None
        self.error: Exception | None = None
        self.askers: set[Visitor] = set()  # those for whom it goes on while they look elsewhere
        self._watchers: list[Visitor] = []
        self._watched = time.monotonic()

    @contextmanager
    def watched_by(self, visitor: Visitor) -> Iterator[None]:
        self._watchers.append(visitor)
        try:
            yield
        finally:
            self._watched = time.monotonic()
            self._watchers.remove(visitor)

    def _stop_if_unwanted(self) -> None:
        holders = self._store.holders(self.name)
        watched = self._watchers or time.monotonic() - self._watched < UNWATCHED_SECONDS
        if not (holders if watched else holders & self.askers):
            raise _UnwantedError


class Jobs:
    def __init__(self, store: Store, scheduler: Scheduler) -> None:
        self._store, self._scheduler = store, scheduler
        self._lock = threading.Lock()
        self._running: dict[Name, Job] = {}
        self._makers: weakref.WeakValueDictionary[Name, Any] = weakref.WeakValueDictionary()

    def make(self, name: Name, make: Callable[[], T], ticket: Ticket) -> T:
        """Make and store a result on this thread, or wait for the thread that is making it."""
        with self._lock:
            maker = self._makers.setdefault(name, threading.RLock())
        while not maker.acquire(timeout=POLL_SECONDS):
            ticket.check()
        try:
            value: T | None = self._store.get(name)
            if value is None:
                value, size = self._scheduler.run(ticket, lambda: compacted(make()))
                if value is not None:
                    self._store.put(name, value, size)
            return value
        finally:
            maker.release()

    def start(self, name: Name, work: Callable[[Progress], Any], memory: int, limit: float) -> Job:
        """The job that is making `name`. It may work for `limit` seconds, waits aside."""
        with self._lock:
            if name not in self._running:
                job = self._running[name] = Job(name, memory, self._store)
                threading.Thread(target=self._run, args=(job, work, limit), daemon=True).start()
            return self._running[name]

    def asked_by(self, visitor: Visitor) -> list[Job]:
        with self._lock:
            return [job for job in self._running.values() if visitor in job.askers]

    def _run(self, job: Job, work: Callable[[Progress], Any], limit: float) -> None:
        def progress(update: Update) -> None:
            job.update = Update(update.doing, update.done)  # the solver's own holds all its rows
            self._scheduler.give_way(job.ticket)
            if job.ticket.seconds > limit:
                raise OutOfTimeError

        def within_limits() -> Any:
            # These are caught here, so that the work's arrays are freed before its memory is.
            try:
                return work(progress)
            except OutOfTimeError:
                return Halted()
            except NoRoomError as error:
                return Halted(str(error))
            except _UnwantedError:
                return None

        try:
            job.value = self.make(job.name, within_limits, job.ticket)
        except _UnwantedError:
            pass
        except Exception as error:
            job.error = error
        finally:
            with self._lock:
                del self._running[job.name]
            job.ended.set()
