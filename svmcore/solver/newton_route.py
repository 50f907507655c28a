"""The quick route: guess which rows are free, then solve their KKT equations by Newton's method.

Each round takes one step on a working set, and keeps it if the objective rose.

    sketch   once, where many rows belong at C, a low-rank copy of the problem carries them there
    admm     OSQP's iteration, on a dense factor, sorts free rows from bound ones
    polish   once that has nearly settled, Newton's method makes the result exact
"""

import math

import numpy as np

from svmcore.kernels import Flags, Ints
from svmcore.progress import claim_memory
from svmcore.solver.admm import admm_step
from svmcore.solver.block import Block, Matrix
from svmcore.solver.conjugate import Panels
from svmcore.solver.factor import LowRank
from svmcore.solver.iterate import Iterate
from svmcore.solver.overlap import OverlapTest
from svmcore.solver.polish import polish
from svmcore.solver.progress import Monitor
from svmcore.solver.selection import SMALL_ROWS, Survey
from svmcore.solver.sketch import sketch
from svmcore.solver.tolerances import HOPELESS

# The rows admitted beside the free ones: after a sketch, at first, usually, and at most.
FEW_ADMITTED, FIRST_ADMITTED, USUAL_ADMITTED, MOST_ADMITTED = 32, 150, 256, 1000

# The rounds carry rows to C or away from it a few dozen at a time. Past this many, sketch first.
MANY_BOUND, MANY_IF_LINEAR = 128, 24  # a linear kernel's sketch is exact, and costs little

# From this many rows on, it pays to spend a first round on finding out whether they overlap.
PROBED_ROWS = 1000

# The active set has settled when the violators are this share of the free rows, or when the
# violation is this small. The polish then needs only a few exchanges.
SETTLED_VIOLATORS, SETTLED_VIOLATION = 0.08, 1e-4

# Past this many free rows a dense factor takes too much memory, and conjugate gradients take over.
# Where they make no headway, the last resort is a factor after all, of up to a gigabyte.
MOST_FREE, MOST_FACTORED = 3000, 7500
NEAR = 0.1  # in units of f: a row this near its margin may yet end on it

# A mean α·K(x, x) above this on the free rows shows K to be too near singular for ADMM or
# for conjugate gradients.
NEAR_SINGULAR = 1e4

# Rounds in a row that bring nothing, before float64 is taken to have given all it has.
PATIENCE = 3


