"""The plot component. Unlike `st.plotly_chart`, it keeps zoom and reports drags."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from svmcore.plots.style import Figure, to_json

_PLOTLY = Path(str(getattr(find_spec("plotly"), "origin", ""))).with_name("package_data")
_SCRIPTS = (
    "chart_support.js",
    "chart_labels.js",
    "chart_download.js",
    "chart_editor.js",
    "chart.js",
)


def _source(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


_COMPONENT = st.components.v2.component(
    "margin_lab_chart",
    html="""
    <div class="margin-lab">
        <div class="plot" role="figure"></div><div class="dot"></div>
        <div class="message" role="status"></div>
        <div class="waiting" role="status" hidden>Waiting for the server…</div>
    </div>
    """,
    css=_source("chart.css"),
    js="".join(map(_source, _SCRIPTS)),
    isolate_styles=False,
)


@dataclass(frozen=True)
class Handles:
    """Points of a 2-D figure that the visitor may drag. The figure draws them itself."""

    points: Sequence[Sequence[float]]
    base: str  # names what is being edited: moves made under another name are dropped
    grid: Sequence[float] | None = None  # what moves are rounded to, along each axis
    # What a click does: nothing, add a point of this class, "flip" or "delete".
    tool: int | str | None = None
    labels: Sequence[int] = ()
    classes: int = 0
    legend_width: int = 600  # pixels kept free for the legend, so that the axes never move


def dragged(key: str, start: Sequence[Sequence[float]]) -> Handles:
    """The handles of the chart `key`: at `start`, until the visitor moves them."""
    base = repr([[float(value) for value in point] for point in start])
    edit = last_edit(key)
    points = edit["steps"][-1]["points"] if edit.get("base") == base else start
    return Handles([tuple(map(float, point)) for point in points], base)


def last_edit(key: str) -> dict[str, Any]:
    """What the chart `key` last sent; chart_editor.js describes it."""
    return st.session_state.get(key, {}).get("edit") or {}


def show_chart(
    figure: Figure,
    key: str,
    alt: str,
    height: int = 380,
    handles: Handles | None = None,
    on_edit: Callable[[], None] = lambda: None,
    notes: Sequence[str] = (),
) -> None:
    """`alt` describes the figure to a screen reader, and `notes` go below it."""
    # Declaring a folder makes Streamlit serve it, so plotly.js needs no CDN.
    assets = declare_component("plotly", path=_PLOTLY)
    data = {
        "figure": to_json(figure),
        "plotly": f"component/{assets.name}/plotly.min.js",
        "height": height,
        "alt": alt,
        "edit": handles and vars(handles) | _receipt(last_edit(key), handles.base),
    }
    _COMPONENT(key=key, data=data, height=height, on_edit_change=on_edit)
    if notes:
        st.caption(" ".join(notes))


def _receipt(edit: dict[str, Any], base: str) -> dict[str, Any]:
    if edit.get("base") != base:
        return {}
    return {"client": edit["client"], "ack": edit["steps"][-1]["sequence"]}
