"""The visitor's experiment: read from the URL on arrival, and mirrored to it afterwards."""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from svmcore.errors import FormatError
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.link import from_link, is_link, to_link
from svmcore.experiment.sources import Absent, Drawn, Example, Generated, Upload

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


def notify(message: str) -> None:
    """Show a plain-text warning on every page until the experiment next changes."""
    st.session_state["notice"] = message


def arrive(page: str) -> None:
    """Read the URL on the first run, and after the browser's Back or Forward."""
    context = get_script_run_ctx()
    if "experiment" not in st.session_state or (context and context.is_history_navigation):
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
    if "experiment" in st.session_state and isinstance(experiment.source, Absent):
        experiment = _still_here(experiment)
    adopt(experiment)
    if not intact:
        notify("This link was altered after it was made. You are seeing the settings it has now.")


def link_query() -> dict[str, str]:
    """The current experiment's query, which holds no uploaded data. Empty if none fits."""
    experiment = current()
    known, query = st.session_state.get("link", (None, {}))
    if known is not experiment:
        try:
            query = to_link(experiment).query
        except FormatError:
            query = {}
        st.session_state["link"] = experiment, query
    return query


def mirror() -> None:
    """Each write is an entry in the browser's history, so write only what has changed."""
    query = link_query()
    if st.session_state.get("mirrored") != query:
        st.query_params.from_dict(query)
        st.session_state["mirrored"] = query


def _still_here(wanted: Experiment) -> Experiment:
    """Going Back must not ask for data that this visitor has already given."""
    source = wanted.source
    assert isinstance(source, Absent)
    held = latest("Upload" if source.digest else "Draw")
    if held is not None and isinstance(held.source, Drawn):
        return Experiment(held.source, wanted.settings, None, wanted.view)
    if held and isinstance(held.source, Upload) and source.is_(held.source.digest):
        return wanted.with_file(held.source.title, held.source.content)
    return current()
