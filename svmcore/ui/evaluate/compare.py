"""The Compare tab: five models on the same folds, any SVM of which is one click away."""

from dataclasses import asdict

import streamlit as st

from svmcore.evaluation import comparison_words as words
from svmcore.evaluation.comparison import Comparison, Contender
from svmcore.evaluation.summaries import criterion
from svmcore.experiment.result import Result
from svmcore.ui.evaluate import measurements
from svmcore.ui.shell import state
from svmcore.ui.widgets.text import literal
from svmcore.wording import percent


def compare_tab(result: Result) -> None:
    comparison = measurements.comparison(result)
    if comparison is None:
        return
    st.markdown(f"**{words.comparison_verdict(comparison)}**")
    with st.container(gap="xsmall"):
        for contender in comparison.ranked:
            _row(comparison, contender, contender is comparison.using(result.settings))
    st.caption(literal(words.comparison_method(comparison)))


def _row(comparison: Comparison, contender: Contender, in_use: bool) -> None:
    measure, score = criterion(comparison.balanced), percent(comparison.score(contender))
    area = "" if contender.area is None else f" · ROC area {contender.area:.3f}"
    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(f"**{contender.name}**", width=170)
        st.markdown(f"**{score}** :gray[{measure}{area}]", width=330)
        st.markdown(words.standing(comparison, contender), width="content")
        st.space("stretch")
        if in_use:
            st.badge("In use", icon=":material/check:", color="green")
        elif contender.settings is not None:
            changes = asdict(contender.settings)
            del changes["solver"]
            st.button(
                "Use",
                key=f"use {contender.name}",
                size="small",
                on_click=state.change_settings,
                kwargs=changes,
            )
