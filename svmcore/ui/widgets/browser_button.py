"""Buttons for what only the browser can do, which never ask the server."""

from pathlib import Path

import streamlit as st

_COMPONENT = st.components.v2.component(
    "margin_lab_button",
    html='<button type="button" class="margin-lab-button" aria-live="polite"></button>',
    css="""
    .margin-lab-button {
        height: 2rem; padding: 0 0.75rem; font: inherit; font-size: 0.875rem; white-space: nowrap;
        color: var(--st-text-color); background: none; cursor: pointer;
        border: 1px solid var(--st-border-color); border-radius: var(--st-base-radius);
    }
    .margin-lab-button:hover { background: var(--st-secondary-background-color); }
    .margin-lab-button.primary {
        color: white; background: var(--st-primary-color); border-color: transparent;
    }
    """,
    js=Path(__file__).with_suffix(".js").read_text(encoding="utf-8"),
    isolate_styles=False,
)


def copy_button(label: str, text: str) -> None:
    _COMPONENT(key=f"button {label}", data={"label": label, "copy": text}, width="content")


def picture_button(label: str, chart: str, format: str) -> None:
    """Downloads the chart whose key is `chart`, as "svg" or "png"."""
    data = {"label": label, "chart": chart, "format": format}
    _COMPONENT(key=f"button {label}", data=data, width="content")
