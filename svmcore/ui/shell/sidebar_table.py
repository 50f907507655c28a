"""The sidebar's controls for a table: its file, its label and its features."""

from dataclasses import replace
from typing import Any

import streamlit as st

from svmcore.data.dataset import Dataset
from svmcore.experiment.corrections import with_label, with_roles
from svmcore.experiment.sources import Upload
from svmcore.ui.shell import fitted, state
from svmcore.ui.shell.uploads import FILE_INPUT, SIDEBAR_UPLOADER, show_rejection
from svmcore.ui.widgets.controls import bound, select
from svmcore.wording import counted


def upload_controls() -> None:
    source = state.current().source
    FILE_INPUT.uploader(
        "A table: CSV, Excel and others",
        SIDEBAR_UPLOADER,
        help="CSV, Excel, OpenDocument, Parquet, ARFF, MATLAB or LIBSVM, with a column of classes. "
        "The server keeps it only while you are here.",
    )
    show_rejection(in_sidebar=True)
    if isinstance(source, Upload):
        st.text(f"{source.title}: {counted(len(source.table.frame), 'row')}")


def column_controls() -> None:
    experiment = state.current()
    if (roles := experiment.roles) is None:
        return
    columns = list(experiment.source.table.frame.columns)
    help = "The column that holds each row's class."
    select("Label", "label", roles.label, {name: name for name in columns}, relabel, help=help)
    dataset = fitted.dataset_or_reason()
    if isinstance(dataset, Dataset) and len(dataset.classes) == 2:
        select(
            "Class +1",
            "positive",
            dataset.classes[1],
            {name: name for name in sorted(dataset.classes)},
            lambda positive: _reassign(positive=positive),
            help="The class on the side where f(x) is positive.",
        )
    candidates = [name for name in columns if name != roles.label]
    with st.expander(f"Features: {len(roles.features)} of {len(candidates)}", key="feature list"):
        bound(
            st.multiselect,
            "Features",
            "features",
            list(roles.features),
            lambda names: _reassign(features=tuple(names)),
            options=candidates,
            label_visibility="collapsed",
        )


def relabel(label: str) -> None:
    """A label that has been tried on this table comes back with its features and its goal."""
    experiment = state.current()
    if (before := experiment.roles) is None:
        return
    source = repr(experiment.source)
    known, tried = st.session_state.get("labels tried", (source, {}))
    tried = (tried if known == source else {}) | {before.label: (before, experiment.goal)}
    st.session_state["labels tried"] = source, tried
    roles, goal = tried.get(label) or (with_label(experiment.source.table, before, label), None)
    state.adopt(replace(with_roles(experiment, roles), goal=goal))


def _reassign(**changes: Any) -> None:
    experiment = state.current()
    if experiment.roles:
        state.adopt(with_roles(experiment, replace(experiment.roles, **changes)))
