"""Editing points: the tools, the table, and the memory behind undo and the faint old boundary."""

import secrets
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd
import streamlit as st

from svmcore.data.dataset import Dataset
from svmcore.errors import DataError
from svmcore.experiment.editing import drawing_of, with_drawing
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.result import Attempt, Result
from svmcore.experiment.sources import CLASSES, Drawn
from svmcore.plots.plane import BLANK, window_of
from svmcore.plots.points import legend_width
from svmcore.plots.window import Window
from svmcore.ui.host import work
from svmcore.ui.shell import fitted, state
from svmcore.ui.widgets.chart import Handles
from svmcore.ui.widgets.text import literal
from svmcore.wording import shortened

UNDO_STEPS = 100
MAX_ADD_BUTTONS = 3


@dataclass
class Canvas:
    """What lasts from one edit to the next. Other data gets a new canvas."""

    data_key: str
    name: str = field(default_factory=secrets.token_hex)
    history: list[Experiment] = field(default_factory=list)
    window: Window | None = None
    standardised: bool = False  # what the window's scale was taken under
    previous: Result | None = None
    displaced: Experiment | None = None  # the Draw source, before these edits took its place
    client: float = 0.0  # the browser's plot, its last step taken, and that step's gesture
    ack: int = 0
    gesture: int = 0
    unsettled: bool = False  # a gesture has ended, and only the plot has seen it

    def frame(self, attempt: Attempt | None, editing: bool) -> Window:
        """The plot's window, which holds still while points are edited."""
        if attempt is None:
            points = drawing()
            self.window = self.window or (BLANK.including(points.X) if points else BLANK)
            return self.window
        fresh, standardised = window_of(attempt), attempt.settings.standardise
        if self.window is None:
            self.window = fresh
        elif not editing or standardised != self.standardised:
            self.window = replace(self.window, scale=fresh.scale)
        self.standardised = standardised
        return self.window

    def ghost(self) -> Result | None:
        same = self.previous and self.previous.settings == state.current().settings.in_force()
        return self.previous if same else None

    def put(self, experiment: Experiment, undoable: bool = True) -> None:
        if undoable:
            self.history = [*self.history, state.current()][-UNDO_STEPS:]
            self._keep_boundary()
            if not isinstance(state.current().source, Drawn):
                self.displaced = state.latest("Draw")
        self.data_key = experiment.data_key
        state.adopt(experiment)

    def undo(self) -> None:
        if self.history:
            self._keep_boundary()
            earlier, now = self.history.pop(), state.current()
            self.put(replace(now, source=earlier.source, roles=earlier.roles), undoable=False)
            if not isinstance(earlier.source, Drawn):
                state.set_latest("Draw", self.displaced)

    def _keep_boundary(self) -> None:
        found = work.recall("fit", state.current().key)
        if isinstance(found, Result):
            self.previous = found


def canvas() -> Canvas:
    found: Canvas | None = st.session_state.get("canvas")
    if found is None or found.data_key != state.current().data_key:
        found = st.session_state["canvas"] = Canvas(state.current().data_key)
    return found


def drawing() -> Drawn | None:
    """The current rows as points, if they can be edited."""
    experiment, dataset = state.current(), fitted.dataset_or_reason()
    rows = dataset if isinstance(dataset, Dataset) else None
    return work.remember("drawing", experiment.data_key, lambda: drawing_of(experiment, rows))


