"""The visitor's experiment: read from the URL on arrival, and mirrored to it afterwards."""

from dataclasses import replace

import streamlit as st
from cachetools import LRUCache

from svmcore.errors import DataError, FormatError
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.link import from_link, is_link, to_link
from svmcore.experiment.gallery import GALLERY, open_lesson
from svmcore.experiment.positions import roles_at
from svmcore.experiment.sources import Absent, Drawn, Example, Generated, Upload
from svmcore.ui.host.streamlit_internals import came_by_back_or_forward
from svmcore.ui.shell.history import History, Step

# What a link cannot hold is kept for the Back button.
UPLOADS_KEPT = 3
DRAWINGS_KEPT = 100

# The switch itself holds this, so that the browser can tell it to a restarted server.
EDITING = "edit"
KINDS = {Generated: "Generate", Drawn: "Draw", Example: "Example", Upload: "Upload"}


def current() -> Experiment:
    experiment: Experiment = st.session_state["experiment"]
    return experiment


def adopt(experiment: Experiment) -> None:
    """Make this the experiment. The last one of each kind is kept, so switching loses nothing."""
    if kind_of(experiment) == "Draw":
        _offer_way_back(latest("Draw"), experiment)
    _show(experiment)


def _show(experiment: Experiment) -> None:
    st.session_state["experiment"] = experiment
    st.session_state.setdefault("latest", {})[kind_of(experiment)] = experiment
    for passing in ("notice", "rejected", "awaiting_upload"):
        st.session_state.pop(passing, None)


def start_lesson(name: str) -> None:
    lesson = open_lesson(name)
    if kind_of(current()) == "Draw" and kind_of(lesson) != "Draw":
        _offer_way_back(current(), lesson)
    adopt(lesson)
    set_editing(GALLERY[name].editing)


def new_drawing() -> None:
    """A blank plane, with nothing left of a lesson or of an upload's names and privacy."""
    adopt(Experiment(Drawn()))
    set_editing(True)


def edit(edited: Experiment, continued: bool = False) -> None:
    """Adopt edited points. A `continued` edit joins the last one, as a single step to undo."""
    before, drawing, history = current(), latest("Draw"), _history()
    if continued:
        history.add(replace(history.steps.pop(), after=edited.data_key))
    else:
        if kind_of(before) != "Draw":  # the copy takes the place of the visitor's own drawing
            _offer_way_back(drawing, before)
        history.add(Step(before, edited.data_key, drawing, edit=True))
    _show(edited)


def can_undo() -> bool:
    return _history().leading_to(current()) is not None


def undo() -> Step | None:
    """Take back the step that led to this data, and return it."""
    if step := _history().leading_to(current()):
        _history().steps.remove(step)
        st.session_state["latest"]["Draw"] = step.drawing
        before = step.before
        _show(replace(current(), source=before.source, roles=before.roles) if step.edit else before)
    return step


def _offer_way_back(drawing: Experiment | None, successor: Experiment) -> None:
    """Let Undo lead from `successor` to the drawing that it has displaced."""
    if drawing is None or drawing.data_key == successor.data_key:
        return
    known = _history().leading_to(successor)
    if getattr(drawing.source, "points", ()) and not (known and known.before is drawing):
        _history().add(Step(drawing, successor.data_key, drawing, edit=False))


def _history() -> History:
    history: History = st.session_state.setdefault("history", History())
    return history


def change_settings(**changes: object) -> None:
    adopt(current().with_settings(**changes))


def change_view(**changes: object) -> None:
    adopt(current().with_view(**changes))


def kind_of(experiment: Experiment) -> str:
    return KINDS.get(type(experiment.source), "Upload")


def latest(kind: str) -> Experiment | None:
    experiment: Experiment | None = st.session_state.get("latest", {}).get(kind)
    return experiment


def editing() -> bool:
    return bool(st.session_state.get(EDITING))


def set_editing(editing: bool) -> None:
    """For a callback, or the top of a page: the switch must not have been drawn yet."""
    st.session_state[EDITING] = editing


def notify(message: str) -> None:
    """Show a plain-text warning on every page until the experiment next changes."""
    st.session_state["notice"] = message


def arrive(page: str) -> None:
    """Read the URL on the first run, and after the browser's Back or Forward."""
    if "experiment" not in st.session_state or came_by_back_or_forward():
        _open(st.query_params.to_dict())
        # The address stays as it came, or Back could never get past it.
        st.session_state.update(page=page, mirrored=link_query())
        return
    address, mirrored = st.query_params.to_dict(), st.session_state.get("mirrored")
    if current().view.exercise and address != mirrored and address == solution_query():
        adopt(_solution())
    elif page == st.session_state.get("page"):
        return
    st.session_state.update(page=page, mirrored=address)


def _solution() -> Experiment:
    return current().with_view(exercise=False, compact=False, tab="derivation")


def solution_query() -> dict[str, str]:
    """Where an exercise's link to its solution leads. It differs from the exercise's own."""
    return _query_of(_solution()) or {"solution": "yes"}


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
    if experiment.view.lesson and GALLERY[experiment.view.lesson].editing:
        set_editing(True)
    if not intact:
        notify("This link was altered after it was made. You are seeing the settings it has now.")


def came_in_link() -> bool:
    """Whether the current data arrived in a link, and so is no secret from the address bar."""
    return getattr(current().source, "digest", "") == st.session_state.get("linked")


def link_query() -> dict[str, str]:
    """The current experiment's query, or none if it does not fit.

    It holds uploaded data only if that very data arrived in a link, so that a reload keeps it.
    """
    experiment = current()
    known, query = st.session_state.get("link", (None, {}))
    if known is not experiment:
        query = _query_of(experiment)
        st.session_state["link"] = experiment, query
    return query


def _query_of(experiment: Experiment) -> dict[str, str]:
    source = experiment.source
    own = source.digest if isinstance(source, Drawn | Upload) else ""
    try:
        link = to_link(experiment, share_upload=came_in_link())
    except FormatError:
        return {}
    if own and not link.complete:
        limit = UPLOADS_KEPT if isinstance(source, Upload) else DRAWINGS_KEPT
        st.session_state.setdefault(f"kept {kind_of(experiment)}", LRUCache(limit))[own] = source
    return link.query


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
