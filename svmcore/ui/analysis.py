"""The measurements of the current experiment: each made once, and long ones only on request."""

import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import streamlit as st

from svmcore.errors import DataError, FitError, MarginLabError
from svmcore.experiment.evaluation import Evaluation, cross_validate
from svmcore.experiment.folds import Status
from svmcore.experiment.importance import Importance, measure_importance
from svmcore.experiment.result import Result
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import digest
from svmcore.experiment.tuning import Tuning, search_base, tune
from svmcore.reports.document import Findings
from svmcore.ui import fitted, state, work
from svmcore.ui.text import literal

T = TypeVar("T")

QUICK_IMPORTANCE = 40_000  # rows × features × rival classes that take about a second
SEARCH_COST = 10  # a search queues like one fit of this many times its rows
COMPLETION_SECONDS = 20  # a download shows no progress, so it cannot take long
MAX_SEARCHES = 20  # kept for each visitor, at about 100 KB each


@dataclass(frozen=True)
class Invitation:
    """What stands in for long work until the visitor asks for it."""

    text: str
    button: str


@dataclass(frozen=True)
class _Failure:
    message: str
    refused: bool  # by the solver, so other settings may help


@dataclass(frozen=True)
class _Search:
    source: str
    before: Settings
    tuning: Tuning


def run(
    slot: str,
    key: Hashable,
    job: Callable[[Status], T],
    label: str,
    heavy: bool,
    invitation: Invitation | None = None,
) -> T | None:
    """`work.compute`, behind a button if there is an invitation. None means a message is shown."""

    def attempt(report: Status) -> T | _Failure:
        try:
            return job(report)
        except (DataError, FitError) as error:
            return _Failure(str(error), isinstance(error, FitError))

    asked = f"{slot} asked"
    with st.container():
        if invitation and st.session_state.get(asked) != key:
            # One element, so that the progress bar replaces all of it.
            with st.container():
                st.markdown(invitation.text)
                ask = partial(st.session_state.update, {asked: key})
                st.button(invitation.button, key=f"{slot} start", type="primary", on_click=ask)
            return None
        found = work.compute(slot, key, attempt, label, heavy)
        if not isinstance(found, _Failure):
            return found
        st.warning(literal(found.message), icon=":material/block:")
        if found.refused:
            _offer_remedies(slot)
    return None


def evaluation(result: Result) -> Evaluation | None:
    heavy = work.is_heavy(*result.X.shape)
    invitation = Invitation(
        "Cross-validation fits the model five more times, each time holding out a fifth of the "
        "rows to test it on. With this much data that can take a while.",
        "Cross-validate",
    )
    return run(
        "evaluation",
        state.current().key,
        lambda report: cross_validate(result, report),
        "Cross-validation",
        heavy,
        invitation if heavy else None,
    )


def importance(result: Result) -> Importance | None:
    slow = not _importance_is_quick(result)
    invitation = Invitation(
        "Each feature in turn is shuffled, to see how much worse the held-out rows fare without "
        "it. With this much data that can take a while.",
        "Measure the features",
    )
    return run(
        "importance",
        state.current().key,
        lambda report: measure_importance(result.dataset, result.settings, report),
        "Measuring the features",
        slow,
        invitation if slow else None,
    )


def tuning(result: Result, invitation: Invitation) -> Tuning | None:
    """A search outlasts changes to the settings that it tunes."""
    known, (rows, features) = _known_tuning(), result.X.shape
    found = run(
        "tuning",
        _search_key(),
        lambda report: known or tune(result.dataset, result.settings, report),
        "Tuning",
        not known and work.is_heavy(SEARCH_COST * rows, features),
        None if known else invitation,
    )
    if found and not known:
        searches = _searches()
        searches[_search_key()] = _Search(_source_key(), result.settings, found)
        if len(searches) > MAX_SEARCHES:
            del searches[next(iter(searches))]
    return found


def findings() -> Findings:
    """What has been measured of the current experiment so far."""
    experiment, source = state.current(), _source_key()
    settings = experiment.settings
    evaluated, measured = (work.recall(s, experiment.key) for s in ("evaluation", "importance"))
    # Picking any cell of the heat map by eye is a choice too, and so is picking among kernels.
    biased = any(
        search.source == source and (settings != search.before or search.tuning.chose(settings))
        for search in _searches().values()
    )
    return Findings(
        evaluated if isinstance(evaluated, Evaluation) else None,
        measured if isinstance(measured, Importance) else None,
        _known_tuning(),
        biased,
    )


def completed(found: Findings, result: Result) -> Findings:
    """With the quick measurements whose tabs were never opened. It needs no session."""
    deadline = time.monotonic() + COMPLETION_SECONDS

    def in_time(line: str, done: float | None) -> None:
        if time.monotonic() > deadline:
            raise TimeoutError

    with suppress(MarginLabError, TimeoutError):
        if found.evaluation is None and not work.is_heavy(*result.X.shape):
            found = replace(found, evaluation=cross_validate(result, in_time))
        if found.importance is None and _importance_is_quick(result):
            measured = measure_importance(result.dataset, result.settings, in_time)
            found = replace(found, importance=measured)
    return found


def _importance_is_quick(result: Result) -> bool:
    size = result.dataset.features.size * (len(result.dataset.classes) - 1)
    return size <= QUICK_IMPORTANCE and not work.is_heavy(*result.X.shape)


def _offer_remedies(slot: str) -> None:
    settings = state.current().settings
    offers: fitted.Offers = {"Use a soft margin": {"hard": False}} if settings.hard else {}
    offers |= {} if settings.standardise else {"Standardise": {"standardise": True}}
    fitted.show_offers(slot, offers)


def _searches() -> dict[Hashable, _Search]:
    searches: dict[Hashable, _Search] = st.session_state.setdefault("searches", {})
    return searches


def _known_tuning() -> Tuning | None:
    search = _searches().get(_search_key())
    return None if search is None else search.tuning


def _search_key() -> Hashable:
    experiment = state.current()
    return experiment.data_key, search_base(experiment.settings)


def _source_key() -> str:
    """The same for any choice of columns: the rows have been looked at all the same."""
    return digest(repr(state.current().source).encode())
