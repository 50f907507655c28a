"""The controls above the plot: editing, the view, and what a figure shows."""

from contextlib import suppress

import streamlit as st

from svmcore.errors import FormatError
from svmcore.experiment.formats.link import to_link
from svmcore.experiment.result import Outcome, Result
from svmcore.experiment.sources import Drawn
from svmcore.plots import layers
from svmcore.plots.views import TITLES, plots_for, shown_plot
from svmcore.ui.margin import editor
from svmcore.ui.margin.canvas import canvas
from svmcore.ui.margin.plot_area import CHART
from svmcore.ui.shell import fitted, state
from svmcore.ui.widgets.browser_button import picture_button
from svmcore.ui.widgets.controls import bound, choice, select

_ROW_LABELS = "numbered"


def view_controls(found: Outcome | None, editable: bool) -> None:
    if editable:
        st.toggle(
            "Edit points",
            key=state.EDITING,
            on_change=_show_data_view,
            help="Click to add, flip or delete a point, and drag to move one.",
            persist_state="session",
        )
    if state.can_undo() and not (editable and state.editing()):
        editor.undo_button()
    if isinstance(found, Result) and len(plots := plots_for(found)) > 1:
        shown, titles = shown_plot(found, state.current().view), {p: TITLES[p] for p in plots}
        choice(
            "View",
            "plot",
            shown,
            titles,
            lambda plot: state.change_view(plot=plot),
            label_visibility="collapsed",
            size="small",
        )


def has_second_row(found: Outcome | None, edited: Drawn | None) -> bool:
    return bool(edited or _is_measured(found) or (found and len(found.dataset.classes) > 2))


def second_row(found: Outcome | None, edited: Drawn | None) -> editor.Tool:
    """The editing tools, the pair of classes and the vertical axis, where any applies."""
    with st.container(horizontal=True, vertical_alignment="center"):
        tool = editor.tools(edited) if edited else None
        if found is not None:
            fitted.choose_pair(found)
            if _is_measured(found) and not edited:
                _choose_height(found.columns)
    return tool


def compact_controls(points: Drawn | None) -> None:
    if points and len(points.columns) == 2 and state.current().view.plot == "data":
        editor.undo_button()
    with suppress(FormatError):
        whole = to_link(state.current().with_view(compact=False), state.came_in_link())
        st.link_button("Open in Margin Lab", f"{st.context.url or ''}?{whole}", size="small")


def figure_menu() -> None:
    menu = st.popover(
        "Figure", icon=":material/image:", key="figure", on_change="rerun", size="small"
    )
    if menu.open:
        with menu:
            _figure_options()


def _is_measured(found: Outcome | None) -> bool:
    return isinstance(found, Result) and shown_plot(found, state.current().view) == "margin"


def _choose_height(columns: list[str]) -> None:
    up = state.current().view.up
    titles = {-1: "Up: the leading direction"} | {i: f"Up: {c}" for i, c in enumerate(columns)}
    select(
        "Vertical axis",
        "up",
        up if up in titles else -1,
        titles,
        lambda column: state.change_view(up=column if column >= 0 else None),
        label_visibility="collapsed",
        width=260,
    )


def _show_data_view() -> None:
    if state.editing():
        state.change_view(plot="data")


def _figure_options() -> None:
    with st.container(width=330):
        if offered := canvas().layers:
            _choose_layers(offered)
        with st.container(horizontal=True):
            picture_button("Download SVG", CHART, "svg")
            picture_button("Download PNG", CHART, "png")
        st.caption("For slides: the plot as it is now, with large type.")


def _choose_layers(offered: tuple[str, ...]) -> None:
    """A layer that this plot lacks stays as it was chosen for the others."""
    view = state.current().view
    titles = {name: layers.TITLES[name] for name in offered} | {_ROW_LABELS: "Row labels"}
    shown = [name for name in offered if name not in view.hidden] + [_ROW_LABELS] * view.numbered

    def change(chosen: list[str]) -> None:
        off = {*view.hidden, *offered}.difference(chosen)
        hidden = tuple(name for name in layers.TITLES if name in off)
        state.change_view(hidden=hidden, numbered=_ROW_LABELS in chosen)

    bound(
        st.pills,
        "Layers",
        "layers",
        shown,
        change,
        options=list(titles),
        format_func=lambda name: titles.get(str(name), name),
        selection_mode="multi",
    )
