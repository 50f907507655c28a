"""The rounds: choose a working set, improve it, and update every row's gradient.

A round takes up to three steps on its working set, and keeps those that raise the objective.

    osqp     OSQP solves its dual; of a large one, the part that is furthest from optimal
    admm     on a large one, the same iteration with a dense factor sorts free rows from bound
    polish   once that has nearly settled, Newton's method makes the result exact
"""

import math
from collections.abc import Callable

import numpy as np

from svmcore.kernels import Floats, Ints
from svmcore.solver.admm import admm_step
from svmcore.solver.block import Block
from svmcore.solver.iterate import Exact, Iterate, Rough
from svmcore.solver.polish import polish
from svmcore.solver.progress import Monitor
from svmcore.solver.qp import osqp_step
from svmcore.solver.selection import Survey, survey, worst
from svmcore.solver.tolerances import HOPELESS

# OSQP's sparse factor suits dense blocks badly: twice these rows take it four times as long.
OSQP_ROWS = 64

# The rows that the first round admits, and OSQP's part of a large working set.
FEW_ROWS = 32

# A working set is worth float32 from this size.
ROUGH_ROWS = 100

# Past this many free rows a dense factor takes too much memory, and conjugate gradients take over.
# They do so sooner where K is so well conditioned that ADMM cuts the violation to this share.
MOST_FREE, MANY_FREE, EASY = 3400, 1400, 0.003

# Σ αᵢK(xᵢ, xᵢ) is about (the data's radius / the margin)². Past this, there may be no margin.
RUNAWAY = 1e8

# ADMM is given up once it needs this many times its usual ρ.
STIFFEST = 20.0

# Rounds in a row that bring nothing, before float64 is taken to have given all it has.
PATIENCE = 3


class Rounds:
    """Takes an iterate to the optimum, or as near as float64 allows."""

    def __init__(
        self, exact: Exact, monitor: Monitor, suspect: Callable[[Floats], None] | None
    ) -> None:
        """`suspect` is called once with β, if that seems to be running off to infinity."""
        self.suspect = suspect
        self.exact, self.monitor = exact, monitor
        self.iterate: Iterate = exact
        self.may_be_rough = Rough.suits(exact.problem)
        self.admit = FEW_ROWS  # how many rows the next working set takes beside the free ones
        self.changes = 0  # how many rows left or reached a bound in the last round
        self.stiffness = 1.0  # a factor on ADMM's ρ
        self.most_free = MOST_FREE
        self.idle = 0
        self.least_violation = math.inf

    def run(self) -> None:
        problem, started = self.exact.problem, False
        # Far more rounds than any problem has needed: the limit only rules out a hang.
        for _ in range(2000 + len(problem.y) // 10):
            iterate = self.iterate
            if self.suspect and np.abs(iterate.beta) @ problem.magnitude > RUNAWAY:
                self.suspect(iterate.beta)
                self.suspect = None
            if iterate is self.exact:
                self.exact.verify()
            state = survey(iterate.F, iterate.beta, problem.lo, problem.hi)
            goal = iterate.goal()
            # At the floor the violation is noise, so wait a little longer for a good draw.
            patience = PATIENCE if state.violation < 2 * self.least_violation else 3 * PATIENCE
            finished = state.violation <= goal or self.idle >= (
                patience if iterate is self.exact else 2
            )
            if iterate is not self.exact:
                if finished or self._settled(state) or len(state.free) > self.most_free:
                    self._leave_float32()
                    continue
            elif started and (finished or self.exact.least_floor() > HOPELESS):
                return
            self._round(state, goal)
            started = True
        self._leave_float32()
        self.exact.verify()

    def _settled(self, state: Survey) -> bool:
        """Whether the active set is so nearly right that the polish will finish quickly,
        or ADMM so poor that the polish must take over."""
        free = len(state.free)
        calm = state.violators <= 0.15 * free + 8 and self.changes <= 0.25 * free + 16
        return calm or state.violation < 0.01 or self.stiffness > STIFFEST

    def _leave_float32(self) -> None:
        self.exact.jump(self.iterate.beta)
        self.iterate, self.may_be_rough, self.changes, self.idle = self.exact, False, 0, 0
        self.least_violation = math.inf

    def _round(self, state: Survey, goal: float) -> None:
        n, free, settled = len(self.exact.F), len(state.free), self._settled(state)
        if n <= OSQP_ROWS:
            rows, covers = np.arange(n), True
        else:
            rows, covers = state.working_set(
                max(self.admit, free if free > self.most_free else min(int(free * 0.5), 600))
            )
        factored = free <= self.most_free
        if self.may_be_rough and factored and len(rows) > ROUGH_ROWS and not settled:
            self.iterate, self.may_be_rough = Rough(self.exact), False
        iterate, exact = self.iterate, self.iterate is self.exact
        first = iterate.block(rows, state.b, factored)

        def keep(stage: str, block: Block, moved: Block) -> Block:
            if not moved.gain > block.gain and stage != "polish":
                moved = block
            self.monitor.step(stage, iterate, rows, moved)
            return moved

        block = keep("osqp", first, first.moved(_osqp(first)))
        helped = False
        if len(rows) > OSQP_ROWS and factored and not settled:
            moved = block.moved(admm_step(block, self.stiffness))
            helped = self._adapt(block, moved)
            if len(rows) > MANY_FREE and not covers and moved.violation() < EASY * state.violation:
                self.most_free = min(MANY_FREE, self.most_free)
            block = keep("admm", block, moved)
        if exact and (covers or not helped):
            aim = goal if covers else max(goal, state.violation * 0.05)
            block = polish(block, aim, self.monitor.tick)
            if n <= OSQP_ROWS:
                block = polish(block, aim, self.monitor.tick)  # a hand-sized case gets every digit
            block = keep("polish", block, block)
        self._take_stock(state, first, block)
        iterate.accept(rows, block, state.b)

    def _adapt(self, block: Block, moved: Block) -> bool:
        """Stiffen ADMM after a step that overshot, and relax it again after good ones."""
        if not moved.gain > block.gain:
            self.stiffness *= 4
            return False
        self.stiffness = max(self.stiffness / 1.5, 1.0)
        return True

    def _take_stock(self, state: Survey, first: Block, last: Block) -> None:
        moved, was_free = last.beta != first.beta, first.is_free()
        self.changes = int(np.count_nonzero(moved & ~(was_free & last.is_free())))
        # Admit more while most of those admitted do move. The more rows a round has to update,
        # the more it should get done.
        entered, n = int(np.count_nonzero(moved & ~was_free)), len(self.exact.F)
        most = min(max(256, n // 40), 1000) if n > 1000 else 160
        self.admit = min(max(4 * entered, int(1.5 * self.admit)), most)

        # Near the floor, gains are made of rounding, and only a smaller violation counts.
        gained = last.gain > 0 and state.violation > 10 * self.iterate.worst_floor()
        if len(state.free) > self.most_free:
            # Conjugate gradients can creep for hours where K is nearly singular.
            gained = gained and self.changes > len(state.free) / 100
        closer = state.violation < self.least_violation / 2
        self.least_violation = min(self.least_violation, state.violation)
        self.idle = 0 if gained or closer else self.idle + 1


def _osqp(block: Block) -> Floats:
    if len(block.F) <= OSQP_ROWS:
        return osqp_step(block)
    rows: Ints = worst(block.F, block.beta, block.lo, block.hi, FEW_ROWS)
    part, new = block.part(rows), block.beta.copy()
    new[rows] = part.moved(osqp_step(part)).beta
    return new
