"""The part of the plane that a two-feature plot shows, and the grid that f is sampled on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmcore.kernels import Floats
from svmcore.plots.style import GRID, Figure, axis, escape

PADDING = 0.12
OUTER_STEPS = 18  # grid lines past each edge, ever wider apart, for panning and zooming out
REACH = 4.0  # how many windows' widths they cover
AFFORDABLE_KERNEL_VALUES = 1e8  # about half a second's work


@dataclass(frozen=True)
class Window:
    """A box in the user's units. `scale` is the length of one model unit along each axis."""

    low: tuple[float, ...]
    high: tuple[float, ...]
    scale: tuple[float, ...]

    @classmethod
    def around(cls, points: Floats, scale: Floats | None = None) -> "Window":
        scale = np.ones(points.shape[1]) if scale is None else scale
        low, high = points.min(axis=0), points.max(axis=0)
        widest = ((high - low) / scale).max() or 1.0
        pad = PADDING * np.where(high > low, high - low, widest * scale)
        return cls(*(tuple(side.tolist()) for side in (low - pad, high + pad, scale)))

    def including(self, points: Floats) -> "Window":
        """This window, widened only if some of the points lie outside it."""
        if ((points >= self.low) & (points <= self.high)).all():
            return self
        return Window.around(np.vstack([self.low, self.high, points]), np.array(self.scale))

    def axes(self, columns: list[str] | tuple[str, ...]) -> dict[str, Any]:
        """Layout entries that give a model unit the same length on both axes."""
        x, y = (
            axis(escape(name), range=[low, high])
            for name, low, high in zip(columns, self.low, self.high, strict=True)
        )
        y |= {"scaleanchor": "x", "scaleratio": self.scale[0] / self.scale[1]}
        return {"xaxis": x, "yaxis": y, "uirevision": repr((self.low, self.high))}

    def grid(self) -> tuple[float, ...]:
        """A round step for each axis, which is 1 or ½ for the coordinates of a textbook."""
        spans = (np.array(self.high) - self.low) / self.scale
        spans = spans.max() * np.array(self.scale)
        steps = 10.0 ** np.floor(np.log10(spans / 3))  # 3 to 30 of them
        return tuple(np.where(spans / steps < 8, steps / 2, steps).tolist())

    def inner(self, steps: int) -> list[Floats]:
        """Even grid lines along each axis."""
        return [np.linspace(*ends, steps) for ends in zip(self.low, self.high, strict=True)]

    def outer(self, steps: int) -> list[Floats]:
        """The same, continued far beyond the box."""
        widest = max((np.array(self.high) - self.low) / self.scale)
        lines = []
        for inner, scale in zip(self.inner(steps), self.scale, strict=True):
            step = (inner[-1] - inner[0]) / steps or scale
            first = np.geomspace(step, REACH * widest * scale / 5, OUTER_STEPS).cumsum()
            lines.append(np.concatenate([inner[0] - first[::-1], inner, inner[-1] + first]))
        return lines


def with_grid(figure: Figure, steps: Sequence[float]) -> Figure:
    """The figure with a faint line at each multiple of `steps`."""
    layout = dict(figure["layout"])
    for name, step in zip(("xaxis", "yaxis"), steps, strict=True):
        minor = {"dtick": step, "tick0": 0, "showgrid": True, "gridcolor": GRID}
        layout[name] = layout[name] | {"minor": minor}
    return figure | {"layout": layout}


def mesh(lines: Sequence[Floats]) -> Floats:
    """Every crossing of the grid lines, one a row, in the order of `np.meshgrid`."""
    return np.column_stack([grid.ravel() for grid in np.meshgrid(*lines)])


def affordable_steps(support: int, dimensions: int, most: int) -> int:
    """Grid lines an axis for which evaluating f stays within about half a second."""
    return int(
        np.clip((AFFORDABLE_KERNEL_VALUES / max(support, 1)) ** (1 / dimensions), most // 3, most)
    )
