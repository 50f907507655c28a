"""The words around the plot: the verdict above it, and the model's facts below."""

import streamlit as st

from svmcore.experiment.column_table import notes_on
from svmcore.experiment.result import Outcome, Refusal, Result
from svmcore.experiment.verdict import (
    boundary_equation,
    caveats,
    model_facts,
    refusal_text,
    route_text,
    unsolved_note,
    verdict,
)
from svmcore.ui.shell import fitted, state
from svmcore.ui.widgets.text import literal
from svmcore.wording import counted

MAX_DATA_NOTES = 2


def show_headline(found: Outcome | None) -> None:
    if found is None:
        st.markdown(":gray[:material/edit:] **Nothing to solve yet**")
    elif isinstance(found, Refusal):
        st.markdown(f":orange[:material/block:] **{literal(refusal_text(found)[0])}**")
    else:
        pair = found.pair(state.current().view.pair)
        st.markdown(f":green[:material/check_circle:] **{verdict(pair)}**")


def show_summary(found: Outcome | None, plot_notes: tuple[str, ...], dragging: bool) -> None:
    if found is None:
        st.caption(f"{literal(fitted.dataset_or_reason())} Use the plot or the table.")
        return
    experiment, remarks = state.current(), list(plot_notes)
    if isinstance(found, Refusal):
        st.markdown(literal(refusal_text(found)[1]))
        stuck = True
    else:
        remarks = _show_model(found) + remarks
        stuck = found.pair(experiment.view.pair).solution.norm == 0
    if remarks:
        st.caption(literal(" ".join(remarks)))
    if stuck and not dragging:  # each remedy is tried before it is offered, which takes a moment
        fitted.offer_remedies(found)
    if experiment.roles and not experiment.view.compact:
        _show_data_notes(notes_on(experiment, found.dataset))


def _show_model(result: Result) -> list[str]:
    """The equation and the facts, as words that flow. Returns the remarks that go with them."""
    pair = result.pair(state.current().view.pair)
    equation = boundary_equation(result, pair)
    facts = ({"Boundary": equation} if equation else {}) | model_facts(result, pair)
    # One element, since the browser's work on each move of a drag grows with their number.
    st.markdown("&emsp; ".join(_fact(name, value) for name, value in facts.items()))
    if note := unsolved_note(result):
        st.caption(f":orange[:material/block:] {literal(note)}")
    if pair.solution.norm == 0:
        remark = "No direction beats giving every row the same f(x) with this kernel and C."
    elif result.settings.standardise and pair.solution.w is not None:
        remark = f"w, b and distances are in {result.units}."
    else:
        remark = f"Distances are in {result.units}."
    return [f"{route_text(pair)}.", remark, *caveats(pair)]


def _fact(name: str, value: str) -> str:
    """A line breaks between facts, and inside a long value, but never in or after a name."""
    whole = literal(name).replace("/", "/\N{WORD JOINER}")  # or 1/‖w‖ could read as ‖w‖
    return f":gray[{whole}:] ".replace(" ", "\N{NO-BREAK SPACE}") + literal(value)


def _show_data_notes(notes: list[str]) -> None:
    shown = [literal(note) for note in notes[:MAX_DATA_NOTES]]
    if len(notes) > MAX_DATA_NOTES:
        shown.append(f"The Data page has {counted(len(notes) - MAX_DATA_NOTES, 'more note')}.")
    if shown:
        st.caption(f":material/info: {' '.join(shown)}")
