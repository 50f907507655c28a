"""Widgets that show a value of the experiment and report changes through a callback."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from svmcore.experiment.settings import RANGES
from svmcore.wording import number

Change = Callable[[Any], None]
Titles = Mapping[Any, str]  # each option, and how it is shown


def bound(
    widget: Callable[..., Any], label: str, key: str, value: Any, change: Change, **options: Any
) -> None:
    """Draw `widget` showing `value`, and call `change` with whatever the user makes of it."""
    # Sending the value only when the browser may not have it leaves a half-typed number alone.
    # Each page has widgets of its own, and a list holds an option's title rather than its value.
    shown = st.session_state["page"], options.get("format_func", repr)(value)
    if st.session_state.get(f"{key} shown") != shown or st.session_state.get(key, ...) != value:
        st.session_state[key], st.session_state[f"{key} shown"] = value, shown
    widget(
        label,
        key=key,
        on_change=lambda: change(st.session_state[key]),
        persist_state="session",
        **options,
    )


def choice(
    label: str, key: str, value: Any, titles: Titles, change: Change, **options: Any
) -> None:
    """A few options, all in plain view."""
    bound(st.segmented_control, label, key, value, change, required=True, **_of(titles), **options)


def select(
    label: str, key: str, value: Any, titles: Titles, change: Change, **options: Any
) -> None:
    """Any number of options in a list, whose titles are shown literally."""
    bound(st.selectbox, label, key, value, change, **_of(titles), **options)


def _of(titles: Titles) -> dict[str, Any]:
    return {"options": list(titles), "format_func": lambda option: titles.get(option, option)}


def exact(label: str, name: str, value: float, change: Change, **options: Any) -> None:
    """A typed number within the range that `name` has everywhere."""
    low, high = map(type(value), RANGES[name])
    style = "%d" if isinstance(value, int) else "%g"
    options |= {"min_value": low, "max_value": high, "format": style}
    # An emptied box goes back to its default, so that is the present value.
    bound(partial(st.number_input, value=value), label, name, value, change, **options)


def log_scale(
    label: str, name: str, value: float, decades: tuple[int, int], change: Change, help: str
) -> None:
    """A slider in steps of 1, 2, 5, 10, beside a box for the exact value."""
    steps = {float(f"{digit}e{power}") for power in range(*decades) for digit in (1, 2, 5)}
    steps.add(float(f"1e{decades[1]}"))
    nearest = min(steps, key=lambda step: abs(math.log(step / value)))
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        bound(
            st.select_slider,
            label,
            f"{name}_slider",
            value,
            change,
            options=sorted(steps - {nearest} | {value}),
            format_func=number,
            help=help,
        )
        exact(f"Exact {label}", name, value, change, label_visibility="collapsed", width=88)
