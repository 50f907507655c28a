"""From a nearly right active set to a working set's exact optimum."""

import numpy as np

from svmcore.kernels import Floats
from svmcore.progress import Progress
from svmcore.solver.block import Block
from svmcore.solver.conjugate import Conjugate, Panels
from svmcore.solver.factor import LEAST_UPDATED, System
from svmcore.solver.gram import WORKING
from svmcore.solver.kkt import Conditions
from svmcore.solver.tolerances import EPSILON

# The ridge in units of violation/size: where it starts, and the factor after a failed pass.
DAMPING, CAUTION = 0.01, 10.0

# Exchanges can cycle. After this many, variables may only leave, which must come to an end.
MOST_EXCHANGES = 8

# Pivots cost so little that they are the first resort up to this many free variables, or up to the
# second number if the violation is small enough to promise few of them.
FEW, SOME, NEARLY = 30, 250, 0.05

KEPT_IF = 1 / 30  # the share of the violation that a pass may leave, and keep its factor

# Past these, a new working set does more good than more work on this one.
MOST_PASSES, MOST_PIVOTS = 8, 200

# Products with float32 panels cannot reduce a violation further than this in one round.
PANEL_DIGITS = 1e-5


def polish(block: Block, goal: float, progress: Progress) -> Block:
    """Ascend until the block's violation is well below `goal`, or as far as a few passes get."""
    K, goal, start = block.K, goal / 4, block
    rounding = 4 * EPSILON * K.diagonal()
    damping, violation = DAMPING, block.violation()
    system: System | Conjugate | None = None
    if isinstance(K, Panels):
        goal = max(goal, violation * PANEL_DIGITS)
    for _ in range(MOST_PASSES // 2 if isinstance(K, Panels) else MOST_PASSES):
        # The ridge keeps the step short along directions in which K is flat, as it is for
        # near-duplicate rows and low-rank kernels. It vanishes with the violation.
        ridge = rounding + damping * violation / block.size()
        if isinstance(K, Panels):  # each pass gains about a digit, or less if that will do
            system = Conjugate(K, ridge, min(max(4 * goal, violation / 20), violation / 3))
        system = system or System(K, ridge)
        new, settled = _exchange(block, system, goal, progress)
        moved = block.moved(new)
        after = moved.violation()
        # A factor serves the next pass too, unless its ridge holds the step back.
        system = system if after < KEPT_IF * violation and len(new) > LEAST_UPDATED else None
        better = moved.gain > block.gain or after <= goal
        if better:
            block, violation = moved, after
        if violation <= goal:
            return block
        if settled and better:
            damping /= 3
        elif damping > 1 or _pivots_are_quick(block, violation):
            break
        else:
            damping *= CAUTION
    if not isinstance(K, Panels) and (block is start or _pivots_are_quick(block, violation)):
        return block.improved(pivot(block, rounding, goal, progress, MOST_PIVOTS))
    return block


def _pivots_are_quick(block: Block, violation: float) -> bool:
    free = np.count_nonzero(block.is_free())
    return bool(free <= FEW or (free <= SOME and violation < NEARLY))


def _exchange(
    block: Block, system: System | Conjugate, goal: float, progress: Progress
) -> tuple[Floats, bool]:
    """Solve for the free variables, fix all that leave the box, free all violators, and repeat."""
    beta, lo, hi = block.beta, block.lo, block.hi
    new, pull, is_free = beta, block.F, block.is_free()
    if not is_free.any():
        least, greatest = Conditions.of(beta, lo, hi).demands(pull)
        is_free[[least.argmax(), greatest.argmin()]] = True
    b, exchanges = pull[is_free].mean(), 0
    inner_lo, inner_hi = block.inner_bounds(beta, goal)
    while is_free.any():
        progress(WORKING)
        d, shift = system.step(is_free, pull - b, block.total - new.sum())
        new, b = new + d, b + shift
        pull = block.gradient(new) - system.ridge * (new - beta)
        enter = (Conditions.of(new, lo, hi).breaches(pull, b) > goal / 4) & ~is_free
        under, over = (new < inner_lo) & is_free, (new > inner_hi) & is_free
        leave = under | over
        exchanges += 1
        if leave.any():
            new = np.where(under, lo, np.where(over, hi, new))
            pull = block.gradient(new) - system.ridge * (new - beta)
        elif exchanges >= MOST_EXCHANGES or not enter.any():
            return new, not enter.any()
        is_free = is_free ^ (leave | enter if exchanges < MOST_EXCHANGES else leave)
    return new, False


def pivot(block: Block, ridge: Floats, goal: float, progress: Progress, most: int) -> Floats:
    """Change the active set one variable at a time. This is slow, but every step is an ascent."""
    lo, hi, new, F = block.lo, block.hi, block.beta, block.F
    is_free, lengths, system = block.is_free(), block.K.diagonal(), System(block.K, ridge)
    stationary, refinements = bool(np.count_nonzero(is_free) < 2), 0
    for _ in range(most):
        progress(WORKING)
        up, down = Conditions.of(new, lo, hi).demands(F)
        i, j = up.argmax(), down.argmin()
        if up[i] - down[j] <= goal:
            break
        b = F[is_free].mean() if is_free.any() else (up[i] + down[j]) / 2
        if not is_free.any():
            is_free[[i, j]] = True
        elif stationary:
            worst = i if up[i] - b > b - down[j] else j
            refinements = refinements + 1 if is_free[worst] else 0
            if refinements > 2:
                break  # what is left is rounding
            is_free[worst] = True
        d = system.step(is_free, F - b, 0.0)[0]
        # An outlier's step can be lost in the others' rounding, so the shortest row balances them.
        shortest = np.where(is_free, lengths, np.inf).argmin()
        d[shortest] = 0.0
        d[shortest] = -d.sum()
        edge = np.where(d > 0, hi, lo)
        room = np.divide(edge - new, d, out=np.full(len(d), np.inf), where=d != 0)
        length = min(1.0, room.min())
        blocked = room <= length * (1 + 16 * EPSILON)
        new = np.where(blocked, edge, new + length * d)
        F = F - block.K @ (length * d)  # by the step itself, which has more digits than β keeps
        is_free &= ~blocked
        stationary = not blocked.any() or bool(np.count_nonzero(is_free) < 2)
    return block.snapped(new, goal)
