"""One row's prediction, and the terms that add up to it."""

import numpy as np
import pandas as pd
import streamlit as st

from svmcore.errors import DataError
from svmcore.evaluation.bar_figures import bars_height, terms_figure
from svmcore.evaluation.explanation import Explanation, explain
from svmcore.evaluation.tables import answer_text, feature_terms, support_terms
from svmcore.experiment.result import Result
from svmcore.experiment.votes import Votes
from svmcore.ui.predict.model_file import Answering
from svmcore.ui.widgets.chart import show_chart
from svmcore.ui.widgets.text import literal, show_table
from svmcore.wording import quoted

MAX_VOTES_SHOWN = 5
BY_FEATURE, BY_ROW = "By feature", "By support vector"


def show_explanation(answering: Answering, row: pd.DataFrame, key: str) -> None:
    """A saved model gives its answer without the terms, which name training rows."""
    model, result = answering.model, answering.result
    try:
        if result is None:
            _show_answer(model.vote(row), model.classes, tolerance=0.0)
            return
        explanation = explain(result, row)
    except DataError as error:
        st.warning(literal(error), icon=":material/block:")
        return
    _show_answer(explanation.votes, model.classes, explanation.pair.solution.tolerance)
    _show_terms(result, explanation, key)


def _show_answer(votes: Votes, classes: tuple[str, ...], tolerance: float) -> None:
    with st.container(border=True):
        st.subheader(f"Predicted class: {literal(classes[votes.winner[0]])}", anchor=False)
        st.markdown(literal(answer_text(votes, classes, tolerance)))
        if len(classes) > 2:
            counts = votes.counts[0]
            order = np.argsort(-counts, kind="stable")[:MAX_VOTES_SHOWN]
            leaders = ", ".join(f"{counts[code]} for {quoted(classes[code])}" for code in order)
            st.caption(
                literal(f"{'Most votes' if len(order) < len(counts) else 'Votes'}: {leaders}")
            )


def _show_terms(result: Result, explanation: Explanation, key: str) -> None:
    view = BY_ROW
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Why", anchor=False, width="content")
        if explanation.by_feature is not None:
            view = st.segmented_control(
                "Terms",
                [BY_FEATURE, BY_ROW],
                default=BY_FEATURE,
                required=True,
                key="terms",
                label_visibility="collapsed",
                size="small",
                persist_state="session",
            )
    if view == BY_FEATURE and explanation.by_feature is not None:
        breakdown, table = explanation.by_feature, feature_terms(explanation)
        text = "f(x) = Σ wⱼxⱼ + b."
        if result.preprocessor.categories_:
            text += " A category's one-hot columns are added together."
        if result.settings.standardise:
            text += " Numbers are standardised, so one at its training mean adds nothing."
    else:
        breakdown, table = explanation.by_row, support_terms(result, explanation)
        text = (
            "f(x) = Σ αᵢyᵢK(xᵢ, x) + b. Each support vector adds its α, signed by its class and "
            "scaled by its similarity K to this row."
        )
    st.caption(text)
    left, right = st.columns(2, gap="medium")
    with left:
        figure = terms_figure(breakdown, result.dataset, explanation.pair, explanation.decision)
        alt = "The terms that add up to the decision value"
        show_chart(figure, f"{key}_terms", alt, bars_height(len(table)))
    with right:
        show_table(table, breakdown.digits, most=len(table), alt=alt)
