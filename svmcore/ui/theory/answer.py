"""The form that takes a student's answer, and the marks that it gets."""

from functools import partial
from typing import Any

import streamlit as st

from svmcore.experiment.result import Outcome
from svmcore.theory.marking import Answer, mark
from svmcore.theory.marking.marks import Grade, Mark, apart
from svmcore.theory.pair_problem import PairProblem
from svmcore.ui.host import estimates, work
from svmcore.ui.shell import state
from svmcore.ui.theory.steps import pair_key
from svmcore.ui.widgets.text import literal

MAX_LISTED = 8  # with more rows, naming the few that are not 0 is less work than listing all
NUMBERS = "Fractions and roots such as 1/3 and √2 are fine, and so are rounded decimals."
_LOOKS = {
    Grade.RIGHT: (st.success, "check_circle"),
    Grade.RESCALED: (st.info, "straighten"),
    Grade.COARSE: (st.info, "decimal_increase"),
    Grade.NEAR: (st.warning, "adjust"),
    Grade.WRONG: (st.warning, "cancel"),
    Grade.UNREADABLE: (st.error, "error"),
}


def ask(found: Outcome, problem: PairProblem, exercise: bool) -> dict[str, Mark]:
    """The marks of what has been typed. Outside an exercise, only α is in view at first."""
    with st.form("answer", border=False):
        if exercise:
            parts = _other_parts(problem) | {"alpha": _alpha(problem)}
        else:
            parts = {"alpha": _alpha(problem)}
            with st.expander("The support vectors, the model or the margin"):
                parts |= _other_parts(problem)
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            st.form_submit_button("Check", type="primary")
            # It is offered whether or not it is true, or it would give the answer away.
            overlap = (
                exercise
                and problem.hard
                and st.checkbox("No hard margin exists", key=_key("overlap", problem))
            )
    answer = Answer(**parts, overlap=overlap)
    if answer == Answer():
        return {}
    job, memory = partial(mark, found, problem, answer), estimates.refit(found)
    return work.compute("marking", (pair_key(problem), answer), job, "Checking", memory) or {}


def _key(part: str, problem: PairProblem) -> str:
    return f"answer {part} {state.current().data_key} {problem.codes}"


def _field(label: str, part: str, problem: PairProblem, shape: str, help: str | None = None) -> str:
    options: dict[str, Any] = {"placeholder": shape, "autocomplete": "off", "help": help}
    return st.text_input(label, key=_key(part, problem), persist_state="session", **options).strip()


def _alpha(problem: PairProblem) -> str:
    shape = "row: value, row: value, …"
    if len(problem.y) <= MAX_LISTED:
        shape = ", ".join(f"α{row}" for row in problem.numbers)
    help = (
        "Either one value for each row, as in 1/2, 0, 0.5, or row numbers with their values, as in "
        "1: 1/2, 3: 0.5. Rows that are not named have α = 0."
    )
    return _field("Your α", "alpha", problem, shape, help)


def _other_parts(problem: PairProblem) -> dict[str, str]:
    parts = {"support": _field("Support vectors", "support", problem, "Their row numbers")}
    with st.container(horizontal=True, wrap=False):
        if problem.linear:
            features = problem.X.shape[1]
            shape = {1: "", 2: "w1, w2"}.get(features, f"w1, …, w{features}")
            parts["w"] = _field("w", "w", problem, shape)
        parts["b"] = _field("b", "b", problem, "")
        parts["margin"] = _field("Margin", "margin", problem, "1/‖w‖")
    return parts


def show_marks(marks: dict[str, Mark], maximum: float | None = None) -> None:
    """`maximum` is the dual's, where it may be told."""
    for title, found in marks.items():
        box, icon = _LOOKS[found.grade]
        heading = f"**{title}.** " if len(marks) > 1 else ""
        # Only what could not be read is quoted back to the student.
        verdict = literal(found.verdict) if found.grade is Grade.UNREADABLE else found.verdict
        box(f"{heading}{verdict}", icon=f":material/{icon}:")
        lines = [
            f":green[:material/check:] {condition.name}"
            if condition.holds
            else f":red[:material/close:] **{condition.name}**  \n{condition.finding}"
            for condition in found.conditions
        ]
        if lines and (found.grade is not Grade.RIGHT or len(marks) == 1):
            st.markdown("  \n".join(lines))
        remark = found.remark
        if found.objective is not None and maximum is not None and found.objective < maximum:
            remark += f" Its dual value is {apart(found.objective, maximum)}, and the maximum is "
            remark += f"{apart(maximum, found.objective)}."
        if remark:
            st.caption(remark)
