"""The rounds: choose a working set, improve it, and update every row's gradient.

A round takes up to two steps on its working set, and keeps those that raise the objective.

    admm     on a large one, OSQP's iteration with a dense factor sorts free rows from bound
    polish   once that has nearly settled, Newton's method makes the result exact
"""

import math
from collections.abc import Callable

import numpy as np

from svmcore.kernels import Floats, Ints
from svmcore.solver.admm import admm_step
from svmcore.solver.block import Block
from svmcore.solver.iterate import Exact, Iterate
from svmcore.solver.polish import polish
from svmcore.solver.progress import Monitor
from svmcore.solver.rough import Rough
from svmcore.solver.selection import Survey, survey
from svmcore.solver.tolerances import HOPELESS

SMALL_ROWS = 64

# The rows admitted beside the free ones: at first, from a start and from zero, and then at most.
# Up to the last, a factor costs less than the round's update of every row.
FEW_ADMITTED, USUAL_ADMITTED, MOST_ADMITTED = 32, 256, 1000

# The active set has settled when violators, and changes in the last round, are these shares of the
# free rows, or when the violation is this small. The polish then needs only a few exchanges.
SETTLED_VIOLATORS, SETTLED_CHANGES, SETTLED_VIOLATION = 0.08, 0.25, 1e-4

# While violators are left outside a working set, it need only cut the violation to this share.
LOOSE = 0.05

# Past this many free rows a dense factor takes too much memory, and conjugate gradients take over.
# They do so sooner where K is so well conditioned that ADMM cuts the violation to this share.
MOST_FREE, MANY_FREE, EASY = 3000, 1400, 0.003

# Σ αᵢK(xᵢ, xᵢ) is about (the data's radius / the margin)². Past this, there may be no margin.
RUNAWAY = 1e8

# ADMM is given up once it needs this many times its usual ρ.
STIFFEST = 20.0

# Rounds in a row that bring nothing, before a precision is taken to have given all it has.
PATIENCE = 3


class Rounds:
    """Takes an iterate to the optimum, or as near as float64 allows.

    `suspect` is called once with β, if that seems to be running off to infinity.
    """

    def __init__(
        self, exact: Exact, monitor: Monitor, suspect: Callable[[Floats], None] | None
    ) -> None:
        self.exact, self.monitor, self.suspect = exact, monitor, suspect
        self.iterate: Iterate = exact
        self.may_be_rough, self.count = True, 0
        self.admit = FEW_ADMITTED if exact.beta.any() else USUAL_ADMITTED
        self.changes = len(exact.beta)  # how many rows left or reached a bound in the last round
        self.stiffness = 1.0  # a factor on ADMM's ρ
        self.most_free = MOST_FREE
        self.idle, self.least_violation = 0, math.inf

    def run(self) -> None:
        problem = self.exact.problem
        # Far more rounds than any problem has needed: the limit only rules out a hang.
        for number in range(2000 + len(problem.y) // 10):
            iterate = self.iterate
            if self.suspect and np.abs(iterate.beta) @ problem.magnitude > RUNAWAY:
                self.suspect(iterate.beta)
                self.suspect = None
            if iterate is self.exact:
                self.exact.verify()
            state = survey(iterate.F, iterate.beta, problem.lo, problem.hi)
            if iterate is self.exact:
                if number and self._finished(state):
                    return
            elif self._outgrew_float32(state):
                self._leave_float32()
                continue
            self._round(state)
        self._leave_float32()
        self.exact.verify()

    def _finished(self, state: Survey) -> bool:
        if state.violation <= self.exact.goal() or self.exact.least_floor() > HOPELESS:
            return True
        # At the floor the violation is noise, so wait a little longer for a good draw.
        return self.idle >= PATIENCE * (1 if state.violation < 2 * self.least_violation else 3)

    def _outgrew_float32(self, state: Survey) -> bool:
        spent = state.violation <= self.iterate.goal() or self.idle >= PATIENCE
        return spent or self._wants_polish(state) or len(state.free) > self.most_free

    def _wants_polish(self, state: Survey) -> bool:
        free = len(state.free)
        calm = (
            state.violators <= SETTLED_VIOLATORS * free + FEW_ADMITTED / 4
            and self.changes <= SETTLED_CHANGES * free + FEW_ADMITTED / 2
        )
        return calm or state.violation < SETTLED_VIOLATION or self.stiffness > STIFFEST

    def _leave_float32(self) -> None:
        self.exact.jump(self.iterate.beta)
        self.iterate, self.changes, self.idle, self.least_violation = self.exact, 0, 0, math.inf

    def _choose(self, state: Survey) -> tuple[Ints, bool]:
        """The working set, and whether it covers every violator."""
        n, free = len(self.exact.F), len(state.free)
        if n <= max(SMALL_ROWS, 1.2 * self.admit):
            return np.arange(n), True
        growth = free if free > self.most_free else min(free, MOST_ADMITTED) // 2
        return state.working_set(max(self.admit, growth))

    def _round(self, state: Survey) -> None:
        rows, covers = self._choose(state)
        factored = len(state.free) <= self.most_free
        use_admm = factored and len(rows) > SMALL_ROWS and not self._wants_polish(state)
        if use_admm and self.may_be_rough and Rough.suits(self.exact.problem, len(rows)):
            self.iterate, self.may_be_rough = Rough(self.exact), False
        iterate = self.iterate
        first = iterate.block(rows, state.b, factored)

        block = before = first
        self.count += 1
        if use_admm:
            block = block.improved(admm_step(block, self.stiffness))
            self.monitor.step("admm", iterate, rows, block)
            self.stiffness = 4 * self.stiffness if block is before else max(self.stiffness / 1.5, 1)
            if len(rows) > MANY_FREE and not covers and block.violation() < EASY * state.violation:
                self.most_free = min(MANY_FREE, self.most_free)
        if iterate is self.exact and (covers or block is before):
            goal = max(iterate.goal(), 0.0 if covers else LOOSE * state.violation)
            block = polish(block, goal, self.monitor.tick)
            if len(iterate.F) <= SMALL_ROWS:  # a case that could be done by hand gets every digit
                block = polish(block, goal, self.monitor.tick)
            self.monitor.step("polish", iterate, rows, block)
        self._take_stock(state, first, block)
        iterate.accept(rows, block)

    def _take_stock(self, state: Survey, first: Block, last: Block) -> None:
        moved, was_free = last.beta != first.beta, first.is_free()
        self.changes = int(np.count_nonzero(moved & ~(was_free & last.is_free())))
        # The more rows a round has to update, the more it should get done.
        most = min(max(USUAL_ADMITTED, len(self.exact.F) // 40), MOST_ADMITTED)
        entered = int(np.count_nonzero(moved & ~was_free))
        self.admit = min(max(4 * entered, 3 * self.admit // 2), most)

        # Near the floor, gains are made of rounding, and only a smaller violation counts.
        gained = last.gain > 0 and state.violation > 10 * self.iterate.worst_floor()
        if len(state.free) > self.most_free:
            # Conjugate gradients can creep for hours where K is nearly singular.
            gained = gained and self.changes > len(state.free) / 100
        closer = state.violation < self.least_violation / 2
        self.least_violation = min(self.least_violation, state.violation)
        self.idle = 0 if gained or closer else self.idle + 1
