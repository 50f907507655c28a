"""The one place where the server keeps uploads and results, within one budget of bytes.

A result is named by its slot, which says what it is, and a key that covers all it was made from.
So visitors who ask for the same thing share it. Each visitor holds one name a slot. The budget
pays for uploads, which stay while anyone has them; for work in progress, which reserves its
memory beforehand; and with what is left, for results, which can be made again.
"""

import math
import threading
import weakref
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from svmcore.errors import DataError
from svmcore.ui.host import disk
from svmcore.ui.host.sizes import Size, size_of

T = TypeVar("T")
Visitor = Hashable

LEAST_ON_DISK = 2**20  # anything smaller is not worth a file
# Work is large past this share of the budget. Large jobs together leave as much for small ones.
SMALL_SHARE = 1 / 8
# Results that nobody holds just now, kept for a change of mind. What they have on disk counts too.
SPARE_SHARE = 1 / 8
SPARE_RESULTS = 500  # a drag leaves ten a second, and each one kept makes the bookkeeping slower
UPLOAD_SHARE = 1 / 2  # with more, there would be no room to do anything with them


class Name(NamedTuple):
    slot: str
    key: Hashable


class NoRoomError(DataError):
    """The server has too little memory for this, and waiting for other work would not help."""


@dataclass
class _Entry:
    value: Any
    size: Size
    users: set[Visitor]  # all who have held it and are still here


@dataclass
class _Upload:
    find: weakref.ref[Any]
    memory: int
    users: set[Visitor]  # all who have sent it and are still here


