"""Showing scores, whichever rows they come from."""

import streamlit as st

from svmcore.evaluation.score_figures import (
    confusion_figure,
    confusion_height,
    precision_figure,
    roc_figure,
)
from svmcore.evaluation.scores import Scores
from svmcore.evaluation.summaries import CLASS_FORMATS, Headline, class_table
from svmcore.ui.widgets.chart import show_chart
from svmcore.ui.widgets.text import literal, show_table


def show_headlines(headlines: list[Headline]) -> None:
    with st.grid(len(headlines), min_column_width=170, gap="xsmall"):
        for headline in headlines:
            st.metric(
                headline.name,
                headline.value,
                literal(headline.detail),
                "off",
                delta_arrow="off",
                help=headline.meaning,
                border=True,
                height="stretch",
            )


def show_classes(scores: Scores, key: str) -> None:
    """The confusion matrix beside each class's scores."""
    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("Confusion matrix", anchor=False)
        alt = "Rows by true and predicted class"
        show_chart(confusion_figure(scores), f"{key}_confusion", alt, confusion_height(scores))
    with right:
        st.subheader("By class", anchor=False)
        number = st.column_config.NumberColumn
        show_table(
            class_table(scores),
            column_config={name: number(format=style) for name, style in CLASS_FORMATS.items()},
            alt="Each class's scores",
        )
        st.caption(
            "**Precision** is how many of the rows predicted as a class belong to it. **Recall** "
            "is how many of its rows were found. **ROC area** is the chance that one of its rows "
            "ranks above another class's; guessing gives 0.5."
        )


def show_curves(scores: Scores, key: str) -> None:
    """ROC and precision-recall curves of one class against the rest."""
    if not scores.curves:
        return
    names = [scores.classes[code] for code in scores.curves]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("ROC and precision-recall curves", anchor=False, width="content")
        name = st.selectbox(
            "Class",
            names,
            index=1 if len(scores.classes) == 2 else 0,
            format_func="“{}” against the rest".format,
            key=f"{key} curves {scores.classes}",
            label_visibility="collapsed",
            width=280,
        )
    codes = [scores.classes.index(name)]
    left, right = st.columns(2, gap="medium")
    with left:
        show_chart(roc_figure(scores, codes), f"{key}_roc", "ROC curve", 330)
    with right:
        alt = "Precision-recall curve"
        show_chart(precision_figure(scores, codes), f"{key}_precision", alt, 330)
    ranking = "f(x)" if len(scores.classes) == 2 else "f(x) against the class's strongest rival"
    st.caption(f"Each point is one threshold on {ranking}. The boundary is at 0.")