def tools(points: Drawn) -> int | str:
    """Draw the toolbar. Returns what a click does: the class to add, "flip" or "delete"."""
    names = [shortened(name, 18) for name in points.classes]
    listed = len(names) > MAX_ADD_BUTTONS
    titles: dict[int | str, str] = {code: f"Add {literal(name)}" for code, name in enumerate(names)}
    titles = ({1: "Add"} if listed else titles) | {"flip": "Flip", "delete": "Delete"}
    tool = len(points.columns) == 2 and st.segmented_control(
        "A click on the plot",
        list(titles),
        default=1,
        required=True,
        format_func=lambda option: titles.get(option, str(option)),
        key=f"tool {len(titles)}",
        label_visibility="collapsed",
        size="small",
        wrap=True,
    )
    if listed and tool == 1:
        name = st.selectbox("Class to add", points.classes, label_visibility="collapsed", width=200)
        tool = points.classes.index(name)
    undone = not canvas().history
    st.button("Undo", icon=":material/undo:", on_click=_undo, disabled=undone, size="small")
    st.button("Clear", on_click=_clear, disabled=not points.points, size="small")
    return tool or 0


def handles(points: Drawn, tool: int | str) -> Handles:
    """What the plot component needs in order to edit."""
    return Handles(
        points.points,
        canvas().name,
        tool=tool,
        labels=points.labels,
        classes=len(points.classes),
        legend_width=legend_width(points.classes),
    )


def take_edit(chart_key: str) -> None:
    """Apply the plot's steps that have not been applied yet."""
    edit, board = st.session_state[chart_key].get("edit"), canvas()
    if not edit or edit["base"] != board.name:
        return
    if edit["client"] != board.client:
        board.client, board.ack, board.gesture = edit["client"], 0, 0
    for step in edit["steps"]:
        if step["sequence"] > board.ack:
            _replace(step["points"], step["labels"], undoable=step["gesture"] != board.gesture)
            board.ack, board.gesture = step["sequence"], step["gesture"]
            board.unsettled = step["done"]


def points_table(points: Drawn) -> None:
    """Exact coordinates, and the way to edit by keyboard."""
    names = ("-1", "+1") if points.classes == CLASSES else points.classes  # as a keyboard has them
    frame = pd.DataFrame(points.X, columns=[f"x{index}" for index in range(len(points.columns))])
    frame["class"] = pd.Series([names[code] for code in points.labels], dtype="str")
    config: dict[str, Any] = {
        key: st.column_config.NumberColumn(name, required=True, format="%.12g", width=64)
        for key, name in zip(frame.columns, points.columns, strict=False)
    }
    config["class"] = st.column_config.SelectboxColumn(
        points.label, options=names, required=True, default=names[1]
    )
    # The editor keeps its changes against the table it was given, so that table stays put for as
    # long as the changes are its own. That way the cursor stays where the user left it.
    board = canvas()
    own, base, key = st.session_state.get("points table", (None, frame, ""))
    if own != board.data_key or key not in st.session_state:
        base, key = frame, f"points {secrets.token_hex()}"
    st.session_state["points table"] = board.data_key, base, key
    st.caption("Type exact coordinates, such as 2.5. The last line adds a point.")
    edited = st.data_editor(
        base, key=key, num_rows="dynamic", hide_index=True, column_config=config, alt="The points"
    )
    edited = edited.dropna().reset_index(drop=True)
    if edited.to_numpy().tolist() != frame.to_numpy().tolist():
        labels = [names.index(name) for name in edited.pop("class")]
        if _replace(edited.to_numpy(dtype=float).tolist(), labels):
            st.session_state["points table"] = board.data_key, base, key
            if board.window and len(points.columns) == 2:
                board.window = board.window.including(edited.to_numpy(dtype=float))
        else:
            del st.session_state["points table"]
        st.rerun()


def _clear() -> None:
    _replace([], [])


def _undo() -> None:
    canvas().undo()


def _replace(points: list[list[float]], labels: list[int], undoable: bool = True) -> bool:
    """Put these points in the drawing's place, or say why not."""
    before = drawing()
    if before is None:
        return False
    try:
        rows = tuple(tuple(map(float, point)) for point in points)
        after = replace(before, points=rows, labels=tuple(labels))
    except DataError as error:
        state.notify(str(error))
        return False
    canvas().put(with_drawing(state.current(), after), undoable)
    return True
