"""The entry point, and the Margin page: where the boundary is, and which rows hold it up."""

from svmcore.ui.host.pushes import load_latest

load_latest(__file__)  # before the other imports, which a push may have changed

import streamlit as st

from svmcore.experiment.result import Result
from svmcore.experiment.sources import Drawn
from svmcore.ui.margin import canvas, editor, panels, plot_area, toolbar
from svmcore.ui.page import begin_page
from svmcore.ui.shell import fitted, state

HEADLINE_WIDTH = 400  # fixed, so that a changing verdict never rearranges the controls beside it

draw_frame = begin_page("Margin", toolbar.figure_menu)
experiment = state.current()
if not fitted.is_quick():  # otherwise the plot goes first, since it is what the visitor waits for
    draw_frame()

if isinstance(experiment.source, Drawn) and isinstance(fitted.dataset_or_reason(), str):
    # Points that are too few to fit still get their canvas, in the same place.
    state.set_editing(True)
    outcome = None
    st.empty()
else:
    outcome = fitted.outcome()
    if experiment.view.plot != "data":  # points are edited in the data view alone
        state.set_editing(False)
result = outcome if isinstance(outcome, Result) else None
points, compact = canvas.drawing(), experiment.view.compact

bar = st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center")
headline = bar.container(width=HEADLINE_WIDTH)
with bar.container(horizontal=True, vertical_alignment="center", width="content"):
    if compact:
        toolbar.compact_controls(points)
    else:
        toolbar.view_controls(outcome, editable=points is not None)
editing = experiment.view.plot == "data" if compact else state.editing()
edited = points if editing else None
tool, second_row = None, not compact and toolbar.has_second_row(outcome, edited)
if second_row:
    tool = toolbar.second_row(outcome, edited)
else:
    st.empty()  # keeps the plot's place in the page, so that it stays mounted

below = st.container(gap="xsmall")
plot, *beside = below.columns([2, 1] if edited and not compact else 1)
facts = below.container(gap="xxsmall")
places = plot_area.Places(headline, facts, plot_area.height_beside(second_row))
selected = panels.selected_row(result) if result else None
with plot:
    if edited and len(edited.columns) == 2:
        plot_area.show_editable_plot(outcome, places, selected, tool)
    else:
        plot_area.show_plot(outcome, places, selected)
draw_frame()

if edited and beside:
    with beside[0]:
        editor.points_table(edited, places.height)
if compact and edited and len(edited.columns) == 2:
    st.caption("Drag any point, and the boundary follows.")
if result and not compact:
    with below:
        panels.show_panels(result, result.pair(experiment.view.pair))
