"""The dual solved by OSQP.

One call on the whole dual needs the whole Gram matrix, and is slow to tell which α are 0. But most
of them are, so OSQP is given a few rows at a time:

    1. Check the KKT conditions on every row, and stop if they hold.
    2. Choose a working set: the free rows, and those that break the conditions most.
    3. Let OSQP solve the dual over those rows, with all the others held still.

In β = αy, with the gradient F = y − Kβ, step 3 looks for the change d that solves

    minimise ½ dᵀKd − F·d      subject to      lo − β ≤ d ≤ hi − β  and  Σd = 0.
"""

import math

import numpy as np

from svmcore.kernels import Floats, Ints
from svmcore.progress import claim_memory
from svmcore.solver import qp
from svmcore.solver.block import Block
from svmcore.solver.iterate import Iterate
from svmcore.solver.overlap import OverlapTest
from svmcore.solver.progress import Monitor
from svmcore.solver.selection import Survey, largest
from svmcore.solver.tolerances import EPSILON, HOPELESS, TARGET

# The rows admitted beside the free ones, and the largest working set. Fewer would take more rounds,
# and more would slow OSQP's factor, whose cost grows with the cube of the rows.
ADMITTED, MOST_ROWS = 64, 1000

# OSQP's tolerance is relative to what is left to do, so each round adds digits to the last.
TOLERANCE, MOST_ITERATIONS = 1e-3, 400

# After a round that brings nothing OSQP is asked to try harder. After this many, it has stalled.
# Below the violation LAST_DIGITS, which the polish ends in a moment, it gets fewer tries.
MOST_FAILURES, FEW_FAILURES, LAST_DIGITS = 5, 2, 1e-5
LEAP = 0.01  # as a share of the objective, or of the least violation so far

RHO = 0.1  # OSQP's default step size
BYTES_A_VALUE = 100  # of a working set's K: our copies, and OSQP's with their indices and factors


def ascend(iterate: Iterate, monitor: Monitor, overlap: OverlapTest) -> tuple[int, int]:
    """Go on until the optimum, or until OSQP stalls. Returns its rounds and its iterations."""
    rounds = iterations = failures = 0
    least_violation = math.inf
    while True:
        iterate.verify()
        state = Survey(iterate)
        stalled = failures >= (MOST_FAILURES if state.violation > LAST_DIGITS else FEW_FAILURES)
        if stalled or state.violation <= max(iterate.goal(), iterate.floor()):
            return rounds, iterations
        rows, covers = _working_set(iterate, state)
        claim_memory(BYTES_A_VALUE * len(rows) ** 2)
        iterate.sharpen(rows, state.violation / 100)
        before = iterate.block(rows, iterate.kernel_on(rows), state.b)
        beta, spent = _step(before, covers, failures)
        after = before.improved(beta)
        iterate.move(rows, after.beta, after.K)
        rounds, iterations = rounds + 1, iterations + spent
        monitor.report("osqp", iterate)
        overlap.suspect(iterate.beta)
        failures += not _made_headway(iterate, before, after, state.violation / least_violation)
        least_violation = min(least_violation, state.violation)


def _made_headway(iterate: Iterate, before: Block, after: Block, violation_ratio: float) -> bool:
    """Whether the objective leapt, or OSQP solved its rows and that brought the optimum nearer."""
    gain = after.gain / abs(iterate.objective() or 1.0) if iterate.floor() < HOPELESS else 0.0
    solved = after.violation() < before.violation() / 2
    return gain > LEAP or (solved and (gain > LEAP**3 or violation_ratio < 1 - LEAP))


def _working_set(iterate: Iterate, state: Survey) -> tuple[Ints, bool]:
    """Its rows, and whether they cover every violator."""
    rows, covers = state.working_set(max(ADMITTED, len(state.free) // 2))
    if len(rows) <= MOST_ROWS:
        return rows, covers
    # Not all the free rows fit, so take those that most want to rise and to fall.
    least, greatest = iterate.conditions().demands(iterate.F)
    return np.union1d(largest(least, MOST_ROWS // 2), largest(-greatest, MOST_ROWS // 2)), False


def _step(block: Block, covers: bool, failures: int) -> tuple[Floats, int]:
    """The working set's β as OSQP leaves it, and the iterations that it took."""
    # OSQP does best when its variables are near 1 and its multipliers a third of ρ.
    size, force = block.size(), max(float(np.abs(block.F).mean()), EPSILON) / (RHO / 3)
    program = qp.Program(
        P=block.K * (size / force),
        q=-block.F / force,
        balance=np.ones(len(block.F)),
        l=np.append((block.lo - block.beta) / size, 0),
        u=np.append((block.hi - block.beta) / size, 0),
    )
    # While violators are left outside, the next round will change these digits anyway.
    tolerance = TOLERANCE * (1 if covers else 30) / 10**failures
    answer = qp.run(
        program,
        eps_abs=RHO * tolerance,
        eps_rel=tolerance,
        max_iter=MOST_ITERATIONS * 2**failures,
        polishing=covers,  # OSQP's own last step, which solves the active constraints exactly
        scaling=0,
        check_dualgap=False,  # the test is the KKT conditions, on every row
        check_termination=5,
        adaptive_rho_interval=25,  # by iterations and not by the clock, so that fits repeat
    )
    if answer is None:
        return block.beta, 0
    # A multiplier is 0 unless a bound holds its variable, so adding it puts those exactly on one.
    d = (answer.x + answer.multipliers[:-1] / RHO) * size
    return block.snapped(block.beta + d, TARGET), answer.iterations
