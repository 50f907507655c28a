import errno
import math
import tempfile

import pytest
from streamlit.testing.v1 import AppTest

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.sources import Generated
from svmcore.progress import claim_memory
from svmcore.ui.host import disk, jobs, store, work
from svmcore.ui.host.process import STORE
from svmcore.ui.host.scheduler import Scheduler
from svmcore.ui.shell import fitted
from svmcore.ui.shell.frame import PAGES
from tests.ui.host.test_jobs import Endless, until
from tests.ui.visitor import LI_HANG, alphas, press, run, start, text, upload


def test_pages_and_other_visitors_never_refit(monkeypatch):
    experiment = Experiment(Generated(seed=11))
    app = start(experiment)
    monkeypatch.setattr(fitted, "fit", None)
    for page in [*PAGES.values(), "app.py"]:
        run(app.switch_page(page))
    assert "Optimal" in text(app)
    assert "Optimal" in text(start(experiment))


def test_an_evicted_result_is_made_again(monkeypatch):
    app = upload(start(), "evicted.csv", LI_HANG)
    before, used = alphas(app), STORE.used
    with monkeypatch.context() as patch:
        patch.setattr(STORE, "budget", 0)
        STORE._evict()
    assert STORE.used < used
    assert alphas(run(app)).equals(before)


def test_a_one_cell_edit_is_another_dataset():
    first = alphas(upload(start(), "li.csv", LI_HANG))
    second = alphas(upload(start(), "li.csv", LI_HANG.replace(b"1,1,no", b"1,2,no")))
    assert first["α"].tolist() != second["α"].tolist()


def test_the_time_limit_gives_advice_and_another_try(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(work, "MAX_SECONDS", 0)
        app = start(Experiment(Generated(seed=12)))
    assert "was stopped after" in app.warning[0].value
    assert "Optimal" in text(press(app, "Try again"))


def test_a_fit_that_cannot_have_its_memory_is_refused_unstarted(monkeypatch):
    monkeypatch.setattr(STORE, "budget", 10**7)
    monkeypatch.setattr(fitted, "fit", None)
    app = start(Experiment(Generated(size=100_000, seed=13)))
    assert "MB of memory" in app.warning[0].value
    assert app.sidebar.children


def test_a_fit_that_outgrows_the_budget_says_so_and_offers_no_futile_try(monkeypatch):
    monkeypatch.setattr(fitted, "fit", lambda *given, **options: claim_memory(STORE.budget))
    app = start(Experiment(Generated(seed=14)))
    assert "MB of memory" in app.warning[0].value
    assert not app.main.button


def _waiting_page():
    from svmcore.ui.host import work

    work.run(lambda: None, 10**7)


def test_a_page_that_waits_for_memory_says_so(monkeypatch):
    def toast_and_make_room(*words, **options):
        toast(*words, **options)
        full.release("other work")

    full, toast = store.Store(10**7), work.st.toast
    assert full.reserve("other work", full.budget)
    monkeypatch.setattr(work, "SCHEDULER", Scheduler(full))
    monkeypatch.setattr(work.st, "toast", toast_and_make_room)
    app = run(AppTest.from_function(_waiting_page, default_timeout=60))
    assert "Waiting for other work" in app.toast[0].value


def test_a_full_temporary_folder_loses_nothing_that_memory_can_hold(monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(store, "LEAST_ON_DISK", 1)
    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    monkeypatch.setattr(disk, "free_bytes", lambda: 0)
    app = upload(start(), "full.csv", LI_HANG)
    assert "Optimal" in text(app)
    assert "temporary folder is full" in app.sidebar.warning[0].value


def _search_page():
    import streamlit as st

    from svmcore.ui.host import work

    if st.session_state["tab"] == "search":
        job, lasting = st.session_state["job"], st.session_state["lasting"]
        st.session_state["found"] = work.compute("search", id(job), job, "Search", 0, lasting)


@pytest.mark.parametrize("lasting", [True, False])
def test_only_a_lasting_job_outlives_a_look_at_another_tab(monkeypatch, lasting):
    def click_elsewhere(bar, job):
        watched.append(job)
        work.st.session_state["tab"] = "other"
        work.st.rerun()

    watched, search = [], Endless()
    monkeypatch.setattr(jobs, "UNWATCHED_SECONDS", math.inf)
    monkeypatch.setattr(work.ProgressBar, "show", click_elsewhere)
    app = AppTest.from_function(_search_page, default_timeout=60)
    for name, value in {"tab": "search", "job": search, "lasting": lasting}.items():
        app.session_state[name] = value
    run(app)
    with monkeypatch.context() as patch:  # the time for taking it up again runs out
        patch.setattr(jobs, "UNWATCHED_SECONDS", 0)
        job, seconds = watched[0], watched[0].ticket.seconds
        until(lambda: job.ticket.seconds > seconds + 0.1 if lasting else job.ended.is_set())
    search.finish.set()
    app.session_state["tab"] = "search"
    assert run(app).session_state["found"] == "done"
    assert search.starts == (1 if lasting else 2)
