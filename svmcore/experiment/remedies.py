"""The changes of settings to offer when there is no boundary to show."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from svmcore.data.dataset import Dataset
from svmcore.experiment.folds import sample
from svmcore.experiment.held_out import FoldError, hold_out
from svmcore.experiment.result import Outcome, Refusal, Result, fit
from svmcore.experiment.settings import Settings
from svmcore.experiment.splitters import FOLDS
from svmcore.experiment.verdict import clashes
from svmcore.progress import OutOfTimeError, Progress, begin_step, time_limited, unwatched

Remedies = dict[str, dict[str, Any]]  # each button's label, and the settings that it changes

# A remedy is tried before it is offered. Past this many rows it is tried on a sample, which can
# vouch for a soft margin but not for a hard one.
TRIAL_ROWS = 2_000
TRIAL_CELLS = 200_000
TRIAL_SECONDS = 5.0  # a remedy that takes longer on so few rows is not worth suggesting

# These give a boundary for any data in which the classes differ at all.
_SAFE = {
    "kernel": "rbf",
    "gamma": None,
    "hard": False,
    "C": 1.0,
    "standardise": True,
    "balanced": True,
}


def remedies(outcome: Outcome, settings: Settings, progress: Progress = unwatched) -> Remedies:
    """The changes that do turn a refusal, or a model with w = 0, into a boundary.

    `settings` includes the hidden ones, which a change may bring back into force.
    """
    return _tried(_candidates(outcome, settings), outcome.dataset, settings, progress)


def fold_remedies(dataset: Dataset, settings: Settings, progress: Progress = unwatched) -> Remedies:
    """The changes that give a boundary and a model of every fold, after a fold was refused."""
    return _tried(_easier(settings, imprecise=True), dataset, settings, progress, folds=True)


def _tried(
    candidates: Remedies,
    dataset: Dataset,
    settings: Settings,
    progress: Progress,
    folds: bool = False,
) -> Remedies:
    """The candidates that help or, if none does, the safe settings if they do."""
    rows, sampled = sample(dataset, np.arange(len(dataset.y)), TRIAL_ROWS, TRIAL_CELLS), dataset
    if len(rows) < len(dataset.y):
        sampled = replace(dataset, features=dataset.features.iloc[rows], y=dataset.y[rows])

    def helps(label: str, changes: dict[str, Any]) -> bool:
        changed, step = replace(settings, **changes), begin_step(progress, label)
        if changed.hard and sampled is not dataset:
            return False
        with suppress(OutOfTimeError, FoldError):
            trial = fit(sampled, changed, time_limited(step, TRIAL_SECONDS))
            if isinstance(trial, Result) and all(pair.solution.norm for pair in trial.pairs):
                if folds:  # the real ones, since a sample's would hold other rows
                    hold_out(dataset, changed, time_limited(step, FOLDS * TRIAL_SECONDS))
                return True
        return False

    for offers in (candidates, {"Use a soft RBF margin": _SAFE}):
        if found := {label: changes for label, changes in offers.items() if helps(label, changes)}:
            return found
    return {}


def _easier(settings: Settings, imprecise: bool) -> Remedies:
    """For a fit that was refused. `imprecise` means that float64 fell short."""
    found: Remedies = {"Use a soft margin": {"hard": False}} if settings.hard else {}
    if imprecise and not settings.standardise:
        found["Standardise"] = {"standardise": True}
    if imprecise and not settings.hard and settings.C > 1:
        found["Use C = 1"] = {"C": 1.0}
    return found


def _candidates(outcome: Outcome, settings: Settings) -> Remedies:
    """Single changes that may help."""
    found = _easier(settings, isinstance(outcome, Refusal) and outcome.witness is None)
    if settings.kernel != "rbf" and not (isinstance(outcome, Refusal) and clashes(outcome)):
        found["Use the RBF kernel"] = {"kernel": "rbf"}
    if isinstance(outcome, Result) and not settings.balanced:
        found["Balance the classes"] = {"balanced": True}
    return found
