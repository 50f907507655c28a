"""An upload as the new experiment. One that cannot be used leaves the current one as it was."""

from dataclasses import dataclass, replace

import streamlit as st

from svmcore.errors import MarginLabError
from svmcore.experiment.experiment import Experiment, classes_of, first_roles
from svmcore.experiment.formats.saved import from_saved
from svmcore.experiment.sources import Absent, Upload, digest
from svmcore.ui.shell import state
from svmcore.ui.widgets.file_input import FileInput, Incoming
from svmcore.ui.widgets.text import literal

FILE_INPUT = FileInput("incoming")


@dataclass(frozen=True)
class Rejected:
    file: Incoming
    reason: str
    experiment: Experiment | None  # if the file could at least be read


def take_in(file: Incoming) -> None:
    before, after = state.current(), None
    try:
        after = _opened(file, before)
        if not _is_saved(file):
            after.dataset()
    except MarginLabError as error:
        st.session_state["rejected"] = Rejected(file, str(error), after)
        return
    state.adopt(after)
    if _is_another_file(before, after) and not _is_saved(file):
        state.notify(
            "This is not the data that the link was made with. The kernel and margin are the "
            "link's, but the columns were guessed afresh."
        )


def show_rejection() -> None:
    rejected: Rejected | None = st.session_state.get("rejected")
    if rejected is None:
        return
    file, experiment = rejected.file, rejected.experiment
    title = literal(file.refusal_title)
    st.error(literal(rejected.reason), title=title, icon=":material/error:")
    with st.container(horizontal=True):
        if experiment is not None:
            st.button("Open it and choose the columns", on_click=state.adopt, args=(experiment,))
        if not _is_saved(file):
            with st.popover("Read it differently"):
                table = experiment.source.table if experiment else None
                FILE_INPUT.reading_controls("retry", file, table)
        st.button(
            "Dismiss", type="tertiary", on_click=st.session_state.pop, args=("rejected", None)
        )


def _is_saved(file: Incoming) -> bool:
    return file.title.lower().endswith(".json")


def _opened(file: Incoming, before: Experiment) -> Experiment:
    if _is_saved(file):
        return from_saved(bytes(file.content))
    if file.corrections is None:
        # A link's settings wait for their file, even if another has been tried first.
        wanted = st.session_state.get("wanted")
        if wanted and wanted.source.is_(digest(file.content)):
            before = st.session_state.pop("wanted")
        return before.with_file(file.title, file.content)
    upload = Upload.read(file.title, file.content, file.corrections)
    after = Experiment.on_table(upload)
    if not (isinstance(before.source, Upload) and before.source.digest == upload.digest):
        return after
    # The same file, read differently: the settings stay, and the roles too if the columns do.
    if before.roles and before.source.table.frame.dtypes.equals(upload.table.frame.dtypes):
        roles = before.roles
        if roles.positive not in classes_of(upload.table, roles.label):
            roles = replace(roles, positive=first_roles(upload.table, roles.label).positive)
        after = replace(after, roles=roles)
    return replace(after, settings=before.settings)


def _is_another_file(before: Experiment, after: Experiment) -> bool:
    wanted, given = before.source, after.source
    return isinstance(wanted, Absent) and isinstance(given, Upload) and not wanted.is_(given.digest)
