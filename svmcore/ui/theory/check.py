"""Check my answer: a student's α, and which conditions it meets."""

import streamlit as st

from svmcore.errors import DataError
from svmcore.experiment.result import Outcome
from svmcore.theory.derivation.notation import MAX_COORDINATES
from svmcore.theory.marking import Marking, mark, read_answer
from svmcore.theory.pair_problem import PairProblem
from svmcore.ui.host import work
from svmcore.ui.shell import state
from svmcore.ui.theory.steps import pair_key, show_rows
from svmcore.ui.widgets.text import literal
from svmcore.wording import counted, number

MAX_LISTED = 6  # with more rows, naming the few that are not 0 is less work than listing all


def check_answer(found: Outcome, problem: PairProblem) -> None:
    typing, picture = st.columns(2, gap="large")
    with typing:
        _ask(problem)
    with picture:
        show_rows(found, problem, "answer_rows", solved=False)


def _ask(problem: PairProblem) -> None:
    rows = problem.numbers
    how = "Name each row whose α is not 0, with its value."
    shape = f"{rows[0]}: …, {rows[-1]}: …"
    if len(rows) <= MAX_LISTED:
        how = f"Give α for each of the {counted(len(rows), 'row')}, in order."
        shape = ", ".join("…" * len(rows))
    st.markdown(
        f"{how} Fractions such as 1/3 are fine, and so are decimals rounded to two digits or more."
    )
    with st.form("answer", border=False):
        text = st.text_input(
            "Your α",
            key=f"answer {state.current().data_key} {problem.codes}",
            placeholder=shape,
            autocomplete="off",
            help="Either one value for each row, as in 1/2, 0, 0.5, or row numbers with their "
            "values, as in 1: 1/2, 3: 0.5. Rows that are not named have α = 0.",
            persist_state="session",
        )
        st.form_submit_button("Check", type="primary")
    if not text.strip():
        return
    try:
        answer = read_answer(text, rows)
    except DataError as error:
        st.error(literal(error), icon=":material/error:")
        return
    marking = work.compute(
        "marking",
        (pair_key(problem), text),
        lambda progress: mark(problem, answer, progress),
        "Checking",
        work.is_heavy(*problem.X.shape),
    )
    if marking is not None:
        _report(marking, problem)


def _report(marking: Marking, problem: PairProblem) -> None:
    failures = sum(not condition.holds for condition in marking.conditions)
    if not marking.optimal:
        verdict = f"Not optimal: it breaks {counted(failures, 'condition')}."
        st.warning(verdict, icon=":material/cancel:")
    elif marking.differs and problem.solution.alpha_is_unique is not True:
        verdict = "Correct. It differs from the solver's α, and is just as optimal."
        st.success(verdict, icon=":material/check_circle:")
    else:
        st.success("Correct: this α is optimal.", icon=":material/check_circle:")
    for condition in marking.conditions:
        if condition.holds:
            st.markdown(f":green[:material/check:] {condition.name}")
        else:
            st.markdown(f":red[:material/close:] **{condition.name}**  \n{condition.finding}")
    if marking.optimal:
        return
    model = f"b = {number(marking.b)}"
    if marking.w is not None and len(marking.w) <= MAX_COORDINATES:
        model = f"w = ({', '.join(map(number, marking.w))}) and {model}"
    remark = f"Here f comes from your α, which gives {model}."
    if marking.objective is not None:
        best = number(problem.solution.certificate.dual)
        remark += f" Its dual value is {number(marking.objective)}, and the maximum is {best}."
    st.caption(remark)
