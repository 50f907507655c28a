"""The changes of settings to offer when there is no boundary to show."""

import numpy as np

from svmcore.experiment.result import Outcome, Refusal
from svmcore.experiment.settings import Settings
from svmcore.experiment.verdict import clashes

Remedies = dict[str, dict[str, object]]  # each button's label, and the settings that it changes


def remedies(outcome: Outcome) -> Remedies:
    """For a refusal, or a model with w = 0."""
    settings, refused = outcome.settings, isinstance(outcome, Refusal)
    found = easier_settings(settings, isinstance(outcome, Refusal) and outcome.witness is None)
    if settings.kernel != "rbf" and not (isinstance(outcome, Refusal) and clashes(outcome)):
        found["Use the RBF kernel"] = {"kernel": "rbf"}
    if not refused and not settings.balanced and np.ptp(np.bincount(outcome.dataset.y)):
        found["Balance the classes"] = {"balanced": True}
    return found


def easier_settings(settings: Settings, imprecise: bool) -> Remedies:
    """For a fit that was refused. `imprecise` means that float64 fell short."""
    found: Remedies = {"Use a soft margin": {"hard": False}} if settings.hard else {}
    if imprecise and not settings.standardise:
        found["Standardise"] = {"standardise": True}
    if imprecise and not settings.hard and settings.C > 1:
        found["Use C = 1"] = {"C": 1.0}
    return found
