"""Evaluate: how good the model is on rows it has not seen, and which settings are best."""

import streamlit as st

from svmcore.ui import evaluation, fitted, shell
from svmcore.ui.controls import Panels, show_tabs
from svmcore.ui.text import literal

PANELS: Panels = {
    "scores": ("Scores", evaluation.scores_tab),
    "tuning": ("Tuning", evaluation.tuning_tab),
    "features": ("Features", evaluation.features_tab),
    "review": ("Rows to review", evaluation.review_tab),
}

experiment = shell.open_page("Evaluate")
with st.container():
    result = fitted.result()

heading = st.container(horizontal=True, vertical_alignment="center")
heading.header(literal(experiment.source.title), anchor=False)

show_tabs("evaluate", PANELS, result)

# Last, so that the downloads include what the open tab has just measured.
with heading:
    evaluation.take_away(result)
