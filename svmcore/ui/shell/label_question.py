"""Asking which column to predict, for a file that does not say."""

from collections.abc import Callable

import streamlit as st

from svmcore.data.label import Candidate, LabelQuestion
from svmcore.ui.widgets.text import literal
from svmcore.wording import shortened

MOST_BUTTONS = 5  # the other columns are in a list below them
CLASSES_NAMED = 3
LONGEST_NAME, LONGEST_CLASS = 28, 12


def ask_for_label(
    title: str, question: LabelQuestion, columns: list[str], answer: Callable[[str], None]
) -> None:
    best = question.candidates[:MOST_BUTTONS]
    heading = "Which column do you want to predict?" if best else "No column looks like a label."
    st.markdown(f"**{heading}**")
    opening = f"“{title}” does not say." if best else f"“{title}” needs a column of classes."
    st.caption(literal(" ".join([opening, *question.passed_over])))
    with st.container(gap="xsmall"):
        for place, candidate in enumerate(best):
            st.button(
                _button_text(candidate),
                key=f"candidate {place}",
                on_click=answer,
                args=(candidate.name,),
                width="stretch",
            )
    offered = {candidate.name for candidate in best}
    others = [candidate.name for candidate in question.candidates[MOST_BUTTONS:]]
    if others := [name for name in dict.fromkeys(others + columns) if name not in offered]:
        st.selectbox(
            "Another column",
            others,
            index=None,
            key="other label",
            placeholder="Another column" if best else "Choose one all the same",
            label_visibility="collapsed",
            on_change=lambda: answer(st.session_state["other label"]),
        )


def _button_text(candidate: Candidate) -> str:
    classes = candidate.classes
    values = ", ".join(shortened(name, LONGEST_CLASS) for name in classes)
    values = values if len(classes) <= CLASSES_NAMED else f"{len(classes)} classes"
    return f"**{literal(shortened(candidate.name, LONGEST_NAME))}** · {literal(values)}"
