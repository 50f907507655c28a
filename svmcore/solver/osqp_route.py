"""The dual solved by OSQP, one working set at a time."""

import numpy as np

from svmcore.kernels import Floats
from svmcore.solver import qp
from svmcore.solver.block import Block
from svmcore.solver.iterate import Exact
from svmcore.solver.progress import Monitor
from svmcore.solver.selection import survey


def ascend(iterate: Exact, monitor: Monitor) -> tuple[int, int]:
    problem, rounds, iterations, tolerance, idle = iterate.problem, 0, 0, 1e-3, 0
    least = np.inf
    while tolerance > 1e-7 and idle < 5:
        iterate.verify()
        state = survey(iterate.F, iterate.beta, problem.lo, problem.hi)
        if state.violation <= iterate.goal() or iterate.floor() > 1e-6:
            break
        rows, covers = state.working_set(max(48, len(state.free) // 2))
        if len(problem.y) <= 64:
            rows, covers = np.arange(len(problem.y)), True
        idle = idle + 1 if covers and state.violation > least / 2 else 0
        least = min(least, state.violation)
        block = iterate.block(rows, state.b, True)
        beta, spent = _solve(block, tolerance)
        rounds, iterations = rounds + 1, iterations + spent
        better = block.improved(beta)
        if better is block or idle:
            tolerance /= 10
        monitor.step("osqp", iterate, rows, better)
        iterate.accept(rows, better)
    return rounds, iterations


def _solve(block: Block, tolerance: float) -> tuple[Floats, int]:
    size, force = block.size(), max(float(np.abs(block.F).mean()), 1e-16) * 10
    program = qp.Program(
        P=np.asarray(block.K) * (size / force),
        q=-block.F / force,
        balance=np.ones(len(block.F)),
        l=np.append((block.lo - block.beta) / size, 0),
        u=np.append((block.hi - block.beta) / size, 0),
    )
    answer = qp.run(
        program,
        scaling=0,
        adaptive_rho_interval=50,
        eps_abs=tolerance / 10,
        eps_rel=tolerance,
        check_dualgap=False,
        max_iter=400,
        polishing=True,
    )
    if answer is None:
        return block.beta, 0
    step = (answer.x + 10 * answer.multipliers[:-1]) * size
    return np.clip(block.beta + step, block.lo, block.hi), answer.iterations
