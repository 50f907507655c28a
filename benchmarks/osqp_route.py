"""The OSQP route against the usual ways to hand the whole dual to a general solver."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path

import cvxopt
import numpy as np
from sklearn.metrics.pairwise import pairwise_kernels

from benchmarks.harness import Row, best_time, run, summary
from benchmarks.problems import Problem, builtin_small, is_exact, parameters, real
from svmcore import SVC
from svmcore.kernels import Floats
from svmcore.solver import qp

LEAST_ROWS, MOST_ROWS, TARGET = 100, 1000, 2
CASES = (("linear", 1.0), ("poly", 1.0), ("rbf", 1.0), ("rbf", 100.0))

# cvxopt runs at its defaults, which give about this accuracy. OSQP's default, 1e-3, is far looser.
ONE_CALL_TOLERANCE = 1e-6


def measure(data: Path | None) -> Iterator[Row]:
    problems = [p for p in (*builtin_small(), *real(data)) if LEAST_ROWS <= len(p.y) <= MOST_ROWS]
    speed_ups, stalled = {}, 0
    for problem, (kernel, C) in product(problems, CASES):
        case, model = f"{problem}, {kernel}, C = {C:g}", SVC(**parameters(kernel, C), solver="osqp")
        ours = best_time(partial(model.fit, problem.X, problem.y), budget=0.2)
        if not is_exact(model, problem.X, problem.y):
            raise AssertionError(f"{case}: the answer is not exact")
        peers = [best_time(partial(peer, problem, model), budget=0.2) for peer in (_cvxopt, _osqp)]
        speed_ups[case], route = min(peers) / ours, model.solution_.route
        stalled += route.polish_took_over
        print(
            f"{case:52} ours {ours * 1e3:6.1f} ms in {route.rounds:2} rounds  cvxopt "
            f"{peers[0] * 1e3:6.1f} ms  one call {peers[1] * 1e3:6.1f} ms  {speed_ups[case]:5.2f}×",
            flush=True,
        )
    mean, text = summary(speed_ups)
    yield Row(
        f"Fit by OSQP, {LEAST_ROWS} to {MOST_ROWS:,} rows",
        f"geometric mean ≥ {TARGET}× the faster of cvxopt and one OSQP call",
        f"{text}; OSQP stalled in {stalled}",
        mean >= TARGET,
    )


def _whole_dual(problem: Problem, model: SVC) -> qp.Program:
    K: Floats = pairwise_kernels(problem.X, metric=model.kernel, **vars(model.kernel_))
    return qp.Program.of_dual(K, 2.0 * problem.y - 1, np.full(len(K), model.C))


def _cvxopt(problem: Problem, model: SVC) -> None:
    dual, n = _whole_dual(problem, model), len(problem.y)
    bounds = cvxopt.spmatrix([-1.0] * n + [1.0] * n, range(2 * n), [*range(n)] * 2)
    P, q, limits, balance = map(
        cvxopt.matrix, (dual.P, dual.q, np.repeat([0.0, model.C], n), dual.balance[None])
    )
    options = {"show_progress": False}
    cvxopt.solvers.qp(P, q, bounds, limits, balance, cvxopt.matrix(0.0), options=options)


def _osqp(problem: Problem, model: SVC) -> None:
    qp.run(_whole_dual(problem, model), eps_abs=ONE_CALL_TOLERANCE, eps_rel=ONE_CALL_TOLERANCE)


if __name__ == "__main__":
    run(measure)
