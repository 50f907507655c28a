"""The Margin page's plot with its verdict and facts: the part that reruns alone during a drag."""

from dataclasses import dataclass, replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from svmcore.experiment.result import Outcome, Result
from svmcore.experiment.sources import Drawn
from svmcore.plots.layers import layered, layers_of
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
# Pixels. The plot gives way to what else is on the page, so that a window 900 pixels high also
# shows the α table's first three rows.
HEIGHT = 515
SECOND_ROW = 50  # of controls
LESSON = 64
TABLE_FACTS = 24  # the names of a table's classes and columns take another line
COMPACT_HEIGHT = 420
_ALT = "The rows, with the boundary and margins where they exist"


@dataclass(frozen=True)
class Places:
    """Where on the page the words around the plot go, and the height that they leave it."""

    headline: DeltaGenerator
    facts: DeltaGenerator
    height: int


@dataclass(frozen=True)
class _Editing:
    points: Drawn
    window: Window
    handles: Handles
    dragging: bool


def height_beside(second_row: bool) -> int:
    experiment = state.current()
    if experiment.view.compact:
        return COMPACT_HEIGHT
    others = SECOND_ROW * second_row + LESSON * bool(experiment.view.lesson)
    return HEIGHT - others - TABLE_FACTS * bool(experiment.roles)


def show_plot(found: Outcome | None, places: Places, selected: int | None) -> None:
    canvas().release()
    with st.container():  # in the place of the fragment's own, so that the chart stays mounted
        _plot(found, places, selected)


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
    _plot(found, places, selected, _Editing(points, window, handles, dragging))


def _plot(
    found: Outcome | None, places: Places, selected: int | None, editing: _Editing | None = None
) -> None:
    figure, notes, canvas().layers = None, tuple[str, ...](), ()
    if found is not None:
        figure, notes = _figure(found, editing.window if editing else None, selected)
    elif editing:
        figure = canvas_figure(editing.points, editing.window)
    if figure:
        handles = editing.handles if editing else None
        if handles and handles.grid:
            figure = with_grid(figure, handles.grid)
        show_chart(figure, CHART, _ALT, places.height, handles, lambda: take_edit(CHART))
    with places.headline:
        summary.show_headline(found)
    with places.facts:
        summary.show_summary(found, notes, dragging=bool(editing and editing.dragging))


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
    canvas().layers = layers_of(scene)
    scene = layered(scene, found, view)
    return scene.marking(selected if isinstance(found, Result) else None), scene.notes
