"""The measurements of the current experiment: each made once, and long ones only on request."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace

import streamlit as st

from svmcore.errors import MarginLabError
from svmcore.evaluation.comparison import OWN, Comparison, compare, with_svm
from svmcore.evaluation.cross_validation import cross_validate
from svmcore.evaluation.importance import Importance, measure_importance
from svmcore.evaluation.report import Findings
from svmcore.evaluation.summaries import bias_warning
from svmcore.evaluation.tuning import Tuning, search_base, tune
from svmcore.experiment.result import Result
from svmcore.progress import OutOfTimeError, time_limited, unwatched
from svmcore.ui.host import estimates, work
from svmcore.ui.shell import leak_flag, state, validated
from svmcore.ui.shell.long_work import Invitation, run

QUICK_IMPORTANCE = 40_000  # rows × features × rival classes that take about a second
COMPLETION_SECONDS = 20  # a download shows no progress, so it cannot take long
MAX_SEARCHES = 20  # kept for each visitor, at about 100 KB each


def importance(result: Result) -> Importance | None:
    size = result.dataset.features.size * (len(result.dataset.classes) - 1)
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
        invitation if size > QUICK_IMPORTANCE or work.is_heavy(*result.X.shape) else None,
    )


def comparison(result: Result) -> Comparison | None:
    """It outlasts changes to the settings, which join it if they are not among its own."""
    dataset, settings, memory = result.dataset, result.settings, estimates.refit(result)
    invitation = Invitation(
        "Put the three kernels, logistic regression and the baseline on the same folds, and see "
        "which differences are more than noise.",
        "Compare",
    )
    found = run(
        "comparison",
        _comparison_key(),
        lambda progress: compare(dataset, settings.balanced, progress),
        "Comparing",
        memory,
        invitation,
    )
    if found is None:
        return None
    _note_search()
    if found.using(settings):
        return found
    return run(
        "own comparison",
        state.current().key,
        lambda progress: with_svm(found, dataset, OWN, settings, progress),
        "Adding your settings",
        memory,
    )


def tuning(result: Result, invitation: Invitation) -> Tuning | None:
    """A search outlasts changes to the settings that it tunes."""
    searches, key = _searches(), _search_key()
    known = searches.get(key)
    found = run(
        "tuning",
        key,
        lambda progress: known or tune(result.dataset, result.settings, progress),
        "Tuning",
        0 if known else estimates.refit(result),
        None if known else invitation,
    )
    if found:
        _note_search()
        searches[key] = found
        if len(searches) > MAX_SEARCHES:
            del searches[next(iter(searches))]
    return found


def warn_if_tuned(result: Result) -> None:
    if state.current().tuned:
        warning = bias_warning(_searches().get(_search_key()), result.settings)
        st.warning(warning, icon=":material/warning:")


def findings(result: Result) -> Findings:
    """What has been measured of the current experiment so far."""
    key = state.current().key
    measured = work.recall("importance", key)
    compared = work.recall("own comparison", key) or work.recall("comparison", _comparison_key())
    return Findings(
        validated.known_evaluation(),
        measured if isinstance(measured, Importance) else None,
        _searches().get(_search_key()),
        compared if isinstance(compared, Comparison) else None,
        leak_flag.leaks(result.dataset),
    )


def completed(found: Findings, result: Result) -> Findings:
    """With what a report needs from tabs that were never opened, if time allows. No session."""
    in_time = time_limited(unwatched, COMPLETION_SECONDS)
    with suppress(MarginLabError, OutOfTimeError):
        if found.evaluation is None:
            found = replace(found, evaluation=cross_validate(result, in_time))
        if found.importance is None and not work.is_heavy(*result.X.shape):
            measured = measure_importance(result.dataset, result.settings, in_time)
            found = replace(found, importance=measured)
    return found


def _note_search() -> None:
    experiment = state.current()
    if experiment.searched_on != experiment.source_mark:
        state.adopt(replace(experiment, searched_on=experiment.source_mark))


def _searches() -> dict[Hashable, Tuning]:
    searches: dict[Hashable, Tuning] = st.session_state.setdefault("searches", {})
    return searches


def _search_key() -> Hashable:
    experiment = state.current()
    split = experiment.roles and experiment.roles.split
    return experiment.rows_key, split, search_base(experiment.settings)


def _comparison_key() -> Hashable:
    experiment = state.current()
    return experiment.data_key, experiment.settings.in_force().balanced
