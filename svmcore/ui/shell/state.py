"""The visitor's experiment: read from the URL on arrival, and mirrored to it afterwards."""

from dataclasses import replace

import streamlit as st
from cachetools import LRUCache

from svmcore.errors import DataError, FormatError
from svmcore.experiment.experiment import Experiment, roles_at
from svmcore.experiment.formats.link import from_link, is_link, to_link
from svmcore.experiment.sources import Absent, Drawn, Example, Generated, Upload
from svmcore.ui.host.streamlit_internals import came_by_back_or_forward

# What a link cannot hold is kept for the Back button.
UPLOADS_KEPT = 3
DRAWINGS_KEPT = 100

KINDS = {Generated: "Generate", Drawn: "Draw", Example: "Example", Upload: "Upload"}


def current() -> Experiment:
    experiment: Experiment = st.session_state["experiment"]
    return experiment


def adopt(experiment: Experiment) -> None:
    """Make this the experiment. The last one of each kind is kept, so switching loses nothing."""
    st.session_state["experiment"] = experiment
    st.session_state.setdefault("latest", {})[kind_of(experiment)] = experiment
    for passing in ("notice", "rejected", "awaiting_upload"):
        st.session_state.pop(passing, None)


def change_settings(**changes: object) -> None:
    adopt(current().with_settings(**changes))


def change_view(**changes: object) -> None:
    adopt(current().with_view(**changes))


def kind_of(experiment: Experiment) -> str:
    return KINDS.get(type(experiment.source), "Upload")


def latest(kind: str) -> Experiment | None:
    experiment: Experiment | None = st.session_state["latest"].get(kind)
    return experiment


def set_latest(kind: str, experiment: Experiment | None) -> None:
    st.session_state["latest"][kind] = experiment


def set_editing(editing: bool) -> None:
    st.session_state["editing"] = editing


def notify(message: str) -> None:
    """Show a plain-text warning on every page until the experiment next changes."""
    st.session_state["notice"] = message


def arrive(page: str) -> None:
    """Read the URL on the first run, and after the browser's Back or Forward."""
    if "experiment" not in st.session_state or came_by_back_or_forward():
        _open(st.query_params.to_dict())
        # The address stays as it came until something changes, or Back could never get past it.
        st.session_state["mirrored"] = link_query()
    elif page != st.session_state.get("page"):
        st.session_state["mirrored"] = st.query_params.to_dict()
    st.session_state["page"] = page


def _open(query: dict[str, str]) -> None:
    try:
        experiment, intact = from_link(query) if is_link(query) else (Experiment(), True)
    except FormatError as error:
        adopt(st.session_state.get("experiment", Experiment()))
        notify(f"This link could not be opened, so you are not seeing its experiment. {error}")
        return
    source = experiment.source
    if isinstance(source, Absent):
        try:
            experiment = _still_here(experiment, source)
        except DataError:  # an altered link that no longer fits the file; uploading it says why
            intact = False
        if isinstance(experiment.source, Absent):
            st.session_state["wanted"] = experiment
    elif isinstance(source, Drawn | Upload):
        st.session_state["linked"] = source.digest
    adopt(experiment)
    if not intact:
        notify("This link was altered after it was made. You are seeing the settings it has now.")


def link_query() -> dict[str, str]:
    """The current experiment's query, or none if it does not fit.

    It holds uploaded data only if that very data arrived in a link, so that a reload keeps it.
    """
    experiment = current()
    known, query = st.session_state.get("link", (None, {}))
    if known is experiment:
        return query
    source = experiment.source
    own = source.digest if isinstance(source, Drawn | Upload) else ""
    try:
        link = to_link(experiment, share_upload=own == st.session_state.get("linked"))
    except FormatError:
        query = {}
    else:
        query = link.query
        if own and not link.complete:
            limit = UPLOADS_KEPT if isinstance(source, Upload) else DRAWINGS_KEPT
            st.session_state.setdefault(f"kept {kind_of(experiment)}", LRUCache(limit))[own] = (
                source
            )
    st.session_state["link"] = experiment, query
    return query


def mirror() -> None:
    """Each write is an entry in the browser's history, so write only what has changed."""
    query = link_query()
    if st.session_state.get("mirrored") != query:
        st.query_params.from_dict(query)
        st.session_state["mirrored"] = query


def _still_here(wanted: Experiment, absent: Absent) -> Experiment:
    """Going Back does not ask for data that this visitor has given lately."""
    kept = st.session_state.get("kept Upload" if absent.positions else "kept Draw", {})
    source = next((kept[digest] for digest in list(kept) if absent.is_(digest)), None)
    if isinstance(source, Upload) and absent.positions and source.options == absent.options:
        return replace(wanted, source=source, roles=roles_at(absent.positions, source.table))
    if isinstance(source, Upload):
        return wanted.with_file(source.title, source.content)
    return replace(wanted, source=source) if source else wanted
