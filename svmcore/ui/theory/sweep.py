"""Sweep C: the soft margin on its way to the hard one."""

import math

import pandas as pd
import streamlit as st

from svmcore.experiment.result import Outcome
from svmcore.theory.figures.sweep import alpha_figure, margin_figure, support_figure
from svmcore.theory.optima import rounded_up
from svmcore.theory.pair_problem import PairProblem
from svmcore.theory.sweep import Sweep, sweep
from svmcore.ui.host import estimates, work
from svmcore.ui.shell import long_work
from svmcore.ui.theory.steps import pair_key
from svmcore.ui.widgets.chart import show_chart
from svmcore.ui.widgets.text import show_table
from svmcore.wording import number

HEIGHT = 280


def sweep_c(found: Outcome, problem: PairProblem) -> None:
    key, heavy = pair_key(problem), work.is_heavy(*problem.X.shape)
    st.markdown(
        "A small C makes slack cheap, so the margin is wide and many rows lie inside it. As C "
        "grows, the margin never widens, and usually fewer rows hold it up."
    )
    invitation = long_work.Invitation(
        "A sweep solves some twenty models, which takes a while with this much data.",
        "Run the sweep",
    )
    swept = long_work.run(
        "sweep",
        key,
        lambda progress: sweep(found, problem, progress),
        "Sweep",
        estimates.refit(found),
        invitation if heavy else None,
    )
    if swept is None:
        return
    st.markdown(_ending(swept))
    if swept.cut_short:
        st.warning(swept.cut_short)
    if swept.stops:
        _charts(swept, found, problem)
        with st.expander("The numbers"):
            show_table(_table(swept), alt="The margin and support vectors at each C")


def _ending(swept: Sweep) -> str:
    if hard := swept.hard:
        return (
            f"**From C = {number(rounded_up(hard.C))} on, it is the hard margin.** No row needs "
            f"slack, and the margin stays at {number(hard.margin)}."
        )
    if swept.overlap:
        return (
            "**There is no hard margin to reach.** The classes overlap, so some rows stay at α = C "
            "however large C grows."
        )
    return "**The hard margin could not be computed**, so there is no limit to compare with."


def _charts(swept: Sweep, found: Outcome, problem: PairProblem) -> None:
    settings = found.settings
    current = None if settings.hard else settings.C
    left, right = st.columns(2, gap="medium")
    flat = [math.isinf(stop.margin) for stop in swept.stops]
    with left:
        if all(flat):
            st.info("At every C the best w is 0, so there is no margin to plot.")
        else:
            show_chart(margin_figure(swept, current), "sweep_margin", "Margin against C", HEIGHT)
    with right:
        alt = "The number of support vectors against C"
        show_chart(support_figure(swept, current), "sweep_support", alt, HEIGHT)
    figure = alpha_figure(swept, found, problem, current)
    show_chart(figure, "sweep_alpha", "Each row's α against C", HEIGHT)

    which = "each row"
    if len(swept.tracked) < len(problem.y):
        which = f"each of {len(swept.tracked)} rows, chosen to show how it changes"
    notes = [f"α has a line for {which}" + ("." if swept.hard else "; it ends where α reaches 0.")]
    if current is not None:
        notes.append(f"The dotted line is your C = {number(current)}.")
    if settings.balanced:
        notes.append("The classes are balanced, so each has its own multiple of C.")
    if any(flat) and not all(flat):
        notes.append("Where the margin is missing, w = 0 and there is no boundary.")
    st.caption(" ".join([*notes, f"The margin is in {found.units}."]))


def _table(swept: Sweep) -> pd.DataFrame:
    rows = [(stop.C, stop.margin, stop.support, stop.bounded) for stop in swept.stops]
    return pd.DataFrame(rows, columns=["C", "Margin", "Support vectors", "With α = C"])
