"""The controls for a goal. It takes effect as soon as its numbers are all there."""

from dataclasses import asdict, replace
from functools import partial
from typing import Any

import streamlit as st

from svmcore.errors import DataError
from svmcore.experiment.goal import LARGEST_AMOUNT, Goal
from svmcore.ui.shell import state
from svmcore.ui.widgets.controls import bound, choice
from svmcore.ui.widgets.text import literal
from svmcore.wording import quoted

KINDS = {"none": "Boundary", "profit": "Gain and cost", "capacity": "Capacity", "recall": "Recall"}
_DRAFT = "goal draft"
_WIDTH = 165
_AMOUNT = {"min_value": 0.0, "max_value": LARGEST_AMOUNT, "step": 1.0, "format": "%.12g"}
_ROWS = {"min_value": 1, "max_value": int(LARGEST_AMOUNT), "step": 1}
_PER_CENT = {"min_value": 0.0, "max_value": 100.0, "step": 5.0, "format": "%g"}


def goal_controls(positive: str, rows: int) -> None:
    draft, name = _draft(), literal(quoted(positive))
    kind = draft["kind"]

    def change(field: str, value: Any) -> None:
        draft[field] = value
        draft["goal"] = _goal(draft, rows)[0]
        state.adopt(replace(state.current(), goal=draft["goal"]))

    def box(label: str, field: str, help: str, **options: Any) -> None:
        widget, key = partial(st.number_input, value=None, width=_WIDTH), f"goal {field}"
        bound(widget, label, key, draft[field], partial(change, field), help=help, **options)

    help = f"To act on a row is to predict {name}, the sidebar's class +1."
    choice(f"Act on {name} by", "goal kind", kind, KINDS, partial(change, "kind"), help=help)
    if kind == "none":
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if kind == "capacity":
            box("Rows you can act on", "capacity", "Calls, visits or checks, say.", **_ROWS)
            help = "The size of the list that you will choose them from."
            box("Out of every", "out_of", help, placeholder=str(rows), **_ROWS)
        elif kind == "recall":
            box("Recall needed, %", "recall", f"The share of {name} to find.", **_PER_CENT)
        amount = _AMOUNT | {"placeholder": None if kind == "profit" else "Optional"}
        box(
            "Gain",
            "gain",
            f"What acting on a row earns if it is {name}, before the cost.",
            **amount,
        )
        box("Cost", "cost", "What acting on any row costs.", **amount)
    if problem := _goal(draft, rows)[1]:
        st.caption(f":material/edit: {problem} Until then, the boundary decides.")


def _draft() -> dict[str, Any]:
    """What the boxes hold. It starts afresh when the goal is changed from elsewhere."""
    goal, draft = state.current().goal, st.session_state.get(_DRAFT)
    if draft is None or draft["goal"] != goal:
        draft = dict.fromkeys(("gain", "cost", "capacity", "out_of", "recall"))
        draft |= (asdict(goal) if goal else {}) | {"kind": goal.kind if goal else "none"}
        draft["recall"] = draft["recall"] and round(100 * draft["recall"], 10)
        st.session_state[_DRAFT] = draft = draft | {"goal": goal}
    return draft


def _goal(draft: dict[str, Any], rows: int) -> tuple[Goal | None, str]:
    """The goal that the visible boxes make, or else what is missing."""
    kind, given = draft["kind"], {}
    if kind == "none":
        return None, ""
    if kind != "profit" and not draft[kind]:
        return None, f"Give the {kind}."
    if draft["gain"] is not None and draft["cost"] is not None:
        given = {"gain": draft["gain"], "cost": draft["cost"]}
    elif kind == "profit":
        return None, "Give the gain and the cost."
    if kind == "capacity":
        given |= {"capacity": draft["capacity"], "out_of": draft["out_of"] or rows}
    elif kind == "recall":
        given["recall"] = round(draft["recall"] / 100, 12)
    try:
        return Goal(**given), ""
    except DataError as error:
        return None, str(error)
