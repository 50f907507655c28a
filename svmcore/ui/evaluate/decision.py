"""The Decision tab: from probabilities to a threshold, and what following it would earn."""

import streamlit as st

from svmcore.evaluation import gain_words
from svmcore.evaluation.cross_validation import Evaluation
from svmcore.evaluation.gain_figures import payoff_figure, reliability_figure
from svmcore.evaluation.payoff import Payoff, measure_payoff
from svmcore.evaluation.score_figures import confusion_figure, confusion_height
from svmcore.experiment.result import Result
from svmcore.experiment.rule_words import rule_text
from svmcore.ui.evaluate import measurements
from svmcore.ui.evaluate.goal_form import goal_controls
from svmcore.ui.shell import state, validated
from svmcore.ui.widgets.chart import show_chart
from svmcore.ui.widgets.scorecard import show_headlines
from svmcore.ui.widgets.text import literal, show_table


def decision_tab(result: Result) -> None:
    dataset = result.dataset
    if len(dataset.classes) == 2:
        with st.container():
            goal_controls(dataset.classes[1], len(dataset.y))
    evaluation = validated.evaluation(result)
    if evaluation is None:
        return
    with st.container():
        measurements.warn_if_tuned(result)
    if len(dataset.classes) > 2:
        with st.columns(2, gap="medium")[0]:
            _reliability(evaluation)
        st.caption(
            "A threshold needs two classes. With more, the pairs of classes vote at f(x) = 0."
        )
        return
    payoff = measure_payoff(evaluation, state.current().goal)
    with st.container():
        _outcome(payoff)
    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("Going down the ranking", anchor=False)
        alt = "What acting on more and more of the likeliest rows gains"
        show_chart(payoff_figure(payoff), "payoff", alt, 340)
    with right:
        _reliability(evaluation)
    if payoff.rule.goal is not None:
        _counts(payoff)


def _outcome(payoff: Payoff) -> None:
    st.markdown(f"**{literal(gain_words.payoff_verdict(payoff))}**")
    if payoff.rule.goal is None:
        st.caption(
            "Predictions go by the boundary, f(x) = 0. If you act on them, give a gain and a cost, "
            "a capacity or a recall above, and the threshold moves to suit."
        )
        return
    show_headlines(gain_words.payoff_headlines(payoff))
    st.caption(
        f"{literal(rule_text(payoff.rule, payoff.scores.classes))} Predict, the model file and "
        "the report use this rule. Margin, Theory and the other tabs here stay at f(x) = 0."
    )


def _reliability(evaluation: Evaluation) -> None:
    st.subheader("Are the probabilities true?", anchor=False, help=gain_words.RELIABILITY)
    alt = "The share of rows that came true, against the probability that they were given"
    show_chart(reliability_figure(evaluation.held), "reliability", alt, 340)


def _counts(payoff: Payoff) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("With and without the model", anchor=False)
        show_table(gain_words.policy_table(payoff), alt="Each way of acting, on the held-out rows")
    with right:
        st.subheader("Confusion matrix at this threshold", anchor=False)
        scores, alt = payoff.scores, "Rows by true class and by what the rule predicts"
        show_chart(confusion_figure(scores), "rule_confusion", alt, confusion_height(scores))
