"""The model that the page answers with: the experiment's, or one opened from a file."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath

import streamlit as st

from svmcore.errors import FormatError
from svmcore.experiment.decision_rule import AT_THE_BOUNDARY
from svmcore.experiment.formats.saved import MAX_SAVED_MEGABYTES
from svmcore.experiment.result import Result
from svmcore.experiment.sources import digest
from svmcore.experiment.table_model import TableModel
from svmcore.ui.host import estimates, work
from svmcore.ui.shell import fitted, state, validated
from svmcore.ui.widgets.downloads import download
from svmcore.ui.widgets.file_input import FileInput, Incoming
from svmcore.ui.widgets.text import literal
from svmcore.wording import counted

FILE_INPUT = FileInput("model waiting")
_OPENED, _REFUSAL = "opened model", "model refusal"


@dataclass(frozen=True)
class Answering:
    model: TableModel
    key: str  # covers all that the answers depend on
    rows_key: str  # covers the features alone, so that a typed row outlasts a change of settings
    result: Result | None  # None for an opened model, which has no training rows

    @property
    def identifier(self) -> str | None:
        """The column that named the training rows. A saved model does not keep it."""
        roles = state.current().roles
        return roles.identifier if self.result and roles else None


def opened_model() -> Answering | None:
    """The model that the visitor has opened, if any. It is never refitted."""
    FILE_INPUT.receive(_open)
    if _OPENED not in st.session_state:
        return None
    file, key = st.session_state[_OPENED]
    return Answering(_loaded(file, key), key, key, None)


def fitted_model() -> Answering:
    """The experiment's model. Ends the page if there is none."""
    experiment, result = state.current(), fitted.result()
    held = validated.held_out(result)
    if isinstance(held, str) and experiment.goal and len(result.dataset.classes) == 2:
        text = f"The goal's threshold comes from held-out rows, and there are none. {held}"
        st.warning(literal(text), icon=":material/block:")
        if st.button("Drop the goal", type="primary"):
            state.adopt(replace(experiment, goal=None))
            st.rerun()
        st.stop()
    rule = AT_THE_BOUNDARY if isinstance(held, str) else held.rule(experiment.goal)
    key = digest(repr((experiment.key, rule)).encode())
    make = partial(TableModel.of, result, experiment.source.table, rule)
    model = work.remember("table model", key, make, estimates.table_model(result))
    return Answering(model, key, experiment.rows_key, result)


def open_button() -> None:
    with st.popover("Open a model", icon=":material/folder_open:", size="small"):
        label = "A model from “Download the model” or `margin-lab fit`"
        FILE_INPUT.uploader(label, "model upload", max_upload_size=MAX_SAVED_MEGABYTES)
        if refusal := st.session_state.get(_REFUSAL):
            title, reason = map(literal, refusal)
            st.error(reason, title=title, icon=":material/error:")


def download_button(model: TableModel) -> None:
    linear = model.settings.kernel == "linear"
    rows = "no training rows" if linear else "no training rows but the support vectors"
    download(
        "Download the model",
        model.to_json,
        f"{PurePath(state.current().source.title).stem}_model.json",
        estimates.model_file(model.functions.points.size),
        help=f"JSON, to open here or with load_model. It holds the names of the columns, classes "
        f"and categories, each feature's typical value and scale, the decision rule, and {rows}.",
    )


def describe_opened(model: TableModel) -> None:
    file, _ = st.session_state[_OPENED]
    with st.container(horizontal=True, vertical_alignment="center"):
        size = counted(len(model.features), "feature")
        text = f"**{literal(file.title)}**, with {size}. The sidebar has no effect on it."
        st.markdown(f":material/deployed_code: {text}", width="content")
        st.button(
            "Close the model",
            type="tertiary",
            icon=":material/close:",
            on_click=st.session_state.pop,
            args=(_OPENED, None),
        )


def _open(file: Incoming) -> None:
    st.session_state.pop(_REFUSAL, None)
    key = digest(file.content)
    try:
        _loaded(file, key)
    except FormatError as error:
        st.session_state[_REFUSAL] = file.refusal_title, str(error)
    else:
        st.session_state[_OPENED] = file, key


def _loaded(file: Incoming, key: str) -> TableModel:
    memory = estimates.model_file(len(file.content) // estimates.JSON_LETTERS_A_NUMBER)
    return work.remember(_OPENED, key, lambda: TableModel.from_json(bytes(file.content)), memory)
