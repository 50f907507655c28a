"""An exercise: the only screen that its link shows, until the student is right or asks.

Nothing here may depend on the solution before then, not even on whether there is one.
"""

import numpy as np
import pandas as pd
import streamlit as st

from svmcore.data.cells import unique_names
from svmcore.experiment.result import Outcome
from svmcore.theory.exercises.question import question
from svmcore.theory.marking import is_solved
from svmcore.theory.pair_problem import PairProblem
from svmcore.ui.shell import fitted, state
from svmcore.ui.theory.answer import NUMBERS, ask, show_marks
from svmcore.ui.theory.attempt_plot import show_attempt
from svmcore.ui.theory.blocks import show_blocks
from svmcore.ui.theory.steps import current_problem, show_rows
from svmcore.ui.widgets.text import MAX_FEATURES_SHOWN, show_table

MAX_ROWS_SHOWN = 1_000
DIGITS = 7  # a student works from this table


def show_exercise() -> None:
    found = fitted.outcome()
    problem = current_problem(found)
    st.subheader("Exercise", anchor=False)
    picture, typing = st.columns([5, 4], gap="large")
    with typing:
        st.caption(f"Fill in any of these. {NUMBERS}")
        marks = ask(found, problem, exercise=True)
        show_marks(marks)
        solved = is_solved(marks)
        # A link changes the page and the query in one entry of the browser's history, so Back
        # finds the exercise. st.switch_page makes two, in an order that is left to chance.
        st.page_link(
            "pages/theory.py",
            label="**See it worked out**" if solved else "Show the solution",
            icon=":material/visibility:",
            query_params=state.solution_query(),
        )
    with picture:
        show_blocks(question(found, problem))
        if solved:
            show_rows(found, problem, "solved_plot")
        else:
            show_attempt(found, problem, exercise=True)
        _rows(found, problem)


def _rows(found: Outcome, problem: PairProblem) -> None:
    X = problem.X[:MAX_ROWS_SHOWN, :MAX_FEATURES_SHOWN]
    ours = [problem.numbers[: len(X)], np.where(problem.y[: len(X)] > 0, "+1", "−1")]
    names = unique_names(["Row", "y", *found.columns[:MAX_FEATURES_SHOWN]])
    table = pd.DataFrame(dict(zip(names, [*ours, *X.T], strict=True)))
    show_table(table, DIGITS, width="content", alt="The rows of the exercise")
    if X.shape != problem.X.shape:
        rows, features = problem.X.shape
        st.caption(
            f"Shown: {len(X):,} of {rows:,} rows, and {X.shape[1]} of {features:,} features."
        )
