"""How long work says where it is, and how it is stopped.

Anything that can take long accepts a `Progress`, and calls it several times a second. The callback
stops the work by raising.
"""

import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass

INTERVAL = 0.1  # seconds between the calls of a `paced` callback


@dataclass(frozen=True, eq=False)
class Update:
    """A few words on the work in hand and, where it is known, the share that is done."""

    doing: str
    done: float | None = None


Progress = Callable[[Update], None]


class OutOfTimeError(Exception):
    """Raised by a `time_limited` callback."""


def unwatched(update: Update) -> None:
    """The progress of work that nobody is watching."""


# Whoever shares out a machine's memory sets this, for the work on one thread. An `Update` cannot
# carry a claim, since a step may pass its updates on late or not at all.
on_claim: ContextVar[Callable[[int], None]] = ContextVar("on_claim", default=lambda size: None)


def claim_memory(size: int) -> None:
    """Say that the next step needs `size` bytes that no estimate could have foreseen.

    Like a `Progress`, it may wait, or stop the work by raising.
    """
    on_claim.get()(size)


def begin_step(progress: Progress, doing: str, done: float | None = None) -> Progress:
    """Announce one step of a larger job. The step's own updates then repeat the announcement."""
    update = Update(doing, done)
    progress(update)
    return lambda _: progress(update)


def paced(progress: Progress) -> Progress:
    """The same callback, called only once in each interval."""
    due = time.monotonic() + INTERVAL

    def call(update: Update) -> None:
        nonlocal due
        if time.monotonic() >= due:
            progress(update)
            due = time.monotonic() + INTERVAL

    return call


def time_limited(progress: Progress, seconds: float) -> Progress:
    """The same callback, which also stops the work once `seconds` have passed from now."""
    deadline = time.monotonic() + seconds

    def watch(update: Update) -> None:
        progress(update)
        if time.monotonic() >= deadline:
            raise OutOfTimeError

    return watch
