"""Cross-validation: every row is judged by a model that never saw it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from svmcore.data.dataset import Dataset
from svmcore.errors import FitError, NotSeparableError
from svmcore.estimator import SVC, train
from svmcore.evaluation.folds import Fold, Folds, make_folds
from svmcore.evaluation.scores import Scores, score
from svmcore.experiment.decision_rule import AT_THE_BOUNDARY
from svmcore.experiment.result import Result
from svmcore.experiment.settings import Settings
from svmcore.experiment.votes import Votes, blocks, vote
from svmcore.kernels import Floats, Ints
from svmcore.progress import Progress, Update, begin_step, unwatched

BORDERLINE = 0.25  # a quarter of the way from the boundary to a margin
# Past the other class's margin. Rows just on it are not suspect: when w = 0, a whole class is.
SUSPECT = -1.001


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Arrays have an entry for each of `folds.rows`."""

    folds: Folds
    y: Ints
    votes: Votes
    scores: Scores
    training_accuracy: float  # of the model fitted on all the rows, on those rows

    @property
    def fold_accuracies(self) -> Floats:
        fold = self.folds.fold
        return np.bincount(fold, self.votes.winner == self.y) / np.bincount(fold)

    @property
    def agreement(self) -> Floats:
        """y·f(x) against the class that threatens the row's own the most."""
        return self.votes.leads[np.arange(len(self.y)), self.y]

    def suspects(self) -> Ints:
        """Rows that lie deep on another class's side, the deepest first."""
        agreement = self.agreement
        found = np.flatnonzero((agreement < SUSPECT) & np.isfinite(agreement))
        return found[np.argsort(agreement[found], kind="stable")]

    def borderline(self) -> Ints:
        """Rows that lie near their class's boundary, the nearest first."""
        distance = np.abs(self.agreement)
        found = np.flatnonzero(distance < BORDERLINE)
        return found[np.argsort(distance[found], kind="stable")]


def cross_validate(result: Result, progress: Progress = unwatched) -> Evaluation:
    """Raises DataError if there are too few rows, and FitError if a fold is refused."""
    dataset = result.dataset
    folds, classes = make_folds(dataset), len(dataset.classes)
    held_out, parts = [], []
    for fold, model in fold_models(dataset, result.settings, folds, progress):
        held_out.append(fold.held_out)
        parts.append(vote(model, fold.held_X, classes))
    votes = Votes.joined(parts).take(np.argsort(np.concatenate(held_out)))
    y = dataset.y[folds.rows]
    scores = score(y, votes, dataset.classes, dataset.y)
    return Evaluation(folds, y, votes, scores, _training_accuracy(result, progress))


def fold_models(
    dataset: Dataset, settings: Settings, folds: Folds, progress: Progress
) -> Iterator[tuple[Fold, SVC]]:
    for place, fold in enumerate(folds.encoded(dataset, settings.standardise)):
        name = f"fold {place + 1} of {len(folds)}"
        step = begin_step(progress, name, place / len(folds))
        try:
            model = settings.estimator().set_params(solver="newton")
            train(model, fold.X, fold.y, progress=step)
        except FitError as error:
            raise FitError(_refusal(error, name)) from None
        yield fold, model


def _refusal(error: FitError, fold: str) -> str:
    if isinstance(error, NotSeparableError):
        return (
            f"No hard margin exists in {fold}, whose gaps and scales come from its own rows, so "
            "there is no fair score. Use a soft margin."
        )
    return (
        f"The margin in {fold} is too thin, or the data too badly scaled, to compute, so there is "
        "no fair score. Standardise, or use a soft margin with a smaller C."
    )


def _training_accuracy(result: Result, progress: Progress) -> float:
    X, y, right = result.X, result.dataset.y, 0
    if len(result.pairs) == 1:  # the fit has these values already
        return float(np.mean(AT_THE_BOUNDARY.picks_later(result.pairs[0].solution.decision) == y))
    classes = len(result.dataset.classes)
    for part in blocks(len(X), X.shape[1], classes):
        progress(Update("the training rows", part.start / len(y)))
        right += int((vote(result.model, X[part], classes).winner == y[part]).sum())
    return right / len(y)
