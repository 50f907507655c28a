"""The derivation on the page: each step's argument beside this experiment's numbers."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from svmcore.experiment.result import Outcome, PairResult, Result
from svmcore.plots.layers import with_labels
from svmcore.plots.lifted import lifted_scene
from svmcore.plots.views import scene_of
from svmcore.theory.derivation import derive
from svmcore.theory.derivation.document import NUMBERS_TITLE, Detail, Section, Table
from svmcore.theory.derivation.latex import to_latex
from svmcore.theory.derivation.loss import LEAVE_ONE_OUT, leave_one_out
from svmcore.theory.derivation.program import fits_a_file, program
from svmcore.theory.derivation.web import to_html
from svmcore.theory.derivation.worked import shown_rows
from svmcore.theory.figures.loss import hinge_figure
from svmcore.theory.figures.parts import sample_notes
from svmcore.theory.pair_problem import PairProblem
from svmcore.ui.host import estimates, work
from svmcore.ui.shell import state
from svmcore.ui.theory.blocks import show_blocks
from svmcore.ui.widgets.chart import show_chart
from svmcore.ui.widgets.downloads import download

PLOT_HEIGHT = 400
LIFT_HEIGHT = 520
HALF_COLUMNS = 6  # a table with more needs the whole width of the page


def current_problem(found: Outcome) -> PairProblem:
    """The problem of the pair on show."""
    experiment = state.current()
    return work.remember(
        "pair problem",
        (experiment.key, experiment.view.pair),
        lambda: PairProblem.of(found, experiment.view.pair),
        estimates.table(*found.X.shape),
    )


def pair_key(problem: PairProblem) -> tuple[str, tuple[int, int]]:
    """Covers everything that a pair's results depend on."""
    return state.current().key, problem.codes


def show_derivation(found: Outcome, problem: PairProblem) -> None:
    sections = work.remember(
        "derivation",
        pair_key(problem),
        lambda: derive(found, problem, refit=False),
        estimates.table(*problem.X.shape),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("From the widest margin to its proof in seven steps, with the model's numbers.")
        _answer_keys(found, problem)
    opening, *steps = sections
    with _section(opening, found, problem):
        show_rows(found, problem, "theory_rows")
    for step in steps:
        _section(step, found, problem)


def _answer_keys(found: Outcome, problem: PairProblem) -> None:
    title, memory = state.current().source.title, estimates.refit(found)
    download(
        "Answer key (LaTeX)",
        lambda: to_latex(derive(found, problem), title),
        "answer-key.tex",
        memory,
        help="This text with every detail unfolded, for pdflatex, xelatex or lualatex.",
    )
    download(
        "To print",
        lambda: to_html(derive(found, problem), title),
        "answer-key.html",
        memory,
        help="The same key as a web page. It needs no LaTeX, and has names in any script.",
    )


def show_rows(found: Outcome, problem: PairProblem, key: str) -> None:
    """The Margin page's plot, with numbers on the rows that the derivation lists."""
    view = replace(state.current().view, plot="data", up=None)
    memory = estimates.table(*found.X.shape)
    scene = work.remember("theory scene", pair_key(problem), lambda: scene_of(found, view), memory)
    shown = shown_rows(problem)
    # Among many support vectors, numbers on a few would only add to the crowd.
    if problem.alpha is not None and not np.delete(problem.alpha, shown).any():
        scene = with_labels(scene, found, problem.rows[shown], problem.alpha[shown] > 0)
    alt = "The rows, with the boundary where there is one"
    show_chart(scene.figure, key, alt, PLOT_HEIGHT, notes=scene.notes)


def _section(
    section: Section, found: Outcome, problem: PairProblem
) -> st.delta_generator.DeltaGenerator:
    """Draw a section, and return the place of its argument."""
    with st.container(border=True):
        st.subheader(section.title, anchor=False)
        widths = [len(block.columns) for block in section.numbers if isinstance(block, Table)]
        if max(widths, default=0) > HALF_COLUMNS:
            argument, numbers = st.container(), st.container()
        else:
            argument, numbers = st.columns(2, gap="medium")
        with argument:
            show_blocks(section.argument)
        with numbers:
            st.badge(NUMBERS_TITLE, color="blue")
            show_blocks(section.numbers)
        for detail in section.details:
            _fold(detail, found, problem)
    return argument


@st.fragment
def _fold(detail: Detail, found: Outcome, problem: PairProblem) -> None:
    """A detail costs nothing until it is opened."""
    fold = st.expander(detail.title, key=f"detail_{detail.name}", on_change="rerun")
    if not fold.open:
        return
    with fold:
        if detail.name == LEAVE_ONE_OUT:
            job, memory = partial(leave_one_out, problem), estimates.refit(found)
            detail = work.compute("left out", pair_key(problem), job, "Solving", memory) or detail
        show_blocks(detail.blocks)
        if isinstance(found, Result) and problem.pair:
            _illustrate(detail.name, found, problem, problem.pair)


def _illustrate(name: str, found: Result, problem: PairProblem, pair: PairResult) -> None:
    if name == "hinge":
        figure, alt = hinge_figure(found, problem, pair), "Each row on the hinge loss"
        show_chart(figure, "theory_hinge", alt, PLOT_HEIGHT, notes=sample_notes(problem))
    elif name == "lift":
        memory = estimates.table(*found.X.shape)
        scene = work.remember("lift", pair_key(problem), lambda: lifted_scene(found, pair), memory)
        alt = "The rows in feature space"
        show_chart(scene.figure, "theory_lift", alt, LIFT_HEIGHT, notes=scene.notes)
    elif name == "osqp" and fits_a_file(problem):
        every_row = np.arange(len(problem.y))
        download("The program, with every row", lambda: program(problem, every_row), "dual.py")
