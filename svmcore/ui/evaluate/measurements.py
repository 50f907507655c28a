"""The measurements of the current experiment: each made once, and long ones only on request."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, replace

import streamlit as st

from svmcore.errors import MarginLabError
from svmcore.evaluation.cross_validation import Evaluation, cross_validate
from svmcore.evaluation.importance import Importance, measure_importance
from svmcore.evaluation.report import Findings
from svmcore.evaluation.tuning import Tuning, search_base, tune
from svmcore.experiment.result import Result
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import digest
from svmcore.progress import OutOfTimeError, time_limited, unwatched
from svmcore.ui.host import estimates, work
from svmcore.ui.shell import state
from svmcore.ui.shell.long_work import Invitation, run

QUICK_IMPORTANCE = 40_000  # rows × features × rival classes that take about a second
COMPLETION_SECONDS = 20  # a download shows no progress, so it cannot take long
MAX_SEARCHES = 20  # kept for each visitor, at about 100 KB each


@dataclass(frozen=True)
class _Search:
    source: str
    before: Settings
    tuning: Tuning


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
        lambda progress: cross_validate(result, progress),
        "Cross-validation",
        estimates.refit(result),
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
        lambda progress: measure_importance(result.dataset, result.settings, progress),
        "Measuring the features",
        estimates.refit(result),
        invitation if slow else None,
    )


def tuning(result: Result, invitation: Invitation) -> Tuning | None:
    """A search outlasts changes to the settings that it tunes."""
    known = _known_tuning()
    found = run(
        "tuning",
        _search_key(),
        lambda progress: known or tune(result.dataset, result.settings, progress),
        "Tuning",
        0 if known else estimates.refit(result),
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
    settings = experiment.settings.in_force()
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
    in_time = time_limited(unwatched, COMPLETION_SECONDS)
    with suppress(MarginLabError, OutOfTimeError):
        if found.evaluation is None and not work.is_heavy(*result.X.shape):
            found = replace(found, evaluation=cross_validate(result, in_time))
        if found.importance is None and _importance_is_quick(result):
            measured = measure_importance(result.dataset, result.settings, in_time)
            found = replace(found, importance=measured)
    return found


def _importance_is_quick(result: Result) -> bool:
    size = result.dataset.features.size * (len(result.dataset.classes) - 1)
    return size <= QUICK_IMPORTANCE and not work.is_heavy(*result.X.shape)


def _searches() -> dict[Hashable, _Search]:
    searches: dict[Hashable, _Search] = st.session_state.setdefault("searches", {})
    return searches


def _known_tuning() -> Tuning | None:
    search = _searches().get(_search_key())
    return None if search is None else search.tuning


def _search_key() -> Hashable:
    experiment = state.current()
    return experiment.rows_key, search_base(experiment.settings)


def _source_key() -> str:
    """The same for any choice of columns: the rows have been looked at all the same."""
    return digest(repr(state.current().source).encode())
