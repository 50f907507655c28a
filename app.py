"""The entry point, and the Margin page: where the boundary is, and which rows hold it up."""

import streamlit as st

from svmcore.experiment.result import Result
from svmcore.experiment.sources import Drawn
from svmcore.ui import details, editor, fitted, shell, stage

experiment = shell.open_page("Margin")

# Points that are too few to fit still get their canvas.
blank = isinstance(experiment.source, Drawn) and isinstance(fitted.dataset_or_reason(), str)
with st.container():
    outcome = None if blank else fitted.outcome()
result = outcome if isinstance(outcome, Result) else None

tool = stage.view_controls(outcome)
stage.stage(outcome, experiment.key, tool, details.selected_row(result) if result else None)

points = editor.drawing()
titles = ["α table", "Decision values", "Certificate"] if result else []
if result and result.settings.kernel == "linear":
    titles.append("Weights")
if points is not None:
    titles.append("Points")
if not titles:
    st.stop()

for title, tab in zip(titles, st.tabs(titles, key="detail", on_change="rerun"), strict=True):
    if not tab.open:
        continue
    with tab:
        if title == "Points" and points is not None:
            editor.points_table(points)
        elif result is not None:
            details.PANELS[title](result, result.pair(experiment.view.pair))
