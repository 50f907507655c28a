"""Watch it solve: OSQP's iterations or the solver's rounds, one at a time."""

from functools import partial

import streamlit as st

from svmcore.experiment.result import Outcome
from svmcore.theory.figures.parts import sample_notes
from svmcore.theory.figures.replay import (
    STAGES,
    barred_rows,
    bars_figure,
    objective_figure,
    residuals_figure,
    step_figure,
)
from svmcore.theory.pair_problem import PairProblem
from svmcore.theory.replay import Frame, Replay, replay
from svmcore.ui.host import estimates, work
from svmcore.ui.theory.steps import pair_key
from svmcore.ui.widgets.chart import show_chart
from svmcore.wording import counted, number

HEIGHT = 460
_MEANINGS = {
    "start": "Every α is 0, so w = 0 and there is no boundary yet.",
    "iteration": "OSQP solves one linear system for α, clips a copy to the constraints, and raises "
    "the price of whatever it had to clip.",
    "osqp": "OSQP solves the dual for a working set of rows, with the other α held still.",
    "sketch": "A smoothed form of the primal gives a first guess at which α are 0 and which are C.",
    "admm": "An iteration like OSQP's, on a working set, sorts the support vectors from the rest.",
    "polish": "Linear equations put the free support vectors exactly on the margin. A row whose α "
    "reaches a bound leaves them, and one that breaks the margin joins.",
    "end": "Every condition holds on every row, so no step can raise D. This is the model.",
}
_HELP = {
    "Primal residual": "How far α still is from its bounds and from Σ αᵢyᵢ = 0. Until that is 0, "
    "an α can be negative and D can exceed its maximum.",
    "Dual residual": "How far the Lagrangian still is from having no slope, in units of f(x).",
    "KKT violation": "How far any two rows disagree about b, in units of f(x). At the optimum it "
    "is 0, to rounding.",
}


def watch_it_solve(found: Outcome, problem: PairProblem) -> None:
    key, memory = pair_key(problem), estimates.refit(found)
    record = work.compute("replay", key, partial(replay, problem), "Solving again", memory)
    if record is None:
        return
    frame = _choose_frame(record, f"round {key}")
    title = STAGES[frame.stage] + f" {frame.number:,}" * (frame.stage == "iteration")
    st.markdown(f"**{title}.** {_MEANINGS[frame.stage]}")
    with st.container(horizontal=True, gap="medium"):
        for label, value in _figures(frame).items():
            st.metric(label, value, help=_HELP.get(label), width="content")

    boundary, side = st.columns([3, 2], gap="medium")
    with boundary:
        job = partial(step_figure, found, problem, frame)
        if figure := work.compute("step", (key, frame.number), job, "Drawing", memory):
            show_chart(figure, "theory_round", "The boundary after this step", HEIGHT)
    with side:
        alt = "Each row's α after this step"
        show_chart(bars_figure(found, problem, frame), "theory_bars", alt, HEIGHT // 2)
        if record.rho is None:
            figure, alt = objective_figure(record, frame), "The dual's value after each step"
        else:
            figure, alt = residuals_figure(record, frame), "OSQP's residuals at each iteration"
        show_chart(figure, "theory_objective", alt, HEIGHT // 2)
    st.caption(" ".join(_notes(record, problem)))


def _figures(frame: Frame) -> dict[str, str]:
    figures = {"Dual value D": number(frame.objective, 6)}
    if frame.residuals:
        primal, dual = (number(residual, 2) for residual in frame.residuals)
        figures |= {"Primal residual": primal, "Dual residual": dual}
    if frame.violation is not None:
        figures["KKT violation"] = number(frame.violation, 2)
        figures["Rows with α > 0"] = f"{len(frame.support):,}"
    return figures


def _notes(record: Replay, problem: PairProblem) -> list[str]:
    steps = counted(record.steps, record.step.lower())
    if record.rho is None:
        notes = [f"The solver takes {steps}. The dotted line is the maximum of D."]
    else:
        ending = "converges in" if record.converged else "has not converged after"
        notes = [
            f"OSQP on the whole dual, with the step size ρ = {number(record.rho)}, {ending} "
            f"{steps}. This is a separate run from the one that the Margin page counts. The last "
            "step shows the certified optimum."
        ]
    if problem.solution.alpha_is_unique is False:
        notes.append("α is not unique, so the steps may lead to another α with the same w.")
    if problem.X.shape[1] != 2:
        notes.append("The solid line is the boundary, and the dashed lines are the margin.")
    notes += sample_notes(problem)
    if (barred := len(barred_rows(problem))) < len(problem.y):
        notes.append(f"The bars are {barred:,} rows that end as support vectors.")
    if (kept := len(record.frames) - 2) < record.steps:
        notes.append(f"The slider stops at {kept:,} of the steps.")
    return notes


def _choose_frame(record: Replay, key: str) -> Frame:
    """The key belongs to one solve, so a new experiment starts from its beginning."""
    frames, last = record.frames, len(record.frames) - 1
    place = st.session_state[key] = min(st.session_state.get(key, 0), last)

    def move(by: int) -> None:
        st.session_state[key] = min(max(st.session_state[key] + by, 0), last)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Back", icon=":material/chevron_left:", on_click=move, args=(-1,), disabled=not place
        )
        st.button(
            f"Next {record.step.lower()}",
            icon=":material/chevron_right:",
            icon_position="right",
            type="primary",
            on_click=move,
            args=(1,),
            disabled=place == last,
        )
        st.select_slider(
            record.step,
            range(len(frames)),
            format_func=lambda at: (
                "Optimum" if at == last else f"{record.step} {frames[at].number}"
            ),
            key=key,
            label_visibility="collapsed",
            persist_state="page",
        )
    return frames[place]
