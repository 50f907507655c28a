"""The three kernels, logistic regression and the baseline, on the same folds."""

import warnings
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from svmcore.data.dataset import Dataset
from svmcore.errors import FitError
from svmcore.evaluation.noise import Difference
from svmcore.experiment.folds import Folds, make_folds
from svmcore.experiment.held_out import held_out_votes
from svmcore.experiment.settings import KERNELS, TABLE_SETTINGS, Settings
from svmcore.experiment.votes import DECIMALS
from svmcore.kernels import Floats, Ints
from svmcore.progress import Progress, Update, begin_step, unwatched

# Fifteen fits must end well within the time limit.
MAX_ROWS = 8_000
MAX_CELLS = 1_500_000
LOGISTIC_STEPS = 1_000  # ten times scikit-learn's default, which wide tables run out of

LOGISTIC, BASELINE, OWN = "Logistic regression", "Baseline", "Your settings"


@dataclass(frozen=True, eq=False)
class Contender:
    name: str
    settings: Settings | None  # of an SVM, which can be adopted
    right: NDArray[np.bool_]  # for each tested row
    area: float | None  # under the ROC curve, for two classes


@dataclass(frozen=True, eq=False)
class Comparison:
    folds: Folds
    balanced: bool  # whether the classes were, and so the accuracy is
    weights: Floats  # what each tested row adds to the score when it is right
    contenders: tuple[Contender, ...]  # the simplest first
    refused: tuple[str, ...]  # the names of those that the solver could not fit

    def score(self, contender: Contender) -> float:
        return float(self.weights @ contender.right)

    @property
    def ranked(self) -> list[Contender]:
        """The best first. A tie goes to the simpler."""
        return sorted(self.contenders, key=lambda each: -round(self.score(each), DECIMALS))

    def named(self, name: str) -> Contender:
        return next(each for each in self.contenders if each.name == name)

    def lead(self, first: Contender, second: Contender) -> Difference:
        terms = self.weights * (first.right.astype(float) - second.right)
        return Difference.of(terms, self.folds.groups[self.folds.tested])

    def using(self, settings: Settings) -> Contender | None:
        """The one with these settings' model."""
        wanted = replace(settings.in_force(), solver="auto")
        return next((each for each in self.contenders if each.settings == wanted), None)


def compare(dataset: Dataset, balanced: bool, progress: Progress = unwatched) -> Comparison:
    """Each model standardises, and has C = 1 and an automatic γ. Raises DataError on few rows."""
    folds = make_folds(dataset, max_rows=MAX_ROWS, max_cells=MAX_CELLS)
    y = dataset.y[folds.rows[folds.tested]]
    always = np.full(len(y), np.bincount(dataset.y).argmax())
    plain = (
        _contender(BASELINE, None, dataset, folds, always, np.zeros(len(y))),
        _contender(LOGISTIC, None, dataset, folds, *_logistic(dataset, folds, balanced, progress)),
    )
    found = Comparison(folds, balanced, folds.weights(dataset, balanced)[folds.tested], plain, ())
    for place, (kernel, name) in enumerate(KERNELS.items()):
        step = begin_step(progress, f"the {name} kernel", (place + 1) / (len(KERNELS) + 1))
        settings = replace(TABLE_SETTINGS, kernel=kernel, balanced=balanced)
        found = with_svm(found, dataset, f"{name} kernel", settings, step)
    return found


def with_svm(
    comparison: Comparison, dataset: Dataset, name: str, settings: Settings, progress: Progress
) -> Comparison:
    """The comparison with one more SVM in it."""
    settings = replace(settings.in_force(), solver="auto")
    try:
        votes, _ = held_out_votes(dataset, settings, comparison.folds, progress)
    except FitError:
        return replace(comparison, refused=(*comparison.refused, name))
    svm = _contender(name, settings, dataset, comparison.folds, votes.winner, votes.decision)
    return replace(comparison, contenders=(*comparison.contenders, svm))


def _contender(
    name: str, settings: Settings | None, dataset: Dataset, folds: Folds, answers: Ints, f: Floats
) -> Contender:
    y = dataset.y[folds.rows[folds.tested]]
    area = float(roc_auc_score(y, f.round(DECIMALS))) if len(dataset.classes) == 2 else None
    return Contender(name, settings, answers == y, area)


def _logistic(
    dataset: Dataset, folds: Folds, balanced: bool, progress: Progress
) -> tuple[Ints, Floats]:
    """The tested rows' classes and, of two classes, their log-odds."""
    answers, f = np.zeros(len(folds.rows), dtype=np.intp), np.zeros(len(folds.rows))
    for fold in folds.encoded(dataset, standardise=True):
        progress(Update("logistic regression", 0.0))
        model = LogisticRegression(
            class_weight="balanced" if balanced else None, max_iter=LOGISTIC_STEPS
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # its held-out score stays true
            model.fit(fold.X, fold.y)
        answers[fold.held_out] = model.predict(fold.held_X)
        if len(dataset.classes) == 2:
            f[fold.held_out] = model.decision_function(fold.held_X)
    return answers[folds.tested], f[folds.tested]
