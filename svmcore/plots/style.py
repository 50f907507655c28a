"""What all figures share: colours, layout, escaping and serialisation.

A figure is the plain dict that plotly.js takes. `plotly.graph_objects.Figure(figure)` accepts it
too, but building one costs more than solving a small SVM.
"""

import base64
import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from svmcore.wording import shortened

Figure = dict[str, Any]
Trace = dict[str, Any]

# The browser fills these in from the theme, so that a figure suits light and dark alike.
INK = "var(--st-text-color)"
PAPER = "var(--st-background-color)"
FONT = "var(--st-font)"
MUTED = "#8a909c"
GRID = "rgba(138,144,156,0.16)"
ALERT = "#e0457b"

# After Okabe and Ito's colour-blind-safe palette.
COLOURS = ("#e07b00", "#2585d0", "#009e73", "#cc79a7", "#b5a300", "#56b4e9", "#9a6a4f")

_SHORT = 100  # values in an array that is not worth shrinking
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "%": "&#37;", "$": "&#36;"})


def escape(text: object, limit: int = 40) -> str:
    """The user's text, shortened and with Plotly's tags, templates and TeX disarmed."""
    return shortened(str(text), limit).translate(_ENTITIES)


def colour(place: int, opacity: float = 1.0) -> str:
    """One of the palette, for what is not a class. Classes take theirs from `looks`."""
    return rgba(COLOURS[place % len(COLOURS)], opacity)


def rgba(hex: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(hex[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def axis(title: str, **options: Any) -> dict[str, Any]:
    """`title` must already be escaped."""
    return {
        "title": {"text": title, "standoff": 8},
        "gridcolor": GRID,
        "zeroline": False,
        "automargin": True,
        "exponentformat": "e",
        **options,
    }


def figure(traces: list[Trace], **layout: Any) -> Figure:
    # A crowd's markers are too small to make out in a legend, but the remedy also thickens lines.
    lines = any("lines" in trace.get("mode", "") for trace in traces)
    crowded = any(trace.get("type") == "scattergl" for trace in traces)
    sizing = {"itemsizing": "constant"} if crowded and not lines else {}
    return {
        "data": traces,
        "layout": {
            "font": {"color": INK, "family": FONT, "size": 13},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "margin": {"l": 56, "r": 30, "t": 36, "b": 44},
            "legend": {
                "orientation": "h",
                "traceorder": "normal",
                "x": 0,
                "y": 1.01,
                "yanchor": "bottom",
                **sizing,
            },
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": PAPER, "bordercolor": MUTED, "font": {"color": INK}},
            "modebar": {
                "orientation": "v",
                "bgcolor": "rgba(0,0,0,0)",
                "color": MUTED,
                "activecolor": INK,
            },
            **layout,
        },
    }


def spatial(
    axes: Sequence[dict[str, Any]], sides: Sequence[float], eye: Sequence[float]
) -> dict[str, Any]:
    """Layout entries for a 3-D box with these axes and relative `sides`, seen from `eye`."""
    scene = {
        f"{name}axis": {"gridcolor": GRID, "showspikes": False, **options}
        for name, options in zip("xyz", axes, strict=True)
    }
    scene["aspectratio"] = dict(zip("xyz", sides, strict=True))
    scene["camera"] = {"eye": dict(zip("xyz", eye, strict=True)), "center": {"z": -0.2}}
    return {"scene": scene, "margin": {"l": 0, "r": 0, "t": 32, "b": 0}}


def level_style(level: int) -> dict[str, Any]:
    """The line for f = level: solid for the boundary, dashed for the margins."""
    return {"color": INK, "width": 1.2, "dash": "6px,5px"} if level else {"color": INK, "width": 2}


def level_layer(level: int) -> str:
    return "margins" if level else "boundary"


def rules(across: str, unit: float = 1.0) -> list[dict[str, Any]]:
    """Layout shapes: straight lines at −unit, 0 and +unit of the axis `across` ("x" or "y")."""
    return [
        {"type": "line", "line": level_style(level), "legendgroup": level_layer(level)}
        | spanning(across, level * unit, level * unit)
        for level in (-1, 0, 1)
    ]


def spanning(across: str, start: float, end: float) -> dict[str, Any]:
    """A shape's place: from `start` to `end` on the axis `across`, and all along the other."""
    along = "y" if across == "x" else "x"
    whole = {f"{along}ref": "paper", f"{along}0": 0, f"{along}1": 1}
    return {f"{across}0": start, f"{across}1": end, **whole}


def to_json(figure: Figure) -> str:
    return json.dumps(figure, default=_typed_array, separators=(",", ":"), ensure_ascii=False)


def _typed_array(value: Any) -> Any:
    """NumPy arrays travel as plotly.js's base64 typed arrays."""
    if value.ndim == 0 or value.size == 0 or value.dtype.kind not in "fiu":
        return value.tolist()
    # A long array halves, unless it lies so far from 0 that float32 would blur its points together.
    low, high = np.fmin.reduce(value, axis=None), np.fmax.reduce(value, axis=None)
    roomy = value.size > _SHORT and 1e-30 < max(-low, high) < min(100 * (high - low), 1e30)
    dtype = "f4" if value.dtype == np.float32 or (roomy and value.dtype.kind == "f") else "f8"
    data = base64.b64encode(value.astype(f"<{dtype}").tobytes()).decode()
    return {"dtype": dtype, "bdata": data, "shape": ",".join(map(str, value.shape))}
