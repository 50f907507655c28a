"""A form for one new row."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from svmcore.data.dataset import LARGEST_VALUE
from svmcore.ui.predict.model_file import Answering
from svmcore.ui.widgets.text import literal

MAX_BOXES = 16  # with more features than this, the visitor picks those to type in
FIRST_BOXES = 8
DIGITS = 6  # a starting value is rounded to what its box shows


def typed_row(answering: Answering) -> pd.DataFrame:
    """The row as it stands, with NaN for an empty box. It outlasts changes of page and settings."""
    data, preprocessor = answering.rows_key, answering.model.preprocessor
    fill, categories = preprocessor.fill_, preprocessor.categories_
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
            value = _box(answering, name, key)
            values[name] = np.nan if value is None else value
    return pd.DataFrame([values])


def _box(answering: Answering, name: str, key: str) -> str | float | None:
    shared: dict[str, Any] = {"key": key, "placeholder": "Gap", "persist_state": "session"}
    if categories := answering.model.preprocessor.categories_.get(name):
        return st.selectbox(literal(name), categories, index=None, **shared)
    value = st.number_input(
        literal(name), value=None, step=_step(answering, name), format="%g", **shared
    )
    return None if value is None else float(np.clip(value, -LARGEST_VALUE, LARGEST_VALUE))


def _step(answering: Answering, name: str) -> float:
    """A power of ten that is a fraction of the column's spread, and at least 1 for a count."""
    if answering.result is None:  # a saved model knows only a typical value and, perhaps, a scale
        preprocessor = answering.model.preprocessor
        scale = preprocessor.scale_[preprocessor.sources_.index(name)]
        standardised = answering.model.settings.standardise
        spread, whole = scale if standardised else abs(float(preprocessor.fill_[name])), False
    else:
        values = answering.result.dataset.features[name].dropna()
        spread, whole = values.std(), (values % 1 == 0).all()
    step = float(f"1e{np.floor(np.log10(spread / 2)):.0f}") if spread > 0 else 1.0
    return max(step, 1.0) if whole else step
