"""The Margin page's plot with its verdict and facts: the part that reruns alone during a drag."""

from dataclasses import replace

import streamlit as st

from svmcore.experiment.column_table import notes_on
from svmcore.experiment.result import Outcome, Refusal, Result
from svmcore.experiment.verdict import (
    boundary_equation,
    caveats,
    model_facts,
    refusal_text,
    route_text,
    unsolved_note,
    verdict,
)
from svmcore.plots.plane import canvas_figure
from svmcore.plots.views import TITLES, plots_for, scene_of, shown_plot
from svmcore.ui.host import work
from svmcore.ui.margin import editor
from svmcore.ui.shell import fitted, state
from svmcore.ui.widgets.chart import show_chart
from svmcore.ui.widgets.controls import bound, choice, select
from svmcore.ui.widgets.text import literal, show_facts
from svmcore.wording import counted

HEIGHT = 440
CHART = "margin_plot"
MAX_NOTES = 2


def view_controls(found: Outcome | None) -> int | str | None:
    """The choice of picture and the editing tools. Returns the tool, or None if not editing."""
    editor.canvas().unsettled = False  # this is drawn only when the whole page is
    view, points = state.current().view, editor.drawing()
    plots = plots_for(found.X.shape[1]) if isinstance(found, Result) else ()
    editing = points is not None and st.session_state.get("editing", False)
    with st.container(horizontal=True, vertical_alignment="center"):
        if points is not None:
            help = "Click to add, flip or delete a point, and drag to move one."
            bound(st.toggle, "Edit points", "edit", editing, state.set_editing, help=help)
        tool = editor.tools(points) if points is not None and editing else None
        if found is not None and len(plots) > 1 and not editing:
            choice(
                "View",
                "plot",
                shown_plot(found.X.shape[1], view),
                {plot: TITLES[plot] for plot in plots},
                lambda plot: state.change_view(plot=plot),
                label_visibility="collapsed",
                size="small",
            )
        if found is not None:
            fitted.choose_pair(found, label_visibility="collapsed")
        if found and plots and shown_plot(found.X.shape[1], view) == "margin" and not editing:
            _choose_height(found.columns)
    return tool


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


@st.fragment
def show_plot(
    found: Outcome | None, key: str, tool: int | str | None, selected: int | None
) -> None:
    """`found` is the outcome of the experiment `key`; a drag since then is fitted here."""
    board, experiment = editor.canvas(), state.current()
    if board.unsettled:
        st.rerun()
    if experiment.key != key:
        found, selected = fitted.quick_outcome(), None
    st.markdown(_headline(found))
    plot, side = st.columns([5, 2], gap="medium")
    with plot:
        _plot(found, tool, selected)
    with side:
        _summary(found)
        if found and experiment.roles:
            _notes(notes_on(experiment, found.dataset))


def _plot(found: Outcome | None, tool: int | str | None, selected: int | None) -> None:
    board, experiment = editor.canvas(), state.current()
    points = None if tool is None else editor.drawing()
    planar = len(points.columns if points else found.columns if found else ()) == 2
    edit = editor.handles(points, tool) if points and planar and tool is not None else None
    notes: tuple[str, ...] = ()
    if found is not None:
        view = replace(experiment.view, plot="data") if points else experiment.view
        window, ghost = board.frame(found, edit is not None) if planar else None, board.ghost()
        key = experiment.key, view.plot, view.pair, view.up, window, id(ghost)
        scene = work.remember("scene", key, lambda: scene_of(found, view, window, ghost))
        figure, notes = scene.marking(selected), scene.notes
    elif points and planar:
        figure = canvas_figure(points, board.frame(None, True))
    else:
        return
    alt = "The rows, with the boundary and margins where they exist"
    show_chart(figure, CHART, alt, HEIGHT, edit, lambda: editor.take_edit(CHART))
    for note in notes:
        st.caption(note)


def _notes(notes: list[str]) -> None:
    for note in notes[:MAX_NOTES]:
        st.caption(f":material/info: {literal(note)}")
    if len(notes) > MAX_NOTES:
        st.caption(f"The Data page has {counted(len(notes) - MAX_NOTES, 'more note')}.")


def _headline(found: Outcome | None) -> str:
    if found is None:
        return ":gray[:material/edit:] **Nothing to solve yet**"
    if isinstance(found, Refusal):
        return f":orange[:material/block:] **{literal(refusal_text(found)[0])}**"
    pair = found.pair(state.current().view.pair)
    return f":green[:material/check_circle:] **{verdict(pair)}**"


def _summary(found: Outcome | None) -> None:
    if found is None:
        st.caption(f"{literal(fitted.dataset_or_reason())} Use the plot or the table below.")
    elif isinstance(found, Refusal):
        st.markdown(literal(refusal_text(found)[1]))
        fitted.offer_remedies(found)
    else:
        pair = found.pair(state.current().view.pair)
        if equation := boundary_equation(found, pair):
            st.markdown(f"Boundary: {literal(equation)}")
        show_facts(model_facts(found, pair))
        st.caption(route_text(pair))
        if note := unsolved_note(found):
            st.caption(f":orange[:material/block:] {literal(note)}")
        st.caption(" ".join([f"Distances are in {found.units}.", *caveats(pair)]))
        if pair.solution.norm == 0:
            st.caption("No direction beats giving every row the same f(x) with this kernel and C.")
            fitted.offer_remedies(found)
