"""Predict: what the model says about new rows, and why."""

from svmcore.ui.host.pushes import load_latest

load_latest(__file__)  # before the other imports, which a push may have changed

from functools import partial

import streamlit as st

from svmcore.experiment.rule_words import rule_text
from svmcore.experiment.sources import Upload, cells_of
from svmcore.ui.page import open_page
from svmcore.ui.predict import model_file
from svmcore.ui.predict.explanation import show_explanation
from svmcore.ui.predict.scoring import Rows, file_to_score, show_scored
from svmcore.ui.predict.typed_row import typed_row
from svmcore.ui.shell import leak_flag
from svmcore.ui.shell.long_work import Invitation
from svmcore.ui.shell.tabs import Panels, show_tabs
from svmcore.ui.widgets.text import literal

source = open_page("Predict").source
heading = st.container(horizontal=True, vertical_alignment="center")
with heading:
    title = st.empty()
    title.header("Predict", anchor=False)
with st.container():
    opened = model_file.opened_model()
    # Before the fit, since a saved model can be opened even where the experiment has none.
    with heading:
        model_file.open_button()
    answering = opened or model_file.fitted_model()
    if opened:
        model_file.describe_opened(opened.model)
title.header(f"Predict “{literal(answering.model.label)}”", anchor=False)
if not opened:
    with heading:
        model_file.download_button(answering.model)
with st.container():
    if answering.result is not None:
        leak_flag.flag_leaks(answering.result.dataset)
    if answering.model.rule.goal is not None:
        rule = rule_text(answering.model.rule, answering.model.classes)
        st.info(literal(rule), icon=":material/flag:")


def typed() -> None:
    show_explanation(answering, typed_row(answering), "typed")


def uploaded() -> None:
    if file := file_to_score(answering.model.schema):
        read = partial(file.cells, answering.model.schema)
        show_scored(answering, Rows(file.title, repr(file), read, file.shape, file.content), "file")


def own() -> None:
    invitation = Invitation(
        "Predict every row of the table that the model was fitted on, including any without a "
        "label. With this many rows that can take a while.",
        "Score the rows",
    )
    content = source.content if isinstance(source, Upload) else b""
    rows = Rows(source.title, "own", partial(cells_of, source), source.table.frame.shape, content)
    show_scored(answering, rows, "own", invitation)


panels: Panels = {"row": ("Type a row", typed), "file": ("Score a file", uploaded)}
show_tabs("predict", panels if opened else panels | {"own": ("Training rows", own)})
