"""Check my answer: what a student has worked out, and which conditions it meets."""

import streamlit as st

from svmcore.experiment.result import Outcome
from svmcore.theory.pair_problem import PairProblem
from svmcore.ui.theory.answer import MAX_LISTED, NUMBERS, ask, show_marks
from svmcore.ui.theory.attempt_plot import show_attempt
from svmcore.wording import counted


def check_answer(found: Outcome, problem: PairProblem) -> None:
    typing, picture = st.columns(2, gap="large")
    with typing:
        how = "Name each row whose α is not 0, with its value."
        if len(problem.y) <= MAX_LISTED:
            how = f"Give α for each of the {counted(len(problem.y), 'row')}, in order."
        st.markdown(f"{how} {NUMBERS}")
        show_marks(ask(found, problem, exercise=False), problem.solution.certificate.dual)
    with picture:
        show_attempt(found, problem, exercise=False)
