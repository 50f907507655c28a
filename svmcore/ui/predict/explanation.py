"""One row's prediction, and the terms that add up to it."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from svmcore.errors import DataError
from svmcore.evaluation.bar_figures import bars_height, terms_figure
from svmcore.evaluation.explanation import Explanation, explain
from svmcore.evaluation.tables import answer_text, feature_terms, support_terms
from svmcore.experiment.result import Result
from svmcore.experiment.rule_words import probability_text
from svmcore.experiment.sources import digest
from svmcore.experiment.table_model import TableModel
from svmcore.experiment.votes import Votes
from svmcore.ui.host import estimates, work
from svmcore.ui.predict.model_file import Answering
from svmcore.ui.widgets.chart import show_chart
from svmcore.ui.widgets.text import literal, show_table
from svmcore.wording import percent, quoted

MAX_VOTES_SHOWN = 5
ON_THE_MARGIN = 1e-6  # how near ±1, for a saved model, which does not keep the solver's tolerance
BY_FEATURE, BY_ROW = "By feature", "By support vector"
_SHAPLEY = (
    "A feature's term is how far its value moves f(x) from the training rows' average. It is a "
    "Shapley value, estimated by turning training rows into this one a feature at a time, and the "
    "terms add up exactly."
)
_KERNEL_TERMS = (
    "f(x) = Σ αᵢyᵢK(xᵢ, x) + b. Each support vector adds its α, signed by its class and scaled by "
    "its similarity K to this row."
)


def show_explanation(answering: Answering, row: pd.DataFrame, key: str) -> None:
    """A saved model gives its answer without the terms, which name training rows."""
    model, result = answering.model, answering.result
    try:
        if result is None:
            _show_answer(model.vote(row), model, ON_THE_MARGIN)
            return
        cells = digest(repr(row.to_numpy().tolist()).encode())
        make, memory = partial(explain, result, row, model.rule), estimates.table(*result.X.shape)
        explanation = work.remember("explanation", (answering.key, cells), make, memory)
    except DataError as error:
        st.warning(literal(error), icon=":material/block:")
        return
    _show_answer(explanation.votes, model, explanation.pair.solution.tolerance)
    _show_terms(result, explanation, key)


def _show_answer(votes: Votes, model: TableModel, tolerance: float) -> None:
    classes, rule = model.classes, model.rule
    with st.container(border=True):
        st.subheader(f"Predicted class: {literal(classes[votes.winner[0]])}", anchor=False)
        text = literal(answer_text(votes, classes, tolerance, rule))
        if rule.calibration is not None:
            whose = classes[1 if len(classes) == 2 else votes.winner[0]]
            chance = f"Probability of {quoted(whose)}: {percent(votes.probability[0])}."
            text = f"**{literal(chance)}** {text}"
        st.markdown(text)
        if rule.calibration is None or (model.settings.balanced and rule.goal is None):
            st.caption(literal(probability_text(rule, classes, model.settings.balanced)))
        if len(classes) > 2:
            counts = votes.counts[0]
            order = np.argsort(-counts, kind="stable")[:MAX_VOTES_SHOWN]
            leaders = ", ".join(f"{counts[code]} for {quoted(classes[code])}" for code in order)
            st.caption(
                literal(f"{'Most votes' if len(order) < len(counts) else 'Votes'}: {leaders}")
            )


def _linear_terms(result: Result) -> str:
    text = "f(x) = Σ wⱼxⱼ + b."
    if result.preprocessor.categories_:
        text += " A category's one-hot columns are added together."
    if result.settings.standardise:
        text += " Numbers are standardised, so one at its training mean adds nothing."
    return text


def _show_terms(result: Result, explanation: Explanation, key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Why", anchor=False, width="content")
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
    if view == BY_FEATURE:
        breakdown, table = explanation.by_feature, feature_terms(explanation)
        st.caption(_SHAPLEY if explanation.pair.solution.w is None else _linear_terms(result))
    else:
        breakdown, table = explanation.by_row, support_terms(result, explanation)
        st.caption(_KERNEL_TERMS)
    left, right = st.columns(2, gap="medium")
    with left:
        figure = terms_figure(breakdown, result.dataset, explanation.pair, explanation.decision)
        alt = "The terms that add up to the decision value"
        show_chart(figure, f"{key}_terms", alt, bars_height(len(table)))
    with right:
        show_table(table, breakdown.digits, most=len(table), alt=alt)
