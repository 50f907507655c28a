"""Evaluate: how good the model is on rows it has not seen, and which settings are best."""

import streamlit as st

from svmcore.ui import evaluation, fitted, shell
from svmcore.ui.downloads import take_away
from svmcore.ui.text import literal

TABS = {
    "Scores": evaluation.scores_tab,
    "Tuning": evaluation.tuning_tab,
    "Features": evaluation.features_tab,
    "Rows to review": evaluation.review_tab,
}

experiment = shell.open_page("Evaluate")
with st.container():
    result = fitted.result()

heading = st.container(horizontal=True, vertical_alignment="center")
heading.header(literal(experiment.source.title), anchor=False)

tabs = st.tabs(list(TABS), key="evaluate", on_change="rerun")
for show, tab in zip(TABS.values(), tabs, strict=True):
    if tab.open:
        with tab:
            show(result)

# Last, so that the downloads include what the open tab has just measured.
with heading:
    take_away(result)
