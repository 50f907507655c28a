"""Theory: why this is the answer, with this experiment's numbers."""

from svmcore.ui.host.pushes import load_latest

load_latest(__file__)  # before the other imports, which a push may have changed

import streamlit as st

from svmcore.experiment.result import Refusal
from svmcore.experiment.verdict import verdict
from svmcore.ui.page import open_page
from svmcore.ui.shell import fitted
from svmcore.ui.shell.tabs import Panels, show_tabs
from svmcore.ui.theory.check import check_answer
from svmcore.ui.theory.problem_sets import problem_sets
from svmcore.ui.theory.steps import current_problem, show_derivation
from svmcore.ui.theory.sweep import sweep_c
from svmcore.ui.theory.watch import watch_it_solve
from svmcore.ui.widgets.text import literal

experiment = open_page("Theory")
with st.container():
    found = fitted.outcome()

panels: Panels = {
    "derivation": ("Derivation", show_derivation),
    "answer": ("Check my answer", check_answer),
    "rounds": ("Watch it solve", watch_it_solve),
    "sweep": ("Sweep C", sweep_c),
    "sets": ("Problem sets", problem_sets),
}
with st.container():
    if isinstance(found, Refusal):
        fitted.choose_pair(found)
        fitted.show_refusal(found)
        # With no optimum, there is nothing to check an answer against or to solve towards.
        del panels["answer"], panels["rounds"]
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            fitted.choose_pair(found)
            pair = found.pair(experiment.view.pair)
            st.markdown(f":green[:material/check_circle:] **{literal(verdict(pair))}**")
        if pair.solution.norm == 0:
            fitted.offer_remedies(found)

show_tabs("theory", panels, found, current_problem(found))
