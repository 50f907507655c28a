"""A form for one new row."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from svmcore.data.dataset import LARGEST_VALUE
from svmcore.experiment.result import Result
from svmcore.ui.shell import state
from svmcore.ui.widgets.text import literal

MAX_BOXES = 16  # with more features than this, the visitor picks those to type in
FIRST_BOXES = 8
DIGITS = 6  # a starting value is rounded to what its box shows


def typed_row(result: Result) -> pd.DataFrame:
    """The row as it stands, with NaN for an empty box. It outlasts changes of page and settings."""
    data = state.current().data_key
    fill, categories = result.preprocessor.fill_, result.preprocessor.categories_
    names = list(fill)
    text = "Each feature starts at its median or most common value. An empty box counts as a gap."
    if len(names) > MAX_BOXES:
        text += " Features without a box are gaps too, filled with those same values."
    st.caption(text)
    if len(names) > MAX_BOXES:
        names = st.multiselect(
            "Features to type",
            names,
            names[:FIRST_BOXES],
            key=f"typed features {data}",
            label_visibility="collapsed",
            select_all=False,
            persist_state="session",
        )
    values: dict[str, Any] = dict(fill)
    with st.grid(4, min_column_width=150, vertical_alignment="bottom"):
        for name in names:
            key, start = f"typed {data} {name}", fill[name]
            if key not in st.session_state:
                st.session_state[key] = (
                    start if name in categories else float(f"{start:.{DIGITS}g}")
                )
            value = _box(name, key, categories.get(name))
            values[name] = np.nan if value is None else value
    return pd.DataFrame([values])


def _box(name: str, key: str, categories: tuple[str, ...] | None) -> str | float | None:
    shared: dict[str, Any] = {"key": key, "placeholder": "Gap", "persist_state": "session"}
    if categories is not None:
        return st.selectbox(literal(name), categories, index=None, **shared)
    value = st.number_input(literal(name), value=None, step=1.0, format="%g", **shared)
    return None if value is None else float(np.clip(value, -LARGEST_VALUE, LARGEST_VALUE))
