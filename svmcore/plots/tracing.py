"""Level sets of f, traced on a grid that is refined until every point is on its true side.

A contour runs straight across each cell of the grid, so it can pass on the wrong side of a point
near it. It cannot do so for a point that is itself a node. Each point found on a wrong side
therefore gets grid lines of its own.
"""

from collections.abc import Callable, Sequence

import contourpy
import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import make_interp_spline

from svmcore.kernels import Floats, Ints
from svmcore.plots.window import AFFORDABLE_KERNEL_VALUES, mesh

Field = contourpy.ContourGenerator

LEVELS = (-1.0, 0.0, 1.0)
# A row this near to f = ±1 counts as on the margin, and may be drawn on either side of it.
ON_THE_MARGIN = 0.05
MAX_LINES = 1_500  # along one axis: about one for each pixel, and 18 MB of values


def contours(lines: Sequence[Floats], values: Floats) -> Field:
    """Level sets of values taken at `mesh(lines)`."""
    x, y = lines
    z = values.reshape(len(y), len(x))
    return contourpy.contour_generator(x, y, z, line_type="Separate", fill_type="OuterOffset")


def rings_between(field: Field, low: float, high: float) -> list[Floats]:
    """The closed outlines, holes included, of where low < f ≤ high."""
    polygons, offsets = field.filled(low, high)[:2]
    return [
        ring
        for polygon, starts in zip(polygons, offsets, strict=True)
        for ring in np.split(np.asarray(polygon), np.asarray(starts)[1:-1])
    ]


def traced(
    f: Callable[[Floats], Floats], lines: Sequence[Floats], points: Floats, truth: Floats, cost: int
) -> Field:
    """f's level sets at −1, 0 and +1. `truth` is f at `points`; f sums `cost` kernel values."""
    return refined(f, lines, f(mesh(lines)), points, truth, cost, LEVELS)


def refined(
    f: Callable[[Floats], Floats],
    lines: Sequence[Floats],
    values: Floats,
    points: Floats,
    truth: Floats,
    cost: int,
    levels: Sequence[float],
) -> Field:
    """The same for any levels, starting from f's `values` at `mesh(lines)`."""
    z, budget = values.reshape(len(lines[1]), -1), int(AFFORDABLE_KERNEL_VALUES / max(cost, 1))
    pinned = np.zeros(len(points), dtype=bool)
    while True:
        field, wrong = contours(lines, z), np.zeros(len(points), dtype=bool)
        for level in levels:
            doubtful = _doubtful(lines, z > level, points, truth > level) & ~pinned
            if level:
                doubtful &= np.abs(truth - level) > ON_THE_MARGIN
            if doubtful.any():
                drawn = _inside(rings_between(field, level, np.inf), points[doubtful])
                wrong[doubtful] |= drawn != (truth[doubtful] > level)
        room = MAX_LINES - max(z.shape)
        chosen = np.flatnonzero(wrong)[: max(room, 0)]
        if not len(chosen):
            return field
        budget //= 2  # each round spends half of what is left
        lines, z = _with_lines_through(points[chosen], lines, z, f, budget)
        z[_nodes(lines, points[chosen])] = truth[chosen]
        pinned[chosen] = True


def _nodes(lines: Sequence[Floats], points: Floats) -> tuple[Ints, Ints]:
    """The row and column of the node at each point, or else of the next above and to its right."""
    x, y = lines
    return np.searchsorted(y[:-1], points[:, 1]), np.searchsorted(x[:-1], points[:, 0])


def _doubtful(
    lines: Sequence[Floats], above: NDArray[np.bool_], points: Floats, side: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Whether some corner of each point's cell is on the other side."""
    row, column = _nodes(lines, points)
    corners = [above[row - down, column - left] for down in (0, 1) for left in (0, 1)]
    return np.asarray((np.array(corners) != side).any(axis=0))


def _inside(rings: list[Floats], points: Floats) -> NDArray[np.bool_]:
    """Whether a ray to the right of each point crosses the rings an odd number of times."""
    if not rings:
        return np.zeros(len(points), dtype=bool)
    starts, ends = np.vstack([ring[:-1] for ring in rings]), np.vstack([ring[1:] for ring in rings])
    odd = []
    for x, y in points:
        level_with = (starts[:, 1] > y) != (ends[:, 1] > y)
        (x0, y0), (x1, y1) = starts[level_with].T, ends[level_with].T
        odd.append(np.count_nonzero(x0 + (y - y0) / (y1 - y0) * (x1 - x0) > x) % 2)
    return np.array(odd, dtype=bool)


def _with_lines_through(
    points: Floats, lines: Sequence[Floats], z: Floats, f: Callable[[Floats], Floats], budget: int
) -> tuple[list[Floats], Floats]:
    """A finer grid. Of its new nodes, the `budget` nearest to f = 0 are exact."""
    x, y = (np.union1d(line, new) for line, new in zip(lines, points.T, strict=True))
    z = make_interp_spline(lines[0], z, k=1, axis=1)(x)
    z = make_interp_spline(lines[1], z, k=1, axis=0)(y)
    rows, columns = np.nonzero(~np.outer(np.isin(y, lines[1]), np.isin(x, lines[0])))
    if len(rows) > budget:
        nearest = np.argpartition(np.abs(z[rows, columns]), budget)[:budget]
        rows, columns = rows[nearest], columns[nearest]
    if len(rows):
        z[rows, columns] = f(np.column_stack([x[columns], y[rows]]))
    return [x, y], z
