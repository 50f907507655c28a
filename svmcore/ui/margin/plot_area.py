"""The Margin page's plot with its verdict and facts: the part that reruns alone during a drag."""

from dataclasses import dataclass, replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from svmcore.experiment.result import Outcome, Result
from svmcore.experiment.sources import Drawn
from svmcore.plots.layers import layered
from svmcore.plots.plane import canvas_figure
from svmcore.plots.points import legend_width
from svmcore.plots.style import Figure
from svmcore.plots.views import scene_of
from svmcore.plots.window import Window, with_grid
from svmcore.ui.host import estimates, work
from svmcore.ui.margin import editor, summary
from svmcore.ui.margin.canvas import canvas, drawing, take_edit
from svmcore.ui.shell import fitted, state
from svmcore.ui.widgets.chart import Handles, show_chart

CHART = "margin_plot"
# These leave the top of the α table in view in a window 900 pixels high.
HEIGHT = 520
HEIGHT_BELOW_TOOLS = 480
COMPACT_HEIGHT = 420
_ALT = "The rows, with the boundary and margins where they exist"


@dataclass(frozen=True)
class Places:
    """Where on the page the words around the plot go."""

    headline: DeltaGenerator
    facts: DeltaGenerator


def show_plot(found: Outcome | None, places: Places, selected: int | None) -> None:
    canvas().release()
    with st.container():  # in the place of the fragment's own, so that the chart stays mounted
        notes = _plot(found, selected)
    _words(found, places, notes, dragging=False)


def show_editable_plot(
    found: Outcome | None, places: Places, selected: int | None, tool: editor.Tool
) -> None:
    canvas().unsettled = False
    _edited_plot(found, state.current().key, places, selected, tool)


@st.fragment
def _edited_plot(
    found: Outcome | None, key: str, places: Places, selected: int | None, tool: editor.Tool
) -> None:
    """`found` is the outcome of the experiment `key`; a drag since then is fitted here."""
    board, points = canvas(), drawing()
    if board.unsettled or points is None:
        st.rerun()
    if dragging := state.current().key != key:
        found, selected = fitted.quick_outcome(), None
    window = board.held_window(found, points)
    handles = Handles(
        points.points,
        board.name,
        window.grid() if tool is not None and editor.snapping() else None,
        tool,
        points.labels,
        len(points.classes),
        legend_width(points.classes),
    )
    _words(found, places, _plot(found, selected, points, window, handles), dragging)


def _plot(
    found: Outcome | None,
    selected: int | None,
    points: Drawn | None = None,
    window: Window | None = None,
    handles: Handles | None = None,
) -> tuple[str, ...]:
    """Draw the chart, and return its notes."""
    notes: tuple[str, ...] = ()
    if found is not None:
        figure, notes = _figure(found, window, selected)
    elif points and window:
        figure = canvas_figure(points, window)
    else:
        return notes
    if handles and handles.grid:
        figure = with_grid(figure, handles.grid)
    view = state.current().view
    second_row = handles or (found and (len(found.dataset.classes) > 2 or found.X.shape[1] > 2))
    height = COMPACT_HEIGHT if view.compact else HEIGHT_BELOW_TOOLS if second_row else HEIGHT
    show_chart(figure, CHART, _ALT, height, handles, lambda: take_edit(CHART))
    return notes


def _figure(
    found: Outcome, window: Window | None, selected: int | None
) -> tuple[Figure, tuple[str, ...]]:
    experiment = state.current()
    view = replace(experiment.view, plot="data") if window else experiment.view
    ghost_key, ghost = canvas().ghost()
    scene = work.remember(
        "scene",
        (experiment.key, view.plot, view.pair, view.up, window, ghost_key),
        lambda: scene_of(found, view, window, ghost),
        estimates.table(*found.X.shape),
    )
    scene = layered(scene, found, view)
    return scene.marking(selected if isinstance(found, Result) else None), scene.notes


def _words(found: Outcome | None, places: Places, notes: tuple[str, ...], dragging: bool) -> None:
    with places.headline:
        summary.show_headline(found)
    with places.facts:
        summary.show_summary(found, notes, dragging)
