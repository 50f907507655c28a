"""The axes and lines that several figures have."""

from collections.abc import Sequence
from typing import Any

from svmcore.plots.style import MUTED, Trace, axis, escape

# The longest of the user's names, in characters: beside a bar, and anywhere else.
LONGEST_NAME, LONGEST_TICK = 22, 16
DOTTED = {"color": MUTED, "width": 1.2, "dash": "dot"}  # what a guess would achieve


def named_axis(title: str, names: Sequence[str], **options: Any) -> dict[str, Any]:
    """Escaped names at 0, 1, 2, … A category axis would merge names that are shortened alike."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(names)}
    return axis(
        title, showgrid=False, fixedrange=True, ticks="", ticklabelstandoff=6, **ticks, **options
    )


def bars_axis(names: Sequence[str]) -> dict[str, Any]:
    """A name for each bar, from the top down."""
    ticks = [escape(name, LONGEST_NAME) for name in names]
    return named_axis("", ticks, range=[len(names) - 0.4, -0.6])


def bars(lengths: Any, hover: str, **options: Any) -> Trace:
    return {"type": "bar", "orientation": "h", "x": lengths, **_hover(hover), **options}


def line(x: Any, y: Any, hover: str = "", **options: Any) -> Trace:
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, **_hover(hover), **options}


def _hover(template: str) -> Trace:
    return {"hovertemplate": f"{template}<extra></extra>"} if template else {"hoverinfo": "skip"}
