"""Showing the user's text and numbers so that they stay exactly that."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
import streamlit as st
from pandas.api.types import is_float_dtype

from svmcore.data.spreadsheet import disarm
from svmcore.ui.widgets.column_widths import column_width

ROW_HEIGHT = 33
MAX_FEATURES_SHOWN = 12  # beside our own columns; downloads have them all
_JOINER = "\u2060"  # invisible; it breaks up the patterns that Markdown finds after unescaping
_MARKUP = re.compile(r"[\\`*_{}\[\]()#+!|&$^]|(?P<late>[:@<>=~-]|(?<=www)\.)|(?<=\d)\.(?= )", re.I)


def literal(text: object) -> str:
    """Text for a label, message or caption, with Markdown, links, images and emoji codes off."""
    line = " ".join(str(text).split())
    return _MARKUP.sub(lambda mark: f"{_JOINER if mark['late'] else ''}\\{mark[0]}", line)


def show_list(items: Iterable[object]) -> None:
    st.markdown("\n".join(f"- {literal(item)}" for item in items))


def show_facts(facts: Mapping[str, str]) -> None:
    """Names and values, side by side."""
    rows = {literal(name): literal(value) for name, value in facts.items()}
    st.table(rows, border="horizontal", hide_index=False, hide_header=True)


def table_height(rows: int) -> int:
    """Pixels for this many rows, the header and the borders."""
    return ROW_HEIGHT * (rows + 1) + 3


def show_table(frame: pd.DataFrame, digits: int = 5, most: int = 11, **options: Any) -> Any:
    """`st.dataframe` with tidy numbers that are never cut off, and up to `most` rows in view.

    Its own CSV export and copy get no live formulas. `helps` explains some of the columns.
    """
    options |= {"height": table_height(min(len(frame), most)), "row_height": ROW_HEIGHT}
    frame, helps = disarm(frame, _JOINER), options.pop("helps", {})
    config = {}
    for name, column in frame.items():
        shared = {"width": column_width(str(name), column, digits), "help": helps.get(name)}
        if is_float_dtype(column):
            config[name] = st.column_config.NumberColumn(format=f"%.{digits}g", **shared)
        else:
            config[name] = st.column_config.Column(**shared)
    config |= options.pop("column_config", {})
    return st.dataframe(frame, hide_index=True, column_config=config, placeholder="", **options)
