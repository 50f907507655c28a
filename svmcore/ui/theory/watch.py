"""Watch it solve: the solver's own rounds, one at a time."""

import streamlit as st

from svmcore.experiment.result import Outcome
from svmcore.theory.figures import STAGES, drawn_rows, objective_figure, round_figure
from svmcore.theory.pair_problem import PairProblem
from svmcore.theory.replay import Frame, Replay, replay
from svmcore.ui.host import work
from svmcore.ui.theory.steps import pair_key
from svmcore.ui.widgets.chart import show_chart
from svmcore.wording import number

HEIGHT = 380
_MEANINGS = {
    "start": "Every α is 0, so w = 0 and there is no boundary yet.",
    "osqp": "A quick pass at the dual for a working set of rows, with the other α held still. "
    "It suggests which rows are support vectors.",
    "sketch": "A smoothed form of the primal gives a first guess at which α are 0 and which are C.",
    "admm": "OSQP's iteration again, on a larger working set, to sort the support vectors from "
    "the other rows.",
    "polish": "Linear equations put the support vectors exactly on the margin. A row whose α "
    "reaches a bound leaves them, and one that breaks the margin joins.",
    "end": "Every condition holds on every row, so no step can raise D. This is the model.",
}


def watch_it_solve(found: Outcome, problem: PairProblem) -> None:
    key, heavy = pair_key(problem), work.is_heavy(*problem.X.shape)
    record = work.compute(
        "replay",
        key,
        lambda progress: replay(problem, progress),
        "Solving again",
        heavy,
    )
    if record is None:
        return
    frame = _choose_frame(record, f"round {key}")
    st.markdown(f"**{STAGES[frame.stage]}.** {_MEANINGS[frame.stage]}")
    with st.container(horizontal=True, gap="medium"):
        st.metric("Dual value D", number(frame.objective, 6), width="content")
        st.metric(
            "KKT violation",
            number(frame.violation, 2),
            help="How far any two rows disagree about b, in units of f(x). It is 0 at the optimum.",
            width="content",
        )
        st.metric("Rows with α > 0", f"{len(frame.support):,}", width="content")

    boundary, objective = st.columns([3, 2], gap="medium")
    with boundary:
        figure = work.compute(
            "round",
            (key, frame.number),
            lambda progress: round_figure(found, problem, frame, progress),
            "Drawing",
            heavy,
        )
        if figure is not None:
            show_chart(figure, "theory_round", "The boundary after this round", HEIGHT)
    with objective:
        alt = "The dual's value after each round"
        show_chart(objective_figure(record, frame), "theory_objective", alt, HEIGHT)
    notes = ["The dotted line is the maximum of D."]
    if problem.X.shape[1] != 2:
        notes.append("The solid line is the boundary, and the dashed lines are the margin.")
    if (drawn := len(drawn_rows(problem))) < len(problem.y):
        notes.append(f"Drawing {drawn:,} of {len(problem.y):,} rows.")
    if (kept := len(record.frames) - 2) < record.rounds:
        notes.append(f"{kept:,} of the {record.rounds:,} rounds were kept.")
    st.caption(" ".join(notes))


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
            "Next round",
            icon=":material/chevron_right:",
            icon_position="right",
            type="primary",
            on_click=move,
            args=(1,),
            disabled=place == last,
        )
        st.select_slider(
            "Round",
            range(len(frames)),
            format_func=lambda at: "Optimum" if at == last else f"Round {frames[at].number}",
            key=key,
            label_visibility="collapsed",
            persist_state="page",
        )
    return frames[place]
