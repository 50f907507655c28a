"""The rows with no solution in sight, and a line that the student may drag across them."""

from functools import partial

import numpy as np
import streamlit as st

from svmcore.experiment.result import Outcome
from svmcore.plots.plane import window_of
from svmcore.theory.figures.parts import sample_notes
from svmcore.theory.figures.rows import own_line_figure, question_figure
from svmcore.theory.own_line import report, score_line
from svmcore.theory.pair_problem import PairProblem
from svmcore.ui.host import estimates, work
from svmcore.ui.theory.steps import pair_key
from svmcore.ui.widgets.chart import dragged, show_chart

HEIGHT = 440
CHART = "attempt_plot"
START = np.array([[0.25, 0.3], [0.75, 0.35]])  # the handles, as shares of the window


@st.fragment
def show_attempt(found: Outcome, problem: PairProblem, exercise: bool) -> None:
    planar = problem.linear and problem.X.shape[1] == 2
    if planar and st.toggle("Drag a line of your own", key="own_line", persist_state="session"):
        _own_line(found, problem, exercise)
    else:
        make, memory = partial(question_figure, found, problem), estimates.table(*problem.X.shape)
        figure = work.remember("question", pair_key(problem), make, memory)
        show_chart(figure, CHART, "The rows, by class", HEIGHT, notes=sample_notes(problem))


def _own_line(found: Outcome, problem: PairProblem, exercise: bool) -> None:
    window = window_of(found)
    start = (window.low + START * np.subtract(window.high, window.low)).tolist()
    handles = dragged(CHART, start)
    own = score_line(problem, *found.to_model(np.array(handles.points)))
    figure = own_line_figure(found, problem, handles.points, own)
    alt = "The rows, and a line with two handles"
    show_chart(figure, CHART, alt, HEIGHT, handles, notes=sample_notes(problem))
    if np.array_equal(handles.points, start):
        st.markdown("Drag the two diamonds to place your line.")
    elif own is None:
        st.markdown("The two diamonds are in one place. Move them apart to make a line.")
    else:
        st.markdown(report(problem, own, tell_best=not exercise))
