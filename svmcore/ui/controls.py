"""Widgets that show a value of the experiment and report changes through a callback."""

import math
from collections.abc import Callable
from typing import Any

import streamlit as st

from svmcore.experiment.formatting import number
from svmcore.experiment.settings import RANGES

Change = Callable[[Any], None]


def bound(
    widget: Callable[..., Any], label: str, key: str, value: Any, change: Change, **options: Any
) -> None:
    """Draw `widget` showing `value`, and call `change` with whatever the user makes of it."""
    # Writing only on a difference leaves a half-typed number alone.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    widget(
        label,
        key=key,
        on_change=lambda: change(st.session_state[key]),
        persist_state="session",
        **options,
    )


def choice(
    label: str, key: str, value: Any, titles: dict[Any, str], change: Change, **options: Any
) -> None:
    """A few options, all in plain view."""
    options |= {"options": list(titles), "format_func": titles.get, "required": True}
    bound(st.segmented_control, label, key, value, change, **options)


def exact(label: str, name: str, value: float, change: Change, **options: Any) -> None:
    """A typed number within the range that `name` has everywhere."""
    low, high = map(type(value), RANGES[name])
    style = "%d" if isinstance(value, int) else "%g"
    options |= {"min_value": low, "max_value": high, "format": style}
    bound(st.number_input, label, name, value, change, **options)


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
