import threading
from dataclasses import dataclass

import numpy as np
import pytest

from svmcore.ui.host.sizes import Size
from svmcore.ui.host.store import Name, NoRoomError, Store
from tests.ui.host.test_jobs import until


@dataclass
class File:
    content: object


def give(store, visitor, slot, key, memory, disk=0):
    name = Name(slot, key)
    store.hold(visitor, name)
    store.put(name, f"{slot} {key}", Size(memory, disk))
    return name


def test_visitors_who_ask_for_the_same_thing_share_one_copy():
    store = Store(800)
    name = give(store, "ann", "fit", 1, 300)
    assert store.get(name, "bob") is None
    assert store.hold("bob", name) == store.get(name, "bob") == "fit 1"
    assert store.used == 300


def test_a_result_goes_with_the_last_visitor_who_asked_for_it():
    store = Store(800)
    earlier, shared = give(store, "ann", "fit", 1, 10), give(store, "ann", "fit", 2, 10)
    store.hold("bob", shared)
    store.leave("ann")
    assert (store.get(earlier), store.get(shared)) == (None, "fit 2")
    store.leave("bob")
    store.put(shared, "finished too late", Size(10, 0))
    assert store.used == 0


def test_work_evicts_spare_results_and_then_the_largest():
    store = Store(800)
    spare = give(store, "ann", "fit", 1, 50)
    large, small = give(store, "ann", "fit", 2, 300), give(store, "bob", "search", 1, 5)
    assert store.reserve("work", 480)
    assert [store.get(name) for name in (spare, large, small)] == [None, "fit 2", "search 1"]
    assert store.reserve("work", 600)
    assert [store.get(name) for name in (large, small)] == [None, "search 1"]


def test_spare_results_do_not_pile_up_on_disk():
    store = Store(800)
    names = [give(store, "ann", "fit", key, 1, disk=45) for key in range(9)]
    assert [name.key for name in names if store.get(name)] == [6, 7, 8]


def test_large_work_leaves_room_for_small_work():
    store = Store(800)
    assert store.reserve("first", 600)
    assert not store.reserve("second", 150)
    assert store.reserve("small", 100)
    store.release("first")
    assert store.reserve("second", 150)
    with pytest.raises(NoRoomError, match="MB of memory"):
        store.reserve("too large", 801)


def test_work_waits_beside_other_work_while_the_process_is_larger_than_the_estimates_say():
    store = Store(800, headroom=lambda: 20)
    assert store.reserve("alone", 50)
    assert store.reserve("small", 20)
    assert not store.reserve("larger", 21)


def test_a_download_counts_for_as_long_as_it_is_held(monkeypatch):
    store, timers = Store(800), []
    with monkeypatch.context() as patch:  # its time starts to run only after the first look
        patch.setattr(threading.Timer, "start", lambda timer: timers.append(timer))
        store.occupy(750, seconds=0.01)
    assert not store.reserve("work", 60)
    timers[0].start()
    until(lambda: store.reserve("work", 60))


def test_an_upload_is_shared_and_never_evicted_and_one_too_many_is_refused():
    store = Store(1_000_000)
    kept = store.keep("ann", "a", File(bytes(400_000)))
    assert store.keep("ann", "a", File(bytes(400_000))) is kept
    with pytest.raises(NoRoomError):
        store.reserve("work", 700_000)
    with pytest.raises(NoRoomError, match="no room for this file"):
        store.keep("ann", "b", File(bytes(400_000)))
    del kept
    assert store.used == 0


def test_an_upload_is_abandoned_from_when_its_last_sender_leaves_until_it_is_freed():
    store = Store(1000)
    kept = [store.keep(visitor, "a", File(b"rows")) for visitor in ("ann", "bob")]
    store.leave("ann")
    assert not store.has_abandoned_uploads()
    store.leave("bob")
    assert store.has_abandoned_uploads()
    kept.clear()
    assert not store.has_abandoned_uploads()


def test_a_large_upload_costs_almost_no_memory():
    store = Store(1_000_000)
    kept = store.keep("ann", "a", File(np.arange(1_000_000)))
    assert kept.content[-1] == 999_999
    assert store.used < 10_000


def test_the_budget_holds_over_a_random_day():
    random, store = np.random.RandomState(0), Store(1000)
    for _ in range(3000):
        visitor, size = random.randint(9), random.randint(1, 120)
        match random.randint(5):
            case 0:
                store.reserve(visitor % 3, 2 * size)
            case 1:
                store.release(visitor % 3)
            case 2:
                store.leave(visitor)
            case _:
                give(store, visitor, f"slot {size % 4}", random.randint(20), size)
        assert store.used <= 1000
