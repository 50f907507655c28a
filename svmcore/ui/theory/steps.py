"""The derivation on the page: each step's argument beside this experiment's numbers."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import streamlit as st

from svmcore.experiment.result import Outcome
from svmcore.plots.views import scene_of
from svmcore.theory.derivation import derive
from svmcore.theory.derivation.document import (
    NUMBERS_TITLE,
    Block,
    Formula,
    Name,
    Run,
    Section,
    Table,
    Text,
    unbroken,
)
from svmcore.theory.derivation.latex import to_latex
from svmcore.theory.derivation.worked import shown_rows
from svmcore.theory.figures import numbered
from svmcore.theory.pair_problem import PairProblem
from svmcore.ui.host import work
from svmcore.ui.shell import state
from svmcore.ui.widgets.chart import show_chart
from svmcore.ui.widgets.downloads import download
from svmcore.ui.widgets.text import literal

PLOT_HEIGHT = 400
HALF_COLUMNS = 6  # a table with more needs the whole width of the page,
FULL_COLUMNS = 10  # and past this many it continues below
# Wrapped lines of mathematics would touch, so tall parts carry some space above and below.
_STRUT = r"\rule[-0.95em]{0pt}{2.5em}"
_TALL = (r"\frac", r"\sum")
_MATH = re.compile(r"\$([^$]+)\$([.,]?)")  # with the stop that could be left on a line of its own


def pair_key(problem: PairProblem) -> tuple[str, tuple[int, int]]:
    """Covers everything that a pair's results depend on."""
    return state.current().key, problem.codes


def show_derivation(found: Outcome, problem: PairProblem) -> None:
    sections = work.remember("derivation", pair_key(problem), lambda: derive(found, problem))
    title = state.current().source.title
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("From the widest margin to its proof in seven steps, with the model's numbers.")
        help = "This text as a file that pdflatex compiles."
        download(
            "Answer key (LaTeX)", lambda: to_latex(sections, title), "answer-key.tex", help=help
        )
    opening, *steps = sections
    with _section(opening):
        show_rows(found, problem, "theory_rows")
    for step in steps:
        _section(step)


def show_rows(found: Outcome, problem: PairProblem, key: str, solved: bool = True) -> None:
    """The Margin page's plot, with numbers on the rows that the derivation lists."""
    view = replace(state.current().view, plot="data", up=None)
    scene = work.remember("sketch", pair_key(problem), lambda: scene_of(found, view))
    figure, shown = scene.figure, shown_rows(problem)
    # Among many support vectors, numbers on a few would only add to the crowd.
    if problem.alpha is not None and not np.delete(problem.alpha, shown).any():
        figure = numbered(scene, found, problem.rows[shown], solved & (problem.alpha[shown] > 0))
    if not solved and found.X.shape[1] == 2:  # only the rows and their numbers
        rows = (
            trace for trace in figure["data"] if "customdata" in trace or trace["name"] == "Row"
        )
        mute = {"hoverinfo": "skip", "hovertemplate": None}
        figure = figure | {"data": [trace | mute for trace in rows]}
    show_chart(figure, key, "The rows, with the boundary where there is one", PLOT_HEIGHT)
    for note in scene.notes:
        st.caption(note)


def _section(section: Section) -> st.delta_generator.DeltaGenerator:
    """Draw a section, and return the place of its argument."""
    with st.container(border=True):
        st.subheader(section.title, anchor=False)
        widths = [len(block.columns) for block in section.numbers if isinstance(block, Table)]
        if max(widths, default=0) > HALF_COLUMNS:
            argument, numbers = st.container(), st.container()
        else:
            argument, numbers = st.columns(2, gap="medium")
        with argument:
            _show(section.argument)
        with numbers:
            st.badge(NUMBERS_TITLE, color="blue")
            _show(section.numbers)
    return argument


def _show(blocks: Iterable[Block]) -> None:
    for block in blocks:
        match block:
            case Text():
                st.markdown(_markdown(block.runs))
            case Formula():
                # Inline mathematics wraps on a narrow screen, where st.latex would be cut off.
                parts = (part + _STRUT * any(t in part for t in _TALL) for part in block.parts)
                st.markdown(f"${Formula(tuple(parts)).tex}$", text_alignment="center")
            case Table():
                for table in block.slices(FULL_COLUMNS):
                    cells = {
                        heading: [_markdown([cell]) for cell in column]
                        for heading, column in table.columns.items()
                    }
                    st.table(cells, border="horizontal", hide_header=False, alt=table.title)


def _markdown(runs: Iterable[Run]) -> str:
    def whole(math: re.Match[str]) -> str:
        return f"${unbroken(math[1] + math[2])}$"

    return "".join(literal(run) if isinstance(run, Name) else _MATH.sub(whole, run) for run in runs)
