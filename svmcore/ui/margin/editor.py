"""The controls for editing points: the tools above the plot, and the table beside it."""

import secrets
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from svmcore.data.dataset import Dataset
from svmcore.experiment.sources import CLASSES, Drawn
from svmcore.ui.margin.canvas import canvas
from svmcore.ui.shell import fitted, state
from svmcore.ui.widgets.column_widths import column_width
from svmcore.ui.widgets.text import ROW_HEIGHT, literal, table_height
from svmcore.wording import shortened

MAX_ADD_BUTTONS = 3
CAPTION_HEIGHT = 60  # pixels, below the table, which then ends with the plot
DIGITS = 12
ROW_NUMBER_WIDTH = 45  # pixels
COORDINATE_WIDTH = 76  # at the least: room for most numbers that will be typed

Tool = int | str | None  # what a click does: add this class, "flip", "delete" or nothing


def tools(points: Drawn) -> Tool:
    """Draw the tools, and return the one in hand."""
    tool = _click_tool(points) if len(points.columns) == 2 else None
    if tool is not None:
        st.toggle("Snap to grid", key="snap", persist_state="session")
    undo_button()
    st.button("Clear", on_click=_clear, disabled=not points.points, size="small")
    if tool is None:
        st.caption("One feature is edited in the table.", width="content")
        st.button("Draw in two features", on_click=state.new_drawing, size="small")
    return tool


def undo_button() -> None:
    options: dict[str, Any] = {"icon": ":material/undo:", "size": "small"}
    st.button("Undo", on_click=_undo, disabled=not state.can_undo(), **options)


def snapping() -> bool:
    return bool(st.session_state.get("snap"))


def _click_tool(points: Drawn) -> Tool:
    names = [shortened(name, 18) for name in points.classes]
    listed = len(names) > MAX_ADD_BUTTONS
    titles: dict[Tool, str] = {code: f"Add {literal(name)}" for code, name in enumerate(names)}
    titles = ({1: "Add"} if listed else titles) | {"flip": "Flip", "delete": "Delete"}
    tool = st.segmented_control(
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
        return points.classes.index(name)
    return tool


def points_table(points: Drawn, height: int) -> None:
    """Exact coordinates, and the way to edit by keyboard."""
    names = ("-1", "+1") if points.classes == CLASSES else points.classes  # as a keyboard has them
    axes = [f"x{index}" for index in range(len(points.columns))]
    frame = pd.DataFrame(points.X, columns=axes)
    frame["class"] = pd.Series([names[code] for code in points.labels], dtype="str")
    frame.insert(0, "row", _row_numbers(points))
    # The editor keeps its changes against the table it was given, so that table stays put for as
    # long as the changes are its own. That way the cursor stays where the user left it.
    board = canvas()
    own, base, key = st.session_state.get("points table", (None, frame, ""))
    if own != board.data_key or key not in st.session_state:
        base, key = frame, f"points {secrets.token_hex()}"
    st.session_state["points table"] = board.data_key, base, key
    edited = st.data_editor(
        base,
        key=key,
        num_rows="dynamic",
        hide_index=True,
        column_config=_columns(points, base, names),
        height=table_height(min(len(base) + 1, (height - CAPTION_HEIGHT) // ROW_HEIGHT - 1)),
        row_height=ROW_HEIGHT,
        placeholder="",
        alt="The points",
    )
    st.caption("Type exact coordinates, such as 2.5. The last line adds a point.")
    edited = edited.dropna(subset=[*axes, "class"])
    typed = edited[axes].to_numpy(dtype=float).tolist()
    labels = [names.index(name) for name in edited["class"]]
    if (typed, labels) != (points.X.tolist(), list(points.labels)):
        taken = board.put(typed, labels)
        board.widen()
        numbered = np.array_equal(edited["row"], np.arange(len(edited)) + 1)
        if taken and numbered and _widths(points, edited) == _widths(points, base):
            st.session_state["points table"] = board.data_key, base, key
        else:  # a fresh table has the right row numbers and widths
            del st.session_state["points table"]
        st.rerun()


def _columns(points: Drawn, table: pd.DataFrame, classes: Sequence[str]) -> dict[str, Any]:
    kinds = st.column_config
    config = {
        "row": kinds.NumberColumn("Row", disabled=True, format="%d", width=ROW_NUMBER_WIDTH),
        "class": kinds.SelectboxColumn(
            points.label, options=classes, required=True, default=classes[1]
        ),
    }
    for index, width in enumerate(_widths(points, table)):
        config[f"x{index}"] = kinds.NumberColumn(
            points.columns[index], required=True, format=f"%.{DIGITS}g", width=width
        )
    return config


def _widths(points: Drawn, table: pd.DataFrame) -> list[int]:
    return [
        max(column_width(name, table[f"x{index}"].astype(float), DIGITS) or 0, COORDINATE_WIDTH)
        for index, name in enumerate(points.columns)
    ]


def _row_numbers(points: Drawn) -> np.ndarray:
    """As the α table has them: a file's rows may have been set aside."""
    dataset = fitted.dataset_or_reason()
    return (dataset.rows if isinstance(dataset, Dataset) else np.arange(len(points.points))) + 1


def _clear() -> None:
    canvas().put([], [])


def _undo() -> None:
    canvas().undo()
