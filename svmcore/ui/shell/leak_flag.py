"""The warning of a possible leak, with the buttons that settle it."""

from dataclasses import replace

import streamlit as st

from svmcore.data.dataset import Dataset
from svmcore.experiment.corrections import with_roles
from svmcore.experiment.leaks import Leak, find_leaks
from svmcore.experiment.sources import Upload
from svmcore.ui.host import estimates, work
from svmcore.ui.shell import state
from svmcore.ui.widgets.text import literal
from svmcore.wording import quoted


def leaks(dataset: Dataset) -> tuple[Leak, ...]:
    """Only a user's own table can have one."""
    experiment = state.current()
    if not isinstance(experiment.source, Upload):
        return ()
    memory = estimates.table(*dataset.features.shape)
    return work.remember("leaks", experiment.data_key, lambda: find_leaks(dataset), memory)


def flag_leaks(dataset: Dataset) -> None:
    """Each possible leak, until the visitor leaves it out or vouches for it."""
    experiment, vouched = state.current(), st.session_state.setdefault("not leaks", set())
    for leak in leaks(dataset):
        name = repr(experiment.source), leak.label, leak.feature
        if name in vouched:
            continue
        st.warning(literal(leak), title="A possible leak", icon=":material/water_drop:")
        with st.container(horizontal=True):
            label, key = f"Leave out {literal(quoted(leak.feature))}", f"leak {leak.feature}"
            st.button(label, key=key, type="primary", on_click=_leave_out, args=(leak.feature,))
            st.button("Keep it", key=f"no {key}", on_click=vouched.add, args=(name,))
        return  # one at a time keeps the page calm


def _leave_out(feature: str) -> None:
    experiment = state.current()
    if roles := experiment.roles:
        features = tuple(name for name in roles.features if name != feature)
        state.adopt(with_roles(experiment, replace(roles, features=features)))
