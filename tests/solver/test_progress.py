"""Watching, cancelling and sharing a process with the solver."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from svmcore.kernels import RBF, Linear
from svmcore.solver import solve
from svmcore.solver.threads import one_blas_thread
from tests.solver.checks import KERNELS, named, noisy


class Cancelled(Exception):
    pass


def cancel(_):
    raise Cancelled


def blas_threads():
    return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]


@pytest.mark.parametrize("rows", [30, 300])
@pytest.mark.parametrize("kernel", KERNELS, ids=named)
def test_rounds_are_true_iterates_that_climb_to_the_solution(solve, kernel, rows):
    X, y = noisy(rows)
    X, seen = X + 1, []
    solution = solve(X, y, kernel, 2, progress=seen.append)
    seen = [state for state in seen if state.stage != "working"]
    for state in seen:
        beta = state.alpha * y
        assert ((state.alpha >= 0) & (state.alpha <= 2)).all()
        assert beta.sum() == pytest.approx(0, abs=1e-10)
        assert state.objective == pytest.approx(state.alpha.sum() - beta @ kernel(X, X) @ beta / 2)
    assert np.diff([0, *(state.objective for state in seen)]).min() > -1e-9
    assert seen[-1].alpha == pytest.approx(solution.alpha, abs=1e-13)
    assert (seen[-1].b, seen[-1].violation) == pytest.approx((solution.b, 0), abs=1e-8)
    assert np.array_equal(solve(X, y, kernel, 2).alpha, solution.alpha)


@pytest.mark.parametrize("kernel", KERNELS, ids=named)
@pytest.mark.parametrize("rows", [30, 300])
def test_osqp_raises_the_objective_from_a_warm_start(kernel, rows):
    X, y = noisy(rows)
    seen = []
    solve(X, y, kernel, 2, start=solve(X, y, kernel, 1).alpha, progress=seen.append)
    warm, osqp = [state for state in seen if state.stage != "working"][:2]
    assert (warm.stage, osqp.stage) == ("warm", "osqp")
    assert osqp.objective > warm.objective


def test_a_start_with_many_rows_at_their_bound_gives_way_to_a_sharp_sketch():
    X, y = noisy(1000, noise=10)
    start, seen = solve(X, y, Linear(), 1).start_for(np.full(len(y), 3.0)), []
    solution = solve(X, y, Linear(), 3, solver="newton", start=start, progress=seen.append)
    assert [state.stage for state in seen if state.stage != "working"][:2] == ["warm", "sketch"]
    assert np.array_equal(solution.alpha, solve(X, y, Linear(), 3, solver="newton").alpha)


def test_long_work_reports_between_rounds_and_can_be_cancelled(monkeypatch):
    monkeypatch.setattr("svmcore.progress.INTERVAL", 0.0)
    X, y = noisy(2000)
    stages = []
    solution = solve(X, y, RBF(0.5), 1, progress=lambda state: stages.append(state.stage))
    assert stages[0] == "working"
    with pytest.raises(Cancelled):
        solve(X, y, RBF(0.5), 1, progress=cancel)
    with pytest.raises(Cancelled):
        solution.certify(cancel)
    assert solution.certify(lambda state: None).violation <= 1e-8


@pytest.mark.parametrize("limit", [1, 2])
def test_concurrent_solves_agree_and_leave_the_thread_settings_alone(limit):
    X, y = noisy(1200, 8)
    with threadpool_limits(limit):
        before, alone = blas_threads(), solve(X, y, RBF(0.1), 1).alpha
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(lambda _: solve(X, y, RBF(0.1), 1).alpha, range(6)))
        with pytest.raises(Cancelled):
            solve(X, y, RBF(0.1), 1, progress=cancel)
        assert blas_threads() == before
    assert all(np.array_equal(alpha, alone) for alpha in together)


def test_the_last_solve_to_finish_restores_the_threads_whoever_began():
    with threadpool_limits(2), ThreadPoolExecutor(1) as pool:
        before, mine, theirs = blas_threads(), one_blas_thread(), one_blas_thread()
        mine.__enter__()
        pool.submit(theirs.__enter__).result()
        mine.__exit__(None, None, None)
        pool.submit(theirs.__exit__, None, None, None).result()
        assert blas_threads() == before


def test_a_watched_solve_lets_its_copy_of_the_rows_go_when_it_returns():
    copies = []
    gc.disable()
    try:
        solve(*noisy(100), RBF(1.0), 1, progress=lambda r: copies.append(weakref.ref(r._problem)))
        assert copies
        assert not any(copy() for copy in copies)
    finally:
        gc.enable()
