"""A working set: a few variables of the dual, with all the others held still."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svmcore.kernels import Flags, Floats
from svmcore.solver.kkt import Conditions
from svmcore.solver.tolerances import EPSILON

# A variable within this share of |β| from a bound is put on it, if f would not notice.
SNAP = 1e-10

Matrix = Any  # an array, or a `LowRank` or `Panels`, which stand in for one that would be large


@dataclass(frozen=True, eq=False)
class Block:
    """Maximise F·d − ½ dᵀKd over lo ≤ β + d ≤ hi with Σ(β + d) = total."""

    K: Matrix
    F: Floats  # y − f, the dual's gradient less the current b
    beta: Floats
    lo: Floats
    hi: Floats
    total: float
    gain: float = 0.0  # how much the objective has risen since the round began

    def gradient(self, new: Floats) -> Floats:
        return self.F - self.K @ (new - self.beta).astype(self.K.dtype, copy=False)

    def moved(self, new: Floats) -> "Block":
        """The block at `new`, made feasible."""
        # Rounding that earlier rounds left in Σβ may stay, as long as it does not grow.
        low, high = sorted((self.total, float(self.beta.sum())))
        new = balance(new, self.lo, self.hi, min(max(float(new.sum()), low), high))
        F = self.gradient(new)
        gain = float((new - self.beta) @ (self.F + F)) / 2
        return Block(self.K, F, new, self.lo, self.hi, self.total, self.gain + gain)

    def improved(self, new: Floats) -> "Block":
        """The block at `new` if the objective is higher there, and otherwise this one."""
        moved = self.moved(new)
        return moved if moved.gain > self.gain else self

    def inner_bounds(self, beta: Floats, goal: float) -> tuple[Floats, Floats]:
        """Rounding leaves a β that belongs on a bound just inside it, beyond these."""
        scale = np.minimum(self.hi - self.lo, np.abs(beta).max())
        near = np.minimum(SNAP * scale, goal / (8 * self.K.diagonal().max()))
        return self.lo + near, self.hi - near

    def snapped(self, new: Floats, goal: float) -> Floats:
        """`new` within the bounds, and exactly on those that it all but touches."""
        inner_lo, inner_hi = self.inner_bounds(new, goal)
        return np.where(new < inner_lo, self.lo, np.where(new > inner_hi, self.hi, new))

    def is_free(self) -> Flags:
        return Conditions.of(self.beta, self.lo, self.hi).free

    def violation(self) -> float:
        return Conditions.of(self.beta, self.lo, self.hi).limits(self.F).violation

    def size(self) -> float:
        """A typical nonzero |β|, which is also the scale of a step."""
        typical = max(float(np.sort(self.K.diagonal())[len(self.F) // 2]), 1e-100)
        first = min(1 / typical, (self.hi - self.lo).max())
        return float(np.abs(self.beta).sum() + first) / (int(np.count_nonzero(self.beta)) + 1)


def balance(beta: Floats, lo: Floats, hi: Floats, total: float) -> Floats:
    """Restore Σβ = total within the bounds, moving as few variables off a bound as possible."""
    excess, scale = beta.sum() - total, np.abs(beta)
    rounding = 2 * EPSILON * scale.sum()
    if abs(excess) <= rounding:
        return beta
    edge = lo if excess > 0 else hi
    room = np.minimum(np.abs(edge - beta), abs(excess) + scale)
    inner = room * Conditions.of(beta, lo, hi).free
    if inner.sum() > abs(excess) + rounding:
        return np.minimum(np.maximum(beta - inner * (excess / inner.sum()), lo), hi)
    # Free variables give all they have, then those at C, and those at zero only if they must.
    order = np.lexsort((beta == 0, inner == 0))
    room = room[order]
    taken = np.zeros(len(beta))
    taken[order] = np.clip(abs(excess) - (room.cumsum() - room), 0, room)
    # A trace of rounding must not leave a variable just off a bound, where it would count as free.
    taken[taken <= rounding] = 0.0
    reached = (taken > 0) & (taken >= np.abs(edge - beta) - rounding)
    return np.where(reached, edge, beta - np.copysign(taken, excess))
