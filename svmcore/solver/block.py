"""A working set: a few variables of the dual, with all the others held still."""

from dataclasses import dataclass

import numpy as np

from svmcore.kernels import Floats, Ints
from svmcore.solver.gram import Array
from svmcore.solver.panels import Panels
from svmcore.solver.tolerances import EPSILON


@dataclass(frozen=True, eq=False)
class Block:
    """Maximise F·d − ½ dᵀKd over lo ≤ β + d ≤ hi with Σ(β + d) = total."""

    K: Array | Panels
    F: Floats  # y − f, the dual's gradient less the current b
    beta: Floats
    lo: Floats
    hi: Floats
    total: float
    gain: float = 0.0  # how much the objective has risen since the round began

    def part(self, rows: Ints) -> "Block":
        """A smaller working set within this one."""
        K = self.K.on(rows) if isinstance(self.K, Panels) else self.K[rows[:, None], rows]
        beta = self.beta[rows]
        return Block(K, self.F[rows], beta, self.lo[rows], self.hi[rows], beta.sum())

    def gradient(self, new: Floats) -> Floats:
        return self.F - self.K @ (new - self.beta).astype(self.K.dtype, copy=False)

    def moved(self, new: Floats) -> "Block":
        """The block at `new`, made feasible."""
        new = balance(new, self.lo, self.hi, self.total)
        F = self.gradient(new)
        gain = float((new - self.beta) @ (self.F + F)) / 2
        return Block(self.K, F, new, self.lo, self.hi, self.total, self.gain + gain)

    def improved(self, new: Floats) -> "Block":
        """The block at `new` if the objective is higher there, and otherwise this one."""
        moved = self.moved(new)
        return moved if moved.gain > self.gain else self

    def is_free(self) -> Array:
        return (self.beta > self.lo) & (self.beta < self.hi)

    def violation(self) -> float:
        top, bottom = extremes(self.F, self.beta, self.lo, self.hi)
        return top - bottom

    def size(self) -> float:
        """A typical nonzero |β|, which is also the scale of a step."""
        first = min(
            len(self.K) / max(float(self.K.diagonal().sum()), 1e-100), (self.hi - self.lo).max()
        )
        return float(np.abs(self.beta).sum() + first) / (int(np.count_nonzero(self.beta)) + 1)


def extremes(F: Floats, beta: Floats, lo: Floats, hi: Floats) -> tuple[float, float]:
    """The largest F that can rise and the least that can fall. At the optimum, b lies between."""
    return float(np.where(beta < hi, F, -np.inf).max()), float(np.where(beta > lo, F, np.inf).min())


def balance(beta: Floats, lo: Floats, hi: Floats, total: float) -> Floats:
    """Restore Σβ = total within the bounds, moving as few variables off a bound as possible."""
    excess, scale = beta.sum() - total, np.abs(beta)
    if abs(excess) <= 2 * EPSILON * scale.sum():
        return beta
    edge = lo if excess > 0 else hi
    room = np.minimum(np.abs(edge - beta), abs(excess) + scale)
    inner = room * ((beta > lo) & (beta < hi))
    if inner.sum() > abs(excess):
        return np.minimum(np.maximum(beta - inner * (excess / inner.sum()), lo), hi)
    # Free variables give all they have, then those at C, and those at zero only if they must.
    order = np.lexsort((beta == 0, inner == 0))
    room = room[order]
    taken = np.zeros(len(beta))
    taken[order] = np.clip(abs(excess) - (room.cumsum() - room), 0, room)
    reached = taken >= np.abs(edge - beta) * (1 - 1e-12)
    return np.where(reached, edge, beta - np.copysign(taken, excess))
