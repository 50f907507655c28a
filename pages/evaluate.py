"""Evaluate: how good the model is on rows it has not seen, what it gains, and which is best."""

from svmcore.ui.host.pushes import load_latest

load_latest(__file__)  # before the other imports, which a push may have changed

import streamlit as st

from svmcore.ui.evaluate import tabs
from svmcore.ui.evaluate.compare import compare_tab
from svmcore.ui.evaluate.decision import decision_tab
from svmcore.ui.evaluate.split_control import split_control
from svmcore.ui.page import open_page
from svmcore.ui.shell import fitted, leak_flag
from svmcore.ui.shell.tabs import Panels, show_tabs
from svmcore.ui.widgets.text import literal

PANELS: Panels = {
    "scores": ("Scores", tabs.scores_tab),
    "decision": ("Decision", decision_tab),
    "compare": ("Compare", compare_tab),
    "tuning": ("Tuning", tabs.tuning_tab),
    "features": ("Features", tabs.features_tab),
    "review": ("Rows to review", tabs.review_tab),
}

experiment = open_page("Evaluate")
heading = st.container(horizontal=True, vertical_alignment="center")
heading.header(literal(experiment.source.title), anchor=False)
with st.container():
    result = fitted.result()
    leak_flag.flag_leaks(result.dataset)
with heading:
    split_control(result.dataset)

show_tabs("evaluate", PANELS, result)

# Last, so that the downloads include what the open tab has just measured.
with heading:
    tabs.take_away(result)