class NewtonRoute:
    """Takes an iterate to the optimum, or as near as float64 allows."""

    def __init__(self, iterate: Iterate, monitor: Monitor, overlap: OverlapTest) -> None:
        self.iterate, self.monitor, self.overlap = iterate, monitor, overlap
        self.rounds = 0
        self.admit = FIRST_ADMITTED
        self.admm_helps = True
        self.idle, self.least_violation = 0, math.inf
        self.crowded = 0  # rounds in a row that foresee more free rows than can be settled

    def start(self) -> None:
        """Move to a sketch of the optimum, if that is better than where the iterate is."""
        iterate, problem = self.iterate, self.iterate.problem
        warm, many = iterate.beta.any(), MANY_IF_LINEAR if problem.kernel.is_linear else MANY_BOUND
        if warm:
            wanted = int((np.abs(iterate.beta) == problem.hi - problem.lo).sum()) > many
        else:
            wanted = len(problem.y) > SMALL_ROWS
            if len(problem.y) > PROBED_ROWS:
                self._round(Survey(iterate))
                wanted = int(self._misclassified().sum()) > many
        if wanted and sketch(iterate, only_if_close=bool(warm)):
            self.admit = FEW_ADMITTED
            self.overlap.suspect(iterate.beta)
            iterate.drop_if_wild()
            self.monitor.report("sketch", iterate)

    def run(self) -> None:
        iterate, has_tried = self.iterate, False
        # Far more rounds than any problem has needed: the limit only rules out a hang.
        for _ in range(2000 + len(iterate.F) // 10):
            self.overlap.suspect(iterate.beta)
            state = Survey(iterate)
            if not has_tried and self._may_all_be_free(state):
                self._try_every_row()
                state, has_tried = Survey(iterate), True
            if self._wants_polish(state) or self.idle:
                iterate.verify()
                state = Survey(iterate)
                if self.rounds and self._finished(state):
                    return
            self._round(state)
        iterate.verify()

    def _finished(self, state: Survey) -> bool:
        iterate = self.iterate
        if state.violation <= iterate.goal() or self.crowded >= PATIENCE:
            return True
        # At the optimum Σα exceeds the dual, so the floor cannot fall by more than their ratio.
        total = float(np.abs(iterate.beta).sum())
        if total and iterate.floor() * max(iterate.objective() / total, 0.01) > HOPELESS:
            return True
        # At the floor the violation is noise, so wait a little longer for a good draw.
        return self.idle >= PATIENCE * (1 if state.violation < 2 * self.least_violation else 3)

    def _wants_polish(self, state: Survey) -> bool:
        free = len(state.free)
        return (
            (self.rounds > 0 and state.violators <= SETTLED_VIOLATORS * free + FEW_ADMITTED / 4)
            or state.violation < SETTLED_VIOLATION
            or not self.admm_helps
            or free > MOST_FREE
            or len(self.iterate.F) <= SMALL_ROWS
            or self._is_low_rank(free)
        )

    def _is_low_rank(self, free: int) -> bool:
        """Whether there are so many more free rows than features that X is smaller than K."""
        problem = self.iterate.problem
        return problem.kernel.is_linear and free > 2 * problem.rank + SMALL_ROWS

    def _round(self, state: Survey) -> None:
        iterate, free = self.iterate, len(state.free)
        growth = free if free > MOST_FREE else min(free, MOST_ADMITTED) // 2
        rows = state.working_set(max(self.admit, growth))[0]
        if len(rows) > SMALL_ROWS and not self._wants_polish(state):
            claim_memory(9 * len(rows) ** 2)
            stage, first = "admm", iterate.block(rows, iterate.kernel_on(rows, True), state.b)
            last = first.improved(admm_step(first))
        else:
            K = self._exact_kernel(rows, free)
            stage, first = "polish", iterate.block(rows, K, state.b)
            # Each digit on panels is dear, and far from the optimum the other rows would undo it.
            is_far = state.violation > NEAR and len(rows) < len(iterate.F)
            goal = state.violation / 3 if is_far and isinstance(K, Panels) else iterate.goal()
            last = polish(first, goal, iterate.progress)
            if len(iterate.F) <= SMALL_ROWS:  # a case that could be done by hand gets every digit
                last = polish(last, iterate.goal(), iterate.progress)
        iterate.move(rows, last.beta, last.K)
        self._take_stock(state, first, last, stage)
        self.monitor.report(stage, iterate)

    def _exact_kernel(self, rows: Ints, free: int) -> Matrix:
        iterate, problem = self.iterate, self.iterate.problem
        last_resort = self.idle > 1 and len(rows) <= MOST_FACTORED and not self._is_near_singular()
        if free > MOST_FREE and not (self._is_low_rank(free) or last_resort):
            dtype = iterate.precision(rows, iterate.beta[rows], free)
            return Panels(problem, rows, np.float64 if self.idle else dtype, iterate.progress)
        iterate.sharpen(rows)  # the polish ends on the last digit
        if self._is_low_rank(free):
            claim_memory(32 * len(rows) * problem.points.shape[1])
            return LowRank(problem.points[rows], problem.constant)
        claim_memory(18 * len(rows) ** 2)  # K and its factor
        return iterate.kernel_on(rows)

    def _may_all_be_free(self, state: Survey) -> bool:
        """Every row is near its margin, as in a table of all combinations of categories."""
        is_crowd = len(state.free) > MOST_FREE and not self._is_low_rank(len(state.free))
        return is_crowd and state.violators > 0 and np.abs(self.iterate.F - state.b).max() < NEAR

    def _try_every_row(self) -> None:
        iterate, rows = self.iterate, np.arange(len(self.iterate.F))
        K = Panels(iterate.problem, rows, np.float64, iterate.progress)
        block, beta = iterate.block(rows, K, 0.0), K.interpolation(iterate.problem.y)
        iterate.move(rows, block.improved(beta.clip(block.lo, block.hi)).beta)

    def _take_stock(self, state: Survey, first: Block, last: Block, stage: str) -> None:
        iterate, free = self.iterate, len(state.free)
        self.rounds += 1
        moved, was_free = last.beta != first.beta, first.is_free()
        # The more rows a round has to update, the more it should get done.
        most = min(max(USUAL_ADMITTED, len(iterate.F) // 40), MOST_ADMITTED)
        self.admit = min(max(2 * int(np.count_nonzero(moved & ~was_free)), self.admit), most)
        if stage == "admm":
            self.idle, self.admm_helps = 0, last is not first and not self._is_near_singular()
            return

        # Near the floor, gains are made of rounding, and only a smaller violation counts.
        gained = last.gain > 0 and state.violation > 10 * iterate.worst_floor()
        if isinstance(last.K, Panels):  # conjugate gradients can creep for hours
            gained = gained and int((moved & ~(was_free & last.is_free())).sum()) > free / 100
        closer = state.violation < self.least_violation / 2
        self.least_violation = min(self.least_violation, state.violation)
        self.idle = 0 if gained or closer else self.idle + 1
        self.crowded = self.crowded + 1 if self._foresees_a_crowd() else 0

    def _is_near_singular(self) -> bool:
        iterate, free = self.iterate, self.iterate.conditions().free
        total = np.abs(iterate.beta[free]) @ iterate.problem.magnitude[free]
        return bool(total > NEAR_SINGULAR * np.count_nonzero(free))

    def _foresees_a_crowd(self) -> bool:
        """Whether K is near singular already, and more rows will be free than a factor holds.

        About every second misclassified row that is not held back by C adds a free row.
        """
        beta, problem = self.iterate.beta, self.iterate.problem
        free = np.count_nonzero(self.iterate.conditions().free)
        if free < MOST_FREE / 3 or not self._is_near_singular():
            return False
        waiting = self._misclassified() & (problem.hi - problem.lo > np.abs(beta).max())
        return bool(free + np.count_nonzero(waiting) / 2 > MOST_FREE)

    def _misclassified(self) -> Flags:
        return self.iterate.problem.y * (self.iterate.F - Survey(self.iterate).b) > 1
