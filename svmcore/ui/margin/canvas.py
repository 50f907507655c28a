"""What lasts from one edit to the next: the axes, the faint old boundary, and the steps taken."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import streamlit as st

from svmcore.data.dataset import Dataset
from svmcore.errors import DataError
from svmcore.experiment.editing import drawing_of, with_drawing
from svmcore.experiment.result import Attempt, Result
from svmcore.experiment.sources import Drawn
from svmcore.plots.plane import BLANK, window_of
from svmcore.plots.window import Window
from svmcore.ui.host import work
from svmcore.ui.shell import fitted, state
from svmcore.ui.widgets.chart import last_edit


@dataclass
class Canvas:
    """Data that comes by any other way than an edit gets a new canvas."""

    data_key: str
    name: str = field(default_factory=secrets.token_hex)
    window: Window | None = None
    standardised: bool = False  # what the window's scale was taken under
    previous: tuple[str, Result] | None = None  # the model before the last edit, and its key
    layers: tuple[str, ...] = ()  # those that the plot on show has, hidden or not
    client: float = 0.0  # the browser's plot, and the last of its steps that was taken
    ack: int = 0
    gesture: int = 0  # the last gesture that changed the points, and the points before it
    before_gesture: Drawn | None = None
    unsettled: bool = False  # a gesture has ended, and only the plot has seen it

    def held_window(self, attempt: Attempt | None, points: Drawn) -> Window:
        """A window around the points as they first were, which holds still under the hand."""
        standardised = self.standardised if attempt is None else attempt.settings.standardise
        if self.window is None or standardised != self.standardised:
            spread = len(np.unique(points.X, axis=0)) > 1
            bare = Window.around(points.X) if spread else BLANK.including(points.X)
            self.window = bare if attempt is None else window_of(attempt)
        self.standardised = standardised
        return self.window

    def ghost(self) -> tuple[str, Result] | tuple[None, None]:
        if self.previous and self.previous[1].settings == state.current().settings.in_force():
            return self.previous
        return None, None

    def release(self) -> None:
        """With editing off, the plot is what a fresh load of its link shows."""
        self.window = self.previous = None

    def put(
        self, points: Sequence[Sequence[float]], labels: Sequence[int], gesture: int = 0
    ) -> bool:
        """Put these points in the drawing's place, or say why not. A gesture is one Undo."""
        before = drawing()
        if before is None:
            return False
        try:
            rows = tuple(tuple(map(float, point)) for point in points)
            after = replace(before, points=rows, labels=tuple(labels))
        except DataError as error:
            state.notify(str(error))
            return False
        continued = gesture != 0 and gesture == self.gesture
        if after == before:
            return True
        if continued and after == self.before_gesture:  # it has come back to where it began
            state.undo()
            self.gesture, self.previous = 0, None
        else:
            if not continued:
                self.gesture, self.before_gesture = gesture, before
                self._keep_boundary()
            state.edit(with_drawing(state.current(), after), continued)
        self.data_key = state.current().data_key
        return True

    def undo(self) -> None:
        self._keep_boundary()
        step, self.gesture = state.undo(), 0
        if step and step.edit:
            self.data_key = state.current().data_key
            self.widen()

    def widen(self) -> None:
        """Take in points that were not placed on the plot, and so may lie outside it."""
        if self.window and (points := drawing()):
            self.window = self.window.including(points.X)

    def _keep_boundary(self) -> None:
        key = state.current().key
        if isinstance(found := work.recall("fit", key), Result):
            self.previous = key, found


def canvas() -> Canvas:
    found: Canvas | None = st.session_state.get("canvas")
    if found is None or found.data_key != state.current().data_key:
        found = st.session_state["canvas"] = Canvas(state.current().data_key)
    return found


def drawing() -> Drawn | None:
    """The current rows as points, if they can be edited."""
    experiment, dataset = state.current(), fitted.dataset_or_reason()
    if isinstance(experiment.source, Drawn):
        return experiment.source
    rows = dataset if isinstance(dataset, Dataset) else None
    return work.remember("drawing", experiment.data_key, lambda: drawing_of(experiment, rows))


def take_edit(chart: str) -> None:
    """Apply the plot's steps that have not been applied yet."""
    edit, board = last_edit(chart), canvas()
    if edit.get("base") != board.name:
        return
    if edit["client"] != board.client:
        board.client, board.ack, board.gesture = edit["client"], 0, 0
    for step in edit["steps"]:
        if step["sequence"] > board.ack:
            board.put(step["points"], step["labels"], step["gesture"])
            board.ack, board.unsettled = step["sequence"], step["done"]
            if step["fit"]:
                board.window = None
