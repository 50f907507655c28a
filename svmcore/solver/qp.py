"""The dual as a quadratic program, and the calls to OSQP. No other module imports it."""

import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import osqp
from scipy.sparse import csc_matrix

from svmcore.kernels import Floats

# With any other status, x holds no iterate. No status is proof: thin gaps come back "infeasible".
HAS_ITERATE = (
    osqp.SolverStatus.OSQP_SOLVED,
    osqp.SolverStatus.OSQP_SOLVED_INACCURATE,
    osqp.SolverStatus.OSQP_MAX_ITER_REACHED,
)


@dataclass(frozen=True, eq=False)
class Program:
    """Minimise ½ xᵀPx + q·x subject to l ≤ Ax ≤ u.

    A is the identity, which bounds each variable, above one `balance` row.
    """

    P: Floats
    q: Floats
    balance: Floats
    l: Floats  # noqa: E741  (OSQP's own letter)
    u: Floats

    @classmethod
    def of_dual(cls, K: Floats, y: Floats, C: Floats) -> "Program":
        """The whole dual as a textbook writes it, with x = α and one C a row."""
        return cls(K * np.outer(y, y), -np.ones(len(y)), y, np.zeros(len(y) + 1), np.append(C, 0))


@dataclass(frozen=True, eq=False)
class Answer:
    """Where OSQP stands. Until it converges, x may break the constraints."""

    x: Floats
    multipliers: Floats  # one for each row of A. For the whole dual, the last is b
    iterations: int
    primal_residual: float
    dual_residual: float
    converged: bool


def run(program: Program, **settings: Any) -> Answer | None:
    """Solve under OSQP's own `settings`. None means that it offers no point."""
    solver = _set_up(program, settings)
    return _solve(solver, 0) if solver else None


def iterations(program: Program, most: int, **settings: Any) -> Iterator[Answer]:
    """OSQP's iterations one by one, until it converges, offers no point, or has made `most`."""
    # Left on, ρ would adapt by a count that starts again with each call.
    solver = _set_up(program, {"max_iter": 1, "adaptive_rho": False, **settings})
    for done in range(most):
        answer = _solve(solver, done) if solver else None
        if answer is None:
            return
        yield answer
        if answer.converged:
            return


def _set_up(program: Program, settings: dict[str, Any]) -> osqp.OSQP | None:
    # OSQP reads P's upper triangle, column by column. SciPy would take longer to find the nonzeros
    # of P and A than OSQP takes to solve, so their places are given.
    n, rows = len(program.q), np.arange(len(program.q) + 1, dtype=np.int32)
    upper = np.tri(n, dtype=bool)
    places = np.broadcast_to(rows[:n], (n, n))[upper], rows.cumsum(dtype=np.int32)
    P = csc_matrix((program.P.T[upper], *places), shape=(n, n))
    values = np.column_stack([np.ones(n), program.balance]).ravel()
    A = csc_matrix((values, np.column_stack([rows[:n], rows[[n] * n]]).ravel(), 2 * rows))
    solver = osqp.OSQP(algebra="builtin")  # naming it skips a search for other back ends
    try:
        solver.setup(P, program.q, A, program.l, program.u, verbose=False, **settings)
    except osqp.OSQPException:  # rounding has left P indefinite
        return None
    return solver


def _solve(solver: osqp.OSQP, done: int) -> Answer | None:
    result, interrupted = _solve_listening(solver)
    info = result.info
    stopped = info.status_val == osqp.SolverStatus.OSQP_SIGINT
    if interrupted or stopped:
        signal.raise_signal(signal.SIGINT)  # pass Ctrl-C on to the program's own handler
    if stopped:  # and if that returns, carry on
        return _solve(solver, done)
    if info.status_val not in HAS_ITERATE:
        return None
    converged = info.status_val == osqp.SolverStatus.OSQP_SOLVED
    return Answer(result.x, result.y, done + info.iter, info.prim_res, info.dual_res, converged)


def _solve_listening(solver: osqp.OSQP) -> tuple[Any, bool]:
    """OSQP's result, and whether Ctrl-C was pressed meanwhile.

    OSQP takes that signal for itself, and forgets one that comes while it is polishing. So the main
    thread waits for the signal directly, ahead of any handler, while another thread calls OSQP.
    """

    def call() -> Any:
        with _solving:
            return solver.solve(raise_error=False)

    caller = threading.current_thread()
    if caller is not threading.main_thread() or not hasattr(signal, "sigwait"):
        return call(), False
    awaited = {signal.SIGINT, signal.SIGURG}  # the second, which is harmless, means "finished"
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, ())
    try:
        signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
        with ThreadPoolExecutor(1) as pool:
            with _solving:  # so that the call starts no sooner than the wait
                done = pool.submit(call)
            done.add_done_callback(lambda _: signal.pthread_kill(caller.ident or 0, signal.SIGURG))
            interrupted = signal.sigwait(awaited) == signal.SIGINT
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return done.result(), interrupted


# solve() swaps the process's SIGINT handler in and out, so two overlapping calls would leave
# OSQP's handler installed and Ctrl-C dead for good. A fork waits for the lock, or its child would
# inherit both that handler and a lock that nobody will release.
_solving = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_solving.acquire, after_in_parent=_solving.release, after_in_child=_solving.release
    )
