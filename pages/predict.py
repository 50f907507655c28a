"""Predict: what the model says about new rows, and why."""

from svmcore.ui.host.pushes import load_latest

load_latest(__file__)  # before the other imports, which a push may have changed

import streamlit as st

from svmcore.ui.predict.explanation import show_explanation
from svmcore.ui.predict.scoring import file_to_score, show_scored
from svmcore.ui.predict.typed_row import typed_row
from svmcore.ui.shell import fitted, frame
from svmcore.ui.shell.long_work import Invitation
from svmcore.ui.widgets.controls import show_tabs
from svmcore.ui.widgets.text import literal

experiment = frame.open_page("Predict")
with st.container():
    result = fitted.result()
source = experiment.source

with st.container(horizontal=True):
    st.header(f"Predict “{literal(result.dataset.label)}”", anchor=False)


def typed() -> None:
    show_explanation(result, typed_row(result), "typed")


def uploaded() -> None:
    if file := file_to_score():
        show_scored(result, file.table, file.title, "file", (file.digest, file.options))


def own() -> None:
    invitation = Invitation(
        "Predict every row of the table that the model was fitted on, including any without a "
        "label. With this many rows that can take a while.",
        "Score the rows",
    )
    show_scored(result, source.table, source.title, "own", invitation=invitation)


show_tabs(
    "predict",
    {
        "row": ("Type a row", typed),
        "file": ("Score a file", uploaded),
        "own": ("Training rows", own),
    },
)
