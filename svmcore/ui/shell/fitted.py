"""The current experiment's dataset and model, and what to show when there is none."""

from collections.abc import Callable
from functools import partial
from itertools import combinations

import streamlit as st

from svmcore.data.cells import unique_names
from svmcore.data.dataset import Dataset
from svmcore.errors import DataError
from svmcore.experiment.remedies import Remedies, remedies
from svmcore.experiment.result import Outcome, Refusal, Result, fit, fit_pair
from svmcore.experiment.sources import Absent, Drawn, Upload
from svmcore.experiment.verdict import refusal_text
from svmcore.progress import Progress
from svmcore.ui.host import estimates, work
from svmcore.ui.host.store import compacted
from svmcore.ui.shell import state
from svmcore.ui.widgets.controls import select
from svmcore.ui.widgets.text import literal
from svmcore.wording import shortened

QUICK_ROWS = 1_000
QUICK_BYTES = 30_000_000  # few rows can still be many features


def dataset_or_reason() -> Dataset | str:
    experiment = state.current()

    def make() -> Dataset | str:
        try:
            return experiment.dataset()
        except DataError as error:
            return str(error)

    source = experiment.source
    memory = estimates.table(*source.table.frame.shape) if isinstance(source, Upload) else 0
    return work.refusal(memory) or work.remember("dataset", experiment.data_key, make, memory)


def dataset() -> Dataset:
    """The dataset, or a message and the end of the page."""
    found = dataset_or_reason()
    if isinstance(found, str):
        if isinstance(state.current().source, Absent | Drawn):
            st.info(literal(found), icon=":material/info:")
            if isinstance(state.current().source, Drawn):
                st.page_link("app.py", label="Draw on the Margin page", icon=":material/edit:")
        else:
            st.error(literal(found), icon=":material/error:")
        st.stop()
    return found


def is_quick() -> bool:
    """Whether `outcome` can be expected to return at once, without ending the page."""
    rows = dataset_or_reason()
    if isinstance(rows, str) or len(rows.y) > QUICK_ROWS:
        return False
    experiment = state.current()
    small = estimates.fit(rows, experiment.settings) <= QUICK_BYTES
    return small and not work.was_stopped("fit", experiment.key)


def outcome() -> Outcome:
    """The model, or the outcome for the pair on show if some pair is refused.

    Ends the page if there is no data, or on a cancel.
    """
    experiment, whole = state.current(), _whole_outcome()
    if isinstance(whole, Result):
        pair = whole.pair(experiment.view.pair)
        memory = estimates.table(len(pair.rows), whole.X.shape[1])
        work.remember("pair facts", (experiment.key, pair.codes), pair.complete, memory)
    if isinstance(whole, Result) or len(whole.dataset.classes) == 2:
        return whole
    found = work.compute(
        "pair fit",
        (experiment.key, experiment.view.pair),
        lambda progress: fit_pair(whole, experiment.view.pair, progress),
        "Solving",
        estimates.refit(whole),
    )
    if found is None:
        st.stop()
    return found


def _whole_outcome() -> Outcome:
    experiment, rows = state.current(), dataset()
    found = work.compute(
        "fit",
        experiment.key,
        lambda progress: fit(rows, experiment.settings, progress, keep=lambda X: compacted(X)[0]),
        "Solving",
        estimates.fit(rows, experiment.settings),
    )
    if found is None:
        st.stop()
    return found


def quick_outcome() -> Outcome | None:
    """The outcome for points in mid-drag, which are too few to need a thread or a bar."""
    experiment, rows = state.current(), dataset_or_reason()
    if isinstance(rows, str):
        return None
    whole = work.remember("fit", experiment.key, lambda: fit(rows, experiment.settings))
    return fit_pair(whole, experiment.view.pair) if isinstance(whole, Refusal) else whole


def result() -> Result:
    """The model, or the reason there is none with its remedies, and the end of the page."""
    found = _whole_outcome()
    if isinstance(found, Refusal):
        show_refusal(found)
        st.stop()
    return found


def show_refusal(refusal: Refusal) -> None:
    headline, reason = refusal_text(refusal)
    st.warning(literal(reason), title=literal(headline), icon=":material/block:")
    offer_remedies(refusal)


def offer_remedies(found: Outcome) -> None:
    """Buttons for the changes that turn a refusal, or a model with w = 0, into a boundary."""
    find = partial(remedies, found, state.current().settings)
    show_remedies("remedy", find, estimates.refit(found))


def show_remedies(slot: str, find: Callable[[Progress], Remedies], memory: int) -> None:
    experiment = state.current()
    key = experiment.data_key, experiment.settings, experiment.view.pair
    offers = work.compute(slot, key, find, "Trying what would help", memory) or {}
    with st.container(horizontal=True):
        for place, (label, changes) in enumerate(offers.items()):
            if st.button(label, key=f"{slot} {label}", type="secondary" if place else "primary"):
                state.change_settings(**changes)
                st.rerun()


def choose_pair(found: Outcome) -> None:
    """With more than two classes, a control for the pair that all pages show."""
    view = state.current().view
    if len(found.dataset.classes) > 2:
        titles = [
            f"{shortened(first, 18)} against {shortened(second, 18)}"
            for first, second in combinations(found.dataset.classes, 2)
        ]
        select(
            "Pair of classes",
            "pair",
            view.pair if view.pair < len(titles) else 0,
            dict(enumerate(unique_names(titles))),
            lambda pair: state.change_view(pair=pair),
            width=300,
            label_visibility="collapsed",
        )
