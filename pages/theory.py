"""Theory: why this is the answer, with this experiment's numbers."""

import streamlit as st

from svmcore.experiment.result import Refusal
from svmcore.experiment.rounds import PairProblem
from svmcore.reports.verdict import refusal_text, verdict
from svmcore.ui import fitted, shell, work
from svmcore.ui.text import literal
from svmcore.ui.theory_check import check_answer
from svmcore.ui.theory_rounds import watch_it_solve
from svmcore.ui.theory_steps import show_derivation
from svmcore.ui.theory_sweep import sweep_c

experiment = shell.open_page("Theory")
with st.container():
    found = fitted.outcome()

panels = {
    "Derivation": show_derivation,
    "Check my answer": check_answer,
    "Watch it solve": watch_it_solve,
    "Sweep C": sweep_c,
}
with st.container():
    if isinstance(found, Refusal):
        headline, reason = refusal_text(found)
        st.warning(literal(reason), title=literal(headline), icon=":material/block:")
        fitted.offer_remedies(found)
        # With no optimum, there is nothing to check an answer against or to solve towards.
        del panels["Check my answer"], panels["Watch it solve"]
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            pair = fitted.choose_pair(found, label_visibility="collapsed")
            st.markdown(f":green[:material/check_circle:] **{literal(verdict(pair))}**")
        if pair.solution.norm == 0:
            fitted.offer_remedies(found)

problem = work.remember(
    "pair problem",
    (experiment.key, experiment.view.pair),
    lambda: PairProblem.of(found, experiment.view.pair),
)
tabs = st.tabs(list(panels), key="theory", on_change="rerun")
for tab, panel in zip(tabs, panels.values(), strict=True):
    if tab.open:
        with tab:
            panel(found, problem)
