"""The sidebar's controls for a table: its file, its label and its features."""

from dataclasses import replace

import streamlit as st

from svmcore.data.dataset import Dataset
from svmcore.data.roles import guess_roles
from svmcore.experiment.experiment import View, first_roles
from svmcore.experiment.sources import Upload
from svmcore.ui.shell import fitted, state
from svmcore.ui.shell.uploads import FILE_INPUT
from svmcore.ui.widgets.controls import bound, select
from svmcore.wording import counted


def upload_controls() -> None:
    source = state.current().source
    FILE_INPUT.uploader(
        "CSV, Excel or LIBSVM file",
        "upload",
        help="It needs a column of classes. The server keeps it only while you are here.",
    )
    if isinstance(source, Upload):
        st.text(f"{source.title}: {counted(len(source.table.frame), 'row')}")


def column_controls() -> None:
    experiment = state.current()
    if (roles := experiment.roles) is None:
        return
    columns = list(experiment.source.table.frame.columns)
    help = "The column that holds each row's class."
    select("Label", "label", roles.label, {name: name for name in columns}, _relabel, help=help)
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


def _relabel(label: str) -> None:
    experiment = state.current()
    table, before = experiment.source.table, experiment.roles
    roles = first_roles(table, label)
    if before and before.features != guess_roles(table, before.label).features:
        # The user chose the features, so they stay.
        roles = replace(roles, features=tuple(f for f in before.features if f != label))
    state.adopt(replace(experiment, roles=roles, view=View(experiment.view.plot)))


def _reassign(**changes: object) -> None:
    experiment = state.current()
    if experiment.roles:
        roles = replace(experiment.roles, **changes)  # type: ignore[arg-type]
        state.adopt(replace(experiment, roles=roles).with_view(up=None))
