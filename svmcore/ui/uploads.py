"""Taking in a file. One that cannot be used leaves the current experiment as it was."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import ceil

import streamlit as st

from svmcore.data.limits import MAX_MEGABYTES
from svmcore.data.reading import ENCODINGS, SEPARATORS
from svmcore.data.table import ReadOptions, Table
from svmcore.errors import MarginLabError
from svmcore.experiment.experiment import Experiment, first_roles
from svmcore.experiment.saved import MAX_SAVED_BYTES, from_saved
from svmcore.experiment.sources import Absent, Upload
from svmcore.ui import state, work
from svmcore.ui.controls import Titles, select
from svmcore.ui.text import literal

HEAVY_BYTES = 2 * 2**20


@dataclass(frozen=True)
class Incoming:
    title: str
    content: bytes
    options: ReadOptions | None = None  # the user's corrections


@dataclass(frozen=True)
class Rejected:
    file: Incoming
    reason: str
    experiment: Experiment | None  # if the file could at least be read


def uploader(label: str, name: str, help: str, saved: bool = False) -> None:
    # A fresh key empties the widget, which frees Streamlit's copy and lets a file be sent again.
    key = f"{name} {st.session_state.get('uploads', 0)}"

    def queue() -> None:
        if file := st.session_state[key]:
            st.session_state["incoming"] = Incoming(file.name, file.getvalue())
            st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1

    limit = ceil(MAX_SAVED_BYTES / 2**20) if saved else MAX_MEGABYTES
    types = ["json"] if saved else None
    st.file_uploader(label, types, key=key, help=help, on_change=queue, max_upload_size=limit)


def receive() -> None:
    """Open the file that is waiting, if there is one."""
    file: Incoming | None = st.session_state.get("incoming")
    if file is None:
        return
    before, after = state.current(), None
    heavy = len(file.content) > HEAVY_BYTES
    # Reading the state while waiting lets Streamlit end a run that has been superseded.
    with st.spinner("Reading the file"), work.in_turn(heavy, state.current):
        try:
            after = _opened(file, before)
            if not _is_saved(file):
                after.dataset()
        except MarginLabError as error:
            st.session_state["rejected"] = Rejected(file, str(error), after)
        else:
            state.adopt(after)
            if _is_another_file(before, after):
                state.notify(
                    f"This is not the same file as the link's “{before.source.title}”. The "
                    "kernel and margin are the link's, but the columns were guessed afresh."
                )
    del st.session_state["incoming"]


def show_rejection() -> None:
    rejected: Rejected | None = st.session_state.get("rejected")
    if rejected is None:
        return
    file, experiment = rejected.file, rejected.experiment
    title = literal(f"“{file.title}” was not opened")
    st.error(literal(rejected.reason), title=title, icon=":material/error:")
    with st.container(horizontal=True):
        if experiment is not None:
            st.button("Open it and choose the columns", on_click=state.adopt, args=(experiment,))
        if not _is_saved(file):
            with st.popover("Read it differently"):
                table = experiment.source.table if experiment else None
                reading_controls("retry", file, table)
        st.button("Dismiss", type="tertiary", on_click=st.session_state.pop, args=("rejected",))


def as_incoming(source: Upload) -> Incoming:
    """An open file, with the corrections that the user has made to its reading."""
    corrections = st.session_state.get("corrections", {}).get(source.digest)
    return Incoming(
        source.title, source.content, corrections or ReadOptions(sheet=source.options.sheet)
    )


def reading_controls(key: str, file: Incoming, table: Table | None) -> None:
    """Show how a file was understood; a change reads it again."""
    options = table.options if table else file.options or ReadOptions()

    def reread(name: str) -> Callable[[object], None]:
        def change(value: object) -> None:
            # Only the user's own corrections are kept: the rest is guessed again in their light.
            corrected = replace(file.options or ReadOptions(), **{name: value})  # type: ignore[arg-type]
            st.session_state["incoming"] = replace(file, options=corrected)

        return change

    def offer(label: str, name: str, titles: Titles) -> None:
        value = getattr(options, name)
        titles = titles if value in titles else {value: str(value or "Guess"), **titles}
        select(label, f"{key} {name}", value, titles, reread(name), width=170)

    form = table.format if table else "text"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if table and len(table.sheets) > 1:
            offer("Sheet", "sheet", dict(enumerate(table.sheets)))
        if form == "text":
            offer("Encoding", "encoding", ENCODINGS)
            offer("Separator", "separator", SEPARATORS)
            offer("Decimal mark", "decimal", {".": "Point: 1.5", ",": "Comma: 1,5"})
        if form != "libsvm":
            offer("First row", "header", {True: "Column names", False: "Data"})


def _is_saved(file: Incoming) -> bool:
    return file.title.lower().endswith(".json")


def _opened(file: Incoming, before: Experiment) -> Experiment:
    if _is_saved(file):
        return from_saved(file.content)
    if file.options is None:
        st.session_state["corrections"] = {}
        return before.with_file(file.title, file.content)
    after = Experiment.on_table(Upload.read(file.title, file.content, file.options))
    assert isinstance(after.source, Upload)
    st.session_state["corrections"] = {after.source.digest: file.options}
    if not (isinstance(before.source, Upload) and before.source.digest == after.source.digest):
        return after
    same_columns = before.source.table.frame.dtypes.equals(after.source.table.frame.dtypes)
    if same_columns and before.roles:
        positive = first_roles(after.source.table, before.roles.label).positive
        after = replace(after, roles=replace(before.roles, positive=positive))
    return replace(after, settings=before.settings)


def _is_another_file(before: Experiment, after: Experiment) -> bool:
    wanted, given = before.source, after.source
    return (
        isinstance(wanted, Absent)
        and isinstance(given, Upload)
        and not given.digest.startswith(wanted.digest or "none")
    )
