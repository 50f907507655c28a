"""Cross-validation: every row is judged by a model that never saw it."""

from dataclasses import dataclass, replace

import numpy as np

from svmcore.evaluation.noise import Difference
from svmcore.evaluation.scores import Scores, score
from svmcore.experiment.folds import Folds, row_weights
from svmcore.experiment.held_out import HeldOut, hold_out
from svmcore.experiment.result import MISCLASSIFIED, Result
from svmcore.experiment.votes import Votes, blocks, vote
from svmcore.kernels import Floats, Ints
from svmcore.progress import Progress, Update, unwatched

BORDERLINE = 0.25  # a quarter of the way from the boundary to a margin
# Past the other class's margin. Rows just on it are no surprise: when w = 0, a whole class is.
SURPRISING = -1.001


@dataclass(frozen=True, eq=False)
class Evaluation:
    """At the boundary, f = 0. Arrays have an entry for each of `held.rows`."""

    held: HeldOut
    scores: Scores
    training_accuracy: float  # of the model fitted on all the rows, on those rows

    @property
    def folds(self) -> Folds:
        return self.held.folds

    @property
    def y(self) -> Ints:
        return self.held.y

    @property
    def votes(self) -> Votes:
        return self.held.votes

    @property
    def fold_accuracies(self) -> Floats:
        fold = self.folds.fold[self.folds.tested]
        return np.bincount(fold, self.votes.winner == self.y) / np.bincount(fold)

    def over_baseline(self, balanced: bool) -> Difference:
        """In accuracy or in balanced accuracy, over always answering the most common class."""
        y, weights = self.y, row_weights(self.y, balanced)
        terms = (self.votes.winner == y).astype(float) - (y == self.scores.majority)
        return Difference.of(weights * terms, self.held.groups)

    @property
    def agreement(self) -> Floats:
        """y·f(x) against the class that threatens the row's own the most."""
        return self.votes.leads[np.arange(len(self.y)), self.y]

    def surprises(self) -> Ints:
        """Rows that lie deep on another class's side, the deepest first."""
        agreement = self.agreement
        found = np.flatnonzero((agreement < SURPRISING) & np.isfinite(agreement))
        return found[np.argsort(agreement[found], kind="stable")]

    def borderline(self) -> Ints:
        """Rows that lie near their class's boundary, the nearest first."""
        distance = np.abs(self.agreement)
        found = np.flatnonzero(distance < BORDERLINE)
        return found[np.argsort(distance[found], kind="stable")]


def cross_validate(result: Result, progress: Progress = unwatched) -> Evaluation:
    """Raises DataError if there are too few rows, and FitError if a fold is refused."""
    return evaluate(result, hold_out(result.dataset, result.settings, progress), progress)


def evaluate(result: Result, held: HeldOut, progress: Progress = unwatched) -> Evaluation:
    dataset = result.dataset
    scores = score(held.y, held.votes, dataset.classes, dataset.y)
    overlap = _design_effect(held.votes.winner == held.y, held.groups)
    return Evaluation(held, replace(scores, overlap=overlap), _training_accuracy(result, progress))


def _design_effect(right: np.ndarray, groups: Ints) -> float:
    """How many rows it takes to tell as much as one independent row would."""
    errors = right - right.mean()
    if not errors.any():  # nothing shows how alike a group's rows are, so assume the worst
        return len(groups) / len(np.unique(groups))
    return max(float(np.sum(np.bincount(groups, errors) ** 2) / np.sum(errors**2)), 1.0)


def _training_accuracy(result: Result, progress: Progress) -> float:
    X, y, right = result.X, result.dataset.y, 0
    if len(result.pairs) == 1:  # the fit has these values already
        return float(np.mean(result.pairs[0].places != MISCLASSIFIED))
    classes = len(result.dataset.classes)
    for part in blocks(len(X), X.shape[1], classes):
        progress(Update("the training rows", part.start / len(y)))
        right += int((vote(result.model, X[part], classes).winner == y[part]).sum())
    return right / len(y)
