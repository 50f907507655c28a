import math
import threading
import time
import weakref
from itertools import pairwise

import numpy as np
import pytest

from svmcore.progress import Update, claim_memory
from svmcore.ui.host import jobs, scheduler
from svmcore.ui.host.jobs import Halted, Jobs
from svmcore.ui.host.scheduler import Scheduler
from svmcore.ui.host.store import Name, NoRoomError, Store

MB = 10**6
PATIENCE = 30


class Server:
    def __init__(self):
        self.store = Store(400 * MB)
        self.jobs = Jobs(self.store, Scheduler(self.store))

    def ask(self, visitor, key, work, memory=0, limit=PATIENCE):
        name = Name("fit", key)
        self.store.hold(visitor, name)
        job = self.jobs.start(name, work, memory, limit)
        job.askers.add(visitor)
        return job


class Endless:
    """Work that goes on until it is told to finish."""

    def __init__(self, step=lambda: None):
        self.step, self.starts = step, 0
        self.finish = threading.Event()

    def __call__(self, progress):
        self.starts += 1
        while not self.finish.wait(0.002):
            progress(Update("working"))
            self.step()
        return "done"


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def value_of(job):
    assert job.ended.wait(PATIENCE)
    return job.value


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(scheduler, "TURN_SECONDS", 0.01)
    # These run out only where a test shortens them, however long a busy machine pauses a thread.
    monkeypatch.setattr(jobs, "UNWATCHED_SECONDS", math.inf)
    monkeypatch.setattr(scheduler, "SILENT_SECONDS", math.inf)
    server = Server()
    yield server
    for visitor in ("ann", "bob", "cat", *range(30)):
        server.store.leave(visitor)


def test_a_class_on_one_link_is_one_job_that_outlives_the_first_to_ask(server):
    work = Endless()
    asked = [server.ask(visitor, "link", work) for visitor in range(30)]
    server.store.leave(0)
    work.finish.set()
    assert {value_of(job) for job in asked} == {"done"}
    assert work.starts == 1


def test_a_changed_setting_stops_the_job_and_frees_its_memory(server):
    old = server.ask("ann", "C=1", Endless(), 300 * MB)
    until(lambda: old.ticket.seconds)
    assert value_of(server.ask("ann", "C=2", lambda _: "new", 300 * MB)) == "new"
    assert value_of(old) is None


def test_only_a_job_that_was_asked_for_goes_on_unwatched(server, monkeypatch):
    search = Endless()
    asked, passing = server.ask("ann", "search", search), server.ask("bob", "fit", Endless())
    passing.askers.clear()
    monkeypatch.setattr(jobs, "UNWATCHED_SECONDS", 0)
    assert value_of(passing) is None
    worked = asked.ticket.seconds
    until(lambda: asked.ticket.seconds > worked)
    search.finish.set()
    assert value_of(asked) == server.store.get(asked.name, "ann") == "done"


def test_work_waits_for_memory_and_what_can_never_fit_is_refused_unstarted(server):
    first, second, huge = Endless(), Endless(), Endless()
    server.ask("ann", 1, first, 300 * MB)
    until(lambda: first.starts)
    waiting = server.ask("bob", 2, second, 300 * MB)
    until(lambda: waiting.ticket.lacks_memory)
    refused = server.ask("cat", 3, huge, 500 * MB)
    assert value_of(refused) is None
    assert isinstance(refused.error, NoRoomError)
    assert second.starts == huge.starts == 0
    first.finish.set()
    until(lambda: second.starts)


def test_a_short_job_passes_a_long_one(server):
    def short(progress):
        for _ in range(20):
            time.sleep(0.002)
            progress(Update("working"))
        return "short"

    long = server.ask("ann", 1, Endless(), 250 * MB)
    until(lambda: long.ticket.seconds > 0.1)
    assert value_of(server.ask("bob", 2, short, 80 * MB)) == "short"
    assert not long.ended.is_set()


def test_long_jobs_work_one_at_a_time_and_all_get_on(server):
    spans = []

    def step():
        began = time.monotonic()
        time.sleep(0.002)
        spans.append((began, time.monotonic()))

    running = [server.ask(visitor, visitor, Endless(step)) for visitor in range(6)]
    until(lambda: all(job.ticket.seconds > 0.05 for job in running))
    since, before = time.monotonic(), [job.ticket.seconds for job in running]
    until(lambda: min(job.ticket.seconds for job in running) > max(before) + 0.03)
    later = sorted(span for span in list(spans) if span[0] > since)
    assert all(first[1] <= second[0] for first, second in pairwise(later))


def test_a_silent_job_loses_its_turn(server, monkeypatch):
    monkeypatch.setattr(scheduler, "SILENT_SECONDS", 0.05)
    began, stuck = threading.Event(), threading.Event()
    silent = server.ask("ann", 1, lambda _: began.set() or stuck.wait(), 100 * MB)
    assert began.wait(PATIENCE)
    assert value_of(server.ask("bob", 2, lambda _: "done", 100 * MB)) == "done"
    assert not silent.ended.is_set()
    stuck.set()


def test_two_jobs_that_each_need_the_others_memory_both_finish(server):
    starts = []

    def grow(progress):
        starts.append(None)
        while len(starts) < 2:
            progress(Update("working"))
        claim_memory(200 * MB)
        return server.store.used

    asked = [server.ask(visitor, visitor, grow, 100 * MB) for visitor in range(2)]
    assert all(300 * MB <= value_of(job) < 301 * MB for job in asked)
    assert len(starts) == 3


def test_the_time_limit_is_kept_for_a_visitor_who_is_elsewhere(server):
    job = server.ask("ann", 1, Endless(), limit=0.02)
    assert value_of(job) == server.store.get(job.name) == Halted()


def test_a_claim_that_can_never_be_met_ends_the_job_and_frees_its_arrays(server):
    arrays = []

    def grow(progress):
        array = np.ones(9)
        arrays.append(weakref.ref(array))
        claim_memory(500 * MB)

    assert "needs 500 MB" in value_of(server.ask("ann", 1, grow)).refusal
    assert arrays[0]() is None
