"""From a nearly right active set to a working set's exact optimum."""

import numpy as np

from svmcore.kernels import Floats
from svmcore.solver.block import Block
from svmcore.solver.conjugate import Conjugate
from svmcore.solver.newton import Newton
from svmcore.solver.panels import Panels
from svmcore.solver.threads import Tick
from svmcore.solver.tolerances import EPSILON

# The ridge in units of violation/size: where it starts, and the factor after a failed pass.
DAMPING, CAUTION = 0.01, 10.0

# The first ridge suits at least this violation. With far more free rows than K has rank, as when
# w = 0, a smaller one lets rounding in F push them out of the box.
FIRST_VIOLATION = 1e-4

# Exchanges can cycle. After this many, variables may only leave, which must come to an end.
MOST_EXCHANGES = 8

# Pivots cost so little that they are the first resort up to this many free variables, or up to the
# second number if the violation is small enough to promise few of them.
FEW, SOME, NEARLY = 30, 250, 0.05

# If this share of a small working set leaves the box at once, K is singular on the free set.
STAMPEDE = 0.25

# A factor is kept for the next pass if it cut the violation to this share, and is not so small
# that a new one costs nothing.
KEPT_IF, KEPT_ROWS = 1 / 30, 64

# Past these, a new working set does more good than more work on this one.
MOST_PASSES, MOST_PIVOTS = 8, 200

# Products with float32 panels cannot reduce a violation further than this in one round.
PANEL_DIGITS = 1e-5

# A variable within this share of |β| from a bound is put on it, if f would not notice.
SNAP = 1e-10


def polish(block: Block, goal: float, tick: Tick) -> Block:
    """Ascend until the block's violation is well below `goal`, or as far as a few passes get."""
    K, goal, start = block.K, goal / 4, block
    rounding = 4 * EPSILON * K.diagonal()
    damping, violation = DAMPING, max(block.violation(), 0.0)
    if isinstance(K, Panels):
        goal = max(goal, violation * PANEL_DIGITS)
    system: Newton | Conjugate | None = None
    for attempt in range(MOST_PASSES // 2 if isinstance(K, Panels) else MOST_PASSES):
        # The ridge keeps the step short along directions in which K is flat, as it is for
        # near-duplicate rows and low-rank kernels. It vanishes with the violation.
        if system is None:
            force = violation if attempt else max(violation, FIRST_VIOLATION)
            ridge = rounding + damping * force / block.size()
            system = Conjugate(K, ridge) if isinstance(K, Panels) else Newton(K, ridge)
        new, settled = _exchange(block, system, goal, tick)
        moved = block.moved(new)
        before, after = violation, moved.violation()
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
        if violation > KEPT_IF * before or len(new) <= KEPT_ROWS:
            system = None  # this ridge holds the step back too much to be worth its factor
    if not isinstance(K, Panels) and (block is start or _pivots_are_quick(block, violation)):
        return block.improved(_pivot(block, Newton(K, rounding), goal, tick))
    return block


def _pivots_are_quick(block: Block, violation: float) -> bool:
    free = np.count_nonzero(block.is_free())
    return bool(free <= FEW or (free <= SOME and violation < NEARLY))


def _inner_bounds(block: Block, goal: float) -> tuple[Floats, Floats]:
    """Rounding leaves a β that belongs on a bound just inside it, beyond these."""
    scale = np.minimum(block.hi - block.lo, np.abs(block.beta).max())
    near = np.minimum(SNAP * scale, goal / (8 * block.K.diagonal().max()))
    return block.lo + near, block.hi - near


def _exchange(
    block: Block, newton: Newton | Conjugate, goal: float, tick: Tick
) -> tuple[Floats, bool]:
    """Solve for the free variables, fix all that leave the box, free all violators, and repeat."""
    beta, lo, hi = block.beta, block.lo, block.hi
    new, pull, is_free = beta, block.F, block.is_free()
    if not is_free.any():
        is_free[np.where(beta < hi, pull, -np.inf).argmax()] = True
        is_free[np.where(beta > lo, pull, np.inf).argmin()] = True
    b, exchanges = pull[is_free].mean(), 0
    inner_lo, inner_hi = _inner_bounds(block, goal)
    while is_free.any():
        tick()
        d, shift = newton.step(is_free, pull - b, block.total - new.sum())
        new, b = new + d, b + shift
        pull = block.gradient(new) - newton.ridge * (new - beta)
        enter = (np.where(new == lo, pull - b, b - pull) > goal / 4) & ~is_free
        under, over = (new < inner_lo) & is_free, (new > inner_hi) & is_free
        leave = under | over
        exchanges += 1
        if (
            exchanges < 3
            and max(STAMPEDE * len(new), 3) < np.count_nonzero(leave)
            and len(new) <= SOME
        ):
            return beta, False
        if leave.any():
            new = np.where(under, lo, np.where(over, hi, new))
            pull = block.gradient(new) - newton.ridge * (new - beta)
        elif exchanges >= MOST_EXCHANGES or not enter.any():
            return new, not enter.any()
        is_free = is_free ^ (leave | enter if exchanges < MOST_EXCHANGES else leave)
    return new, False


def _pivot(block: Block, newton: Newton, goal: float, tick: Tick) -> Floats:
    """Change the active set one variable at a time. This is slow, but every step is an ascent."""
    lo, hi, new, F = block.lo, block.hi, block.beta, block.F
    is_free = block.is_free()
    stationary = bool(np.count_nonzero(is_free) < 2)
    for _ in range(MOST_PIVOTS):
        tick()
        up, down = np.where(new < hi, F, -np.inf), np.where(new > lo, F, np.inf)
        i, j = up.argmax(), down.argmin()
        if up[i] - down[j] <= goal:
            break
        b = F[is_free].mean() if is_free.any() else (up[i] + down[j]) / 2
        if not is_free.any():
            is_free[[i, j]] = True
        elif stationary:
            worst = i if up[i] - b > b - down[j] else j
            if is_free[worst]:
                break  # what is left is rounding
            is_free[worst] = True
        d = newton.step(is_free, F - b, 0.0)[0]
        edge = np.where(d > 0, hi, lo)
        room = np.divide(edge - new, d, out=np.full(len(d), np.inf), where=d != 0)
        length = min(1.0, room.min())
        blocked = room <= length * (1 + 16 * EPSILON)
        new = np.where(blocked, edge, new + length * d)
        F = block.gradient(new)
        is_free &= ~blocked
        stationary = not blocked.any() or bool(np.count_nonzero(is_free) < 2)
    inner_lo, inner_hi = _inner_bounds(block, goal)
    return np.where(new < inner_lo, lo, np.where(new > inner_hi, hi, new))
