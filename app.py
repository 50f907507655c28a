"""The entry point, and the Margin page: where the boundary is, and which rows hold it up."""

from svmcore.ui.host.pushes import load_latest

load_latest(__file__)  # before the other imports, which a push may have changed

import streamlit as st

from svmcore.experiment.result import Result
from svmcore.experiment.sources import Drawn
from svmcore.ui.margin import editor, panels, plot_area
from svmcore.ui.shell import fitted, frame, state

draw_frame = frame.begin_page("Margin")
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
result = outcome if isinstance(outcome, Result) else None

tool = plot_area.view_controls(outcome)
plot_area.show_plot(outcome, experiment.key, tool, panels.selected_row(result) if result else None)
draw_frame()

below = st.container()
if tool is not None and (points := editor.drawing()):
    table, below = below.columns([2, 5], gap="medium")
    with table:
        editor.points_table(points)
if result:
    with below:
        panels.show_panels(result, result.pair(experiment.view.pair))
