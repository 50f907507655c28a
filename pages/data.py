"""Data: what was read, what was changed, and which columns are used."""

from svmcore.ui.host.pushes import load_latest

load_latest(__file__)  # before the other imports, which a push may have changed

import numpy as np
import pandas as pd
import streamlit as st

from svmcore.data.dataset import Dataset
from svmcore.experiment.column_table import PREVIEW_COLUMNS, notes_on, preview
from svmcore.experiment.sources import Absent, Drawn, Upload
from svmcore.ui.data.columns import show_columns
from svmcore.ui.page import open_page
from svmcore.ui.shell import fitted, leak_flag, uploads
from svmcore.ui.widgets.file_input import Incoming
from svmcore.ui.widgets.text import literal, show_list, show_table
from svmcore.wording import counted

MAX_NOTES_SHOWN = 25

experiment = open_page("Data")
source = experiment.source
if isinstance(source, Absent | Drawn):
    fitted.dataset()  # these have no table until they have two classes
table, dataset = source.table, fitted.dataset_or_reason()
rows, columns = table.frame.shape

with st.container(horizontal=True, vertical_alignment="center"):
    st.header(literal(source.title), anchor=False)
    if isinstance(source, Upload):
        uploads.FILE_INPUT.reading_menu("reading", Incoming.again(source), table)
if isinstance(dataset, str):
    st.error(literal(dataset), icon=":material/error:")
else:
    with st.container():
        leak_flag.flag_leaks(dataset)

shown = preview(table)
size = f"{counted(rows, 'row')} and {counted(columns, 'column')}."
if len(shown) < rows or columns > PREVIEW_COLUMNS:
    part = counted(len(shown), "row"), counted(min(columns, PREVIEW_COLUMNS), "column")
    size += f" The first {part[0]} and {part[1]} are shown."
st.caption(size)
show_table(shown, digits=10, most=7, alt="Rows")

left, right = st.columns([5, 2], gap="medium")
with left:
    st.subheader("Columns", anchor=False)
    show_columns(experiment)
if isinstance(dataset, Dataset):
    with right:
        st.subheader("Classes", anchor=False)
        classes = pd.DataFrame({"Class": dataset.classes, "Rows": np.bincount(dataset.y)})
        if len(classes) == 2:
            classes["y"] = [-1, 1]
        show_table(classes, alt="Rows in each class")

st.subheader("What was skipped or converted", anchor=False)
if notes := notes_on(experiment, dataset if isinstance(dataset, Dataset) else None):
    many = len(notes) > MAX_NOTES_SHOWN
    st.caption(counted(len(notes), "note") + (": scroll for the rest." if many else "."))
    with st.container(border=True, height=480 if many else "content"):
        show_list(notes)
else:
    st.caption("Nothing. Every row and cell is used as it stands.")
