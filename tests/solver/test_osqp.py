"""OSQP does the work on its route, and shares the process without harm."""

import os
import subprocess
import sys
from math import inf
from pathlib import Path

import numpy as np
import osqp
import pytest
from sklearn.datasets import make_blobs, make_moons

from svmcore.errors import MarginLabError
from svmcore.kernels import RBF, Linear
from svmcore.solver import newton_route, osqp_route, qp, solve
from tests.solver.checks import KERNELS, assert_optimal, named, noisy


def signed(X, y):
    return X, 2.0 * y - 1


@pytest.mark.parametrize(
    "problem",
    [
        (*signed(*make_blobs(100, centers=2, random_state=1)), Linear(), inf),
        (*signed(*make_moons(300, noise=0.1, random_state=0)), RBF(1.0), inf),
        *((*noisy(300), kernel, 1.0) for kernel in KERNELS),
    ],
)
def test_osqp_alone_reaches_the_optimum(problem, monkeypatch):
    monkeypatch.delattr(newton_route.NewtonRoute, "run")
    stages = []
    solution = solve(*problem, progress=lambda state: stages.append(state.stage))
    assert_optimal(solution)
    route = solution.route
    assert (route.name, route.polish_took_over) == ("osqp", False)
    assert [stage for stage in stages if stage != "working"] == ["osqp"] * route.rounds
    assert route.iterations > route.rounds


def test_the_route_says_so_when_osqp_gets_nowhere(monkeypatch):
    monkeypatch.setattr(qp, "run", lambda *args, **settings: None)
    solution = solve(*noisy(200), RBF(0.5), 1.0)
    assert_optimal(solution)
    assert (solution.route.iterations, solution.route.polish_took_over) == (0, True)


@pytest.mark.parametrize("kernel", KERNELS, ids=named)
def test_the_newton_route_never_calls_osqp(kernel, monkeypatch):
    monkeypatch.delattr(osqp, "OSQP")
    stages = []
    solution = solve(*noisy(200), kernel, 1.0, solver="newton", progress=stages.append)
    assert (solution.route.name, solution.route.iterations) == ("newton", 0)
    assert "osqp" not in {state.stage for state in stages}


def test_the_automatic_route_goes_by_the_rows():
    names = [solve(*noisy(rows, noise=0), RBF(0.5), 1.0).route.name for rows in (1000, 1001)]
    assert names == ["osqp", "newton"]
    with pytest.raises(MarginLabError, match="solver must be"):
        solve(*noisy(10), Linear(), 1.0, solver="smo")


def test_more_free_rows_than_a_working_set_holds(monkeypatch):
    monkeypatch.setattr(osqp_route, "MOST_ROWS", 100)
    solution = solve(*noisy(250, 10), RBF(1.0), 10.0)
    assert_optimal(solution)
    assert (len(solution.support), solution.route.polish_took_over) == (250, False)


def test_single_iterations_are_those_of_one_call():
    X, y = np.array([[3.0, 3], [4, 3], [1, 1]]), np.array([1.0, 1, -1])
    program = qp.Program.of_dual(X @ X.T, y, np.full(3, inf))
    steps = list(qp.iterations(program, 500, eps_abs=1e-7, eps_rel=1e-7))
    assert steps[4].x == pytest.approx(qp.run(program, max_iter=5, adaptive_rho=False).x)
    assert [step.converged for step in steps[-2:]] == [False, True]
    assert [*steps[-1].x, steps[-1].multipliers[-1]] == pytest.approx([0.25, 0, 0.25, -2], abs=1e-5)


SHARING = """
import os, signal, sys, threading, time
from concurrent.futures import ThreadPoolExecutor
import numpy as np
from svmcore.kernels import RBF
from svmcore.solver import qp, solve
from tests.solver.checks import noisy

assert "streamlit" not in sys.modules and "plotly" not in sys.modules
signal.signal(signal.SIGINT, signal.default_int_handler)
X, y = noisy(60)
program = qp.Program.of_dual(X @ X.T, y, np.ones(60))

def inside_osqp(iterations):
    qp.run(program, max_iter=iterations, check_termination=0)

def press_ctrl_c():
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})  # a keyboard has no thread to take it
    os.kill(os.getpid(), signal.SIGINT)

# Ctrl-C arrives at all moments of a loop of fits, after many calls have overlapped.
with ThreadPoolExecutor(6) as pool:
    list(pool.map(lambda seed: solve(*noisy(40, seed=seed), RBF(1.0), 1), range(60)))
for number in range(40):
    try:
        timer = threading.Timer(number / 2000, press_ctrl_c)
        timer.start()
        while timer.is_alive():
            solve(*noisy(200, 8), RBF(0.2), 1)
        time.sleep(1)
    except KeyboardInterrupt:
        print("interrupted")

# A fork arrives during another thread's call.
threading.Thread(target=inside_osqp, args=(30_000,)).start()
time.sleep(0.05)
if not (child := os.fork()):
    signal.alarm(20)
    solve(X, y, RBF(1.0), 1)
    os._exit(0)
print("child", os.waitpid(child, 0)[1])
"""


@pytest.mark.skipif(os.name != "posix", reason="OSQP swaps a POSIX signal handler")
def test_neither_ctrl_c_nor_a_fork_is_lost_inside_osqp(monkeypatch):
    # On a busy machine another thread can take the signal, which would leave this test to chance.
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    command, root = [sys.executable, "-c", SHARING], Path(__file__).parents[2]
    finished = subprocess.run(command, cwd=root, capture_output=True, text=True, timeout=120)
    assert finished.stdout.splitlines().count("interrupted") == 40, finished.stderr
    assert "child 0\n" in finished.stdout