class Store:
    def __init__(self, budget: int, headroom: Callable[[], float] = lambda: math.inf) -> None:
        """`headroom` measures how many more bytes the process may take just now."""
        self.budget, self._headroom = budget, headroom
        self._lock = threading.RLock()
        self._results: dict[Name, _Entry] = {}  # the least recently used comes first
        self._held: dict[Visitor, dict[str, Name]] = {}
        self._uploads: dict[Hashable, _Upload] = {}
        self._reserved: dict[Hashable, int] = {}

    def hold(self, visitor: Visitor, name: Name) -> Any:
        """Put `name` in the visitor's slot. Returns its result, or None if that is yet to make."""
        with self._lock:
            self._held.setdefault(visitor, {})[name.slot] = name
            if (entry := self._results.pop(name, None)) is None:
                return None
            self._results[name] = entry
            entry.users.add(visitor)
            return entry.value

    def let_go(self, visitor: Visitor, slot: str) -> None:
        with self._lock:
            self._held.get(visitor, {}).pop(slot, None)

    def holders(self, name: Name) -> set[Visitor]:
        with self._lock:
            return {visitor for visitor, held in self._held.items() if held.get(name.slot) == name}

    def get(self, name: Name, visitor: Visitor | None = None) -> Any:
        """The result or None. Given a visitor, only a result that they have asked for."""
        with self._lock:
            entry = self._results.get(name)
            return entry.value if entry and (visitor is None or visitor in entry.users) else None

    def put(self, name: Name, value: Any, size: Size) -> None:
        """Keep a result for those who hold its name."""
        with self._lock:
            if holders := self.holders(name):
                self._results[name] = _Entry(value, size, holders)
                self._evict(sparing=name)

    def drop(self, name: Name) -> None:
        with self._lock:
            self._results.pop(name, None)

    def leave(self, visitor: Visitor) -> None:
        """Forget the visitor, and each result that no other visitor has asked for."""
        with self._lock:
            self._held.pop(visitor, None)
            for upload in self._uploads.values():
                upload.users.discard(visitor)
            for name, entry in list(self._results.items()):
                entry.users.discard(visitor)
                if not entry.users:
                    del self._results[name]

    def has_abandoned_uploads(self) -> bool:
        """Whether an upload is still in memory though all who sent it have left."""
        with self._lock:
            self._forget_dropped_uploads()
            return not all(upload.users for upload in self._uploads.values())

    def keep(self, visitor: Visitor, key: Hashable, upload: T) -> T:
        """The store's own copy of an upload. It stays, and counts, while anything refers to it."""
        with self._lock:
            known: T | None = self._uploads[key].find() if key in self._uploads else None
            if known is not None:
                self._uploads[key].users.add(visitor)
                return known
        upload, size = compacted(upload)
        with self._lock:
            if self._upload_bytes() + size.memory > UPLOAD_SHARE * self.budget:
                raise NoRoomError(
                    "The server has no room for this file beside those that are open already. "
                    "Try again in a few minutes, or use fewer rows or columns."
                )
            self._uploads[key] = _Upload(weakref.ref(upload), size.memory, {visitor})
            self._evict()
        return upload

    def check(self, memory: int) -> None:
        """Refuse work that would not fit even with no other work and no results."""
        with self._lock:
            room = self.budget - self._upload_bytes()
        if memory > room:
            raise NoRoomError(
                f"This needs {memory / 1e6:,.0f} MB of memory or more, and the server can give it "
                f"{max(room, 0) / 1e6:,.0f} MB. Use fewer rows, columns or categories, or run "
                "Margin Lab on your own computer with a larger MARGIN_LAB_MEMORY_MEGABYTES."
            )

    def reserve(self, work: Hashable, memory: int) -> bool:
        """Set this much aside for `work` in all, evicting results. False if other work has it."""
        with self._lock:
            self.check(memory)
            reserved = self._reserved | {work: memory}
            large = list(filter(self.is_large, reserved.values()))
            crowded = len(large) > 1 and sum(large) > (1 - SMALL_SHARE) * self.budget
            if crowded and self.is_large(memory):
                return False
            if sum(reserved.values()) > self.budget - self._upload_bytes():
                return False
            # Estimates can be wrong, and miss what Streamlit holds. Work on its own always starts.
            if len(reserved) > 1 and memory - self._reserved.get(work, 0) > self._headroom():
                return False
            self._reserved = reserved
            self._evict()
            return True

    def occupy(self, memory: int, seconds: float) -> None:
        """Count memory that is spent already, and that will be freed within `seconds`."""
        timer = threading.Timer(seconds, lambda: self.release(timer))
        with self._lock:
            self._reserved[timer] = memory
        timer.daemon = True
        timer.start()

    def release(self, work: Hashable) -> None:
        with self._lock:
            self._reserved.pop(work, None)

    @property
    def used(self) -> int:
        """The bytes of the budget that are spoken for."""
        with self._lock:
            results = sum(entry.size.memory for entry in self._results.values())
            return self._upload_bytes() + sum(self._reserved.values()) + results

    def is_large(self, memory: int) -> bool:
        return memory > SMALL_SHARE * self.budget

    def _upload_bytes(self) -> int:
        self._forget_dropped_uploads()
        return sum(upload.memory for upload in self._uploads.values())

    def _forget_dropped_uploads(self) -> None:
        """An upload's key has the file's name, so it must not outlast the upload."""
        self._uploads = {k: kept for k, kept in self._uploads.items() if kept.find() is not None}

    def _evict(self, sparing: Name | None = None) -> None:
        """Spare results go first, oldest first. Then the largest go, so that fewest are lost."""
        held = {name for slots in self._held.values() for name in slots.values()}
        spare = [name for name in self._results if name not in held]
        excess = self.used - self.budget
        spare_excess = sum(sum(self._results[n].size) for n in spare) - SPARE_SHARE * self.budget
        for place, name in enumerate(spare):
            if excess <= 0 and spare_excess <= 0 and len(spare) - place <= SPARE_RESULTS:
                return
            size = self._results.pop(name).size
            excess -= size.memory
            spare_excess -= sum(size)
        for name in sorted(self._results, key=lambda name: -self._results[name].size.memory):
            if excess > 0 and name != sparing:
                excess -= self._results.pop(name).size.memory


def compacted(value: T) -> tuple[T, Size]:
    """The value as the store keeps it: on disk if it is large."""
    size = size_of(value)
    if size.memory < LEAST_ON_DISK:
        return value, size
    value = disk.moved(value)
    return value, size_of(value)
