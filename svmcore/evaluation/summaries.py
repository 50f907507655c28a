"""Scores as plain sentences and tables, the same on the pages and in the report."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from svmcore.evaluation.cross_validation import BORDERLINE, Evaluation
from svmcore.evaluation.importance import Importance
from svmcore.evaluation.scores import Scores
from svmcore.evaluation.tuning import Tuning, tuned_values
from svmcore.experiment.settings import KERNELS, Settings
from svmcore.kernels import Ints
from svmcore.wording import counted, number, percent

BIAS_WARNING = (
    "These settings were chosen after a search or a comparison on these same rows, so the "
    "cross-validated scores are likely to be optimistic."
)

SURPRISES, BORDERLINES = "Surprising", "Borderline"
REVIEWS = {
    SURPRISES: (
        "Models that never saw these rows put them beyond another class's margin, where "
        "y·f(x) is below −1. Most are just hard cases, but a slip in the data would show here."
    ),
    BORDERLINES: (
        f"Models that never saw these rows put them near a boundary, with y·f(x) within "
        f"±{BORDERLINE}. A small change could turn their predictions."
    ),
}
NO_REVIEWS = {
    SURPRISES: "No held-out row fell beyond another class's margin.",
    BORDERLINES: f"No held-out row has y·f(x) within ±{BORDERLINE} of a boundary.",
}
# Beside cross-validated scores, each of these must say which rows it is of.
_EASILY_MISTAKEN = ("Training", "Held-out")
CLASS_FORMATS = {"Precision": "%.1f%%", "Recall": "%.1f%%", "ROC area": "%.3f"}


@dataclass(frozen=True)
class Headline:
    name: str
    value: str
    detail: str
    meaning: str


def headlines(scores: Scores, kind: str, decimals: int = 1) -> list[Headline]:
    """`kind` says which rows were scored: "Cross-validated", "Held-out", "Test" or "Training"."""
    low, high = map(percent, scores.interval)
    # An interval speaks of new rows, about which a training score says nothing.
    right = f"{scores.confusion.trace():,} of {counted(scores.rows, 'row')}"
    return [
        Headline(
            f"{kind} accuracy",
            percent(scores.accuracy, decimals),
            right if kind == "Training" else f"95% CI {low[:-1]}–{high}",
            f"The share of rows given the right class: {right}."
            + ("" if kind == "Training" else " CI is its confidence interval."),
        ),
        Headline(
            f"{kind} balanced accuracy" if kind in _EASILY_MISTAKEN else "Balanced accuracy",
            percent(scores.balanced_accuracy, decimals),
            f"Baseline {percent(scores.balanced_baseline)}",
            "The mean of the classes' recalls, so a rare class counts as much as a common one.",
        ),
        Headline(
            "Baseline accuracy",
            percent(scores.baseline, decimals),
            f"Always “{scores.classes[scores.majority]}”",
            "What answering the training rows' most common class for every row would score.",
        ),
    ]


def judged_headlines(scores: Scores, kind: str, balanced: bool) -> list[Headline]:
    """The measure that the fit aims at comes first."""
    accuracy, balanced_accuracy, baseline = headlines(scores, kind)
    return (
        [balanced_accuracy, accuracy, baseline]
        if balanced
        else [accuracy, balanced_accuracy, baseline]
    )


def evaluation_headlines(evaluation: Evaluation, balanced: bool) -> list[Headline]:
    training = Headline(
        "Training accuracy",
        percent(evaluation.training_accuracy),
        "No guide to new rows",
        "The model's score on the rows that it was fitted on. Far above the cross-validated "
        "accuracy, it is a sign of overfitting.",
    )
    return [*judged_headlines(evaluation.scores, "Cross-validated", balanced), training]


def evaluation_method(evaluation: Evaluation, balanced: bool) -> str:
    folds, accuracies = evaluation.folds, evaluation.fold_accuracies
    rows, kind, others = f"The {len(folds.rows):,} rows", "stratified fold", "the others"
    if folds.forward:
        rows = f"The latest {len(folds.tested):,} of {len(folds.rows):,} rows"
        kind, others = "period", "the rows before it"
    low, high = percent(accuracies.min()), percent(accuracies.max())
    spread = f"was {low} in each" if low == high else f"ran from {low} to {high}"
    text = (
        f"{rows} were split into {counted(len(folds), kind)}, and each was predicted at the "
        f"boundary, f(x) = 0, by a model fitted, preprocessing included, on {others}. Their "
        f"accuracy {spread}."
    )
    if balanced and evaluation.scores.accuracy < evaluation.scores.baseline:
        text += " A balanced fit gives up plain accuracy in order to find the rarer rows."
    return " ".join([text, *folds.notes])


def importance_method(importance: Importance) -> str:
    text = (
        "How much balanced accuracy the held-out rows lose when a feature's values are swapped "
        "for other rows' at random, with its standard error. Features that say the same thing "
        "cover for each other, so each may look unneeded."
    )
    return " ".join([text, *importance.notes])


def importance_table(importance: Importance) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Feature": importance.features,
            "Points lost": (100 * importance.loss).round(2),
            "Standard error": (100 * importance.error).round(2),
        }
    )


def review_lists(evaluation: Evaluation) -> dict[str, Ints]:
    return {SURPRISES: evaluation.surprises(), BORDERLINES: evaluation.borderline()}


def class_table(scores: Scores) -> pd.DataFrame:
    """Shares are in per cent."""
    areas = [
        scores.curves[c].area if c in scores.curves else np.nan for c in range(len(scores.sizes))
    ]
    return pd.DataFrame(
        {
            "Class": scores.classes,
            "Rows": scores.sizes,
            "Precision": 100 * scores.precision,
            "Recall": 100 * scores.recall,
            "ROC area": areas,
        }
    )


def settings_facts(settings: Settings, gamma: float | None) -> dict[str, str]:
    """`gamma` is the value that the fit used."""
    facts = {"Kernel": KERNELS[settings.kernel]}
    if settings.kernel == "poly":
        facts |= {"Degree": str(settings.degree), "coef0": number(settings.coef0)}
    if gamma is not None:
        facts["γ"] = number(gamma) + (" (automatic)" if settings.gamma is None else "")
    facts["Margin"] = "Hard" if settings.hard else f"Soft, C = {number(settings.C)}"
    if not settings.hard:
        facts["Classes balanced"] = "Yes" if settings.balanced else "No"
    return facts | {"Standardised": "Yes" if settings.standardise else "No"}


def winner_text(tuning: Tuning) -> str:
    """'C = 10, γ = 0.03'."""
    values = tuned_values(tuning.winner)
    names = {"C": "C", "degree": "degree", "gamma": "γ"}
    return ", ".join(f"{names[name]} = {number(values[name])}" for name in names if name in values)


def criterion(balanced: bool) -> str:
    """The measure that a search or a comparison goes by."""
    return "balanced accuracy" if balanced else "accuracy"


def bias_warning(tuning: Tuning | None, settings: Settings) -> str:
    """`tuning` is this visit's search for this kernel, if there was one."""
    measure = criterion(settings.balanced)
    if tuning is None or not tuning.chose(settings):
        return f"{BIAS_WARNING} Tuning gives a fair {measure}, from rows that it sets aside first."
    fair = tuning.test.balanced_accuracy if settings.balanced else tuning.test.accuracy
    return f"{BIAS_WARNING} Quote the held-out {measure} under Tuning: {percent(fair)}."


def tuning_method(tuning: Tuning) -> str:
    choosers = len(tuning.folds.rows)
    sampled = f"a sample of {choosers:,} out of " * (choosers < tuning.refitted)
    sentences = [
        f"{tuning.validation.size} settings were compared by cross-validated "
        f"{criterion(tuning.winner.balanced)} on {sampled}{counted(tuning.refitted, 'row')}. The "
        f"best was refitted on all of those, and scored on {counted(tuning.test.rows, 'other row')}"
        " that took no part in the choice.",
        *tuning.notes,
    ]
    if refused := int(np.isnan(tuning.validation).sum()):
        sentences.append(
            f"A dash marks {counted(refused, 'setting')} too badly scaled to compute, or with a "
            "larger C than one that was."
        )
    if tuning.best[1] == len(tuning.grid[0]) - 1:
        sentences.append("The best C is the largest tried, so a larger one may do better still.")
    return " ".join(sentences)
