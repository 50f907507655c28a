"""Cross-validation: every row is judged by a model that never saw it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from svmcore.data.dataset import Dataset
from svmcore.errors import FitError, NotSeparableError
from svmcore.estimator import SVC, train
from svmcore.experiment.ballot import Ballot, blocks, vote
from svmcore.experiment.folds import Fold, Folds, Status, make_folds, unwatched
from svmcore.experiment.result import Result
from svmcore.experiment.scores import Scores, score
from svmcore.experiment.settings import Settings
from svmcore.kernels import Floats, Ints
from svmcore.solver import Progress

BORDERLINE = 0.25  # a quarter of the way from the boundary to a margin
# Past the other class's margin. Rows just on it are not suspect: when w = 0, a whole class is.
SUSPECT = -1.001


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Arrays have an entry for each of `folds.rows`."""

    folds: Folds
    y: Ints
    ballot: Ballot
    scores: Scores
    training_accuracy: float  # of the model fitted on all the rows, on those rows

    @property
    def nbytes(self) -> int:
        return self.ballot.nbytes + 3 * self.y.nbytes

    @property
    def fold_accuracies(self) -> Floats:
        fold = self.folds.fold
        return np.bincount(fold, self.ballot.winner == self.y) / np.bincount(fold)

    @property
    def agreement(self) -> Floats:
        """y·f(x) against the class that threatens the row's own the most."""
        return self.ballot.leads[np.arange(len(self.y)), self.y]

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


def cross_validate(result: Result, status: Status = unwatched) -> Evaluation:
    """Raises DataError if there are too few rows, and FitError if a fold is refused."""
    dataset = result.dataset
    folds, classes = make_folds(dataset), len(dataset.classes)
    held_out, ballots = [], []
    for fold, model in fold_models(dataset, result.settings, folds, status):
        held_out.append(fold.held_out)
        ballots.append(vote(model, fold.held_X, classes))
    ballot = Ballot.joined(ballots).take(np.argsort(np.concatenate(held_out)))
    y = dataset.y[folds.rows]
    scores = score(y, ballot, dataset.classes, dataset.y)
    return Evaluation(folds, y, ballot, scores, _training_accuracy(result, status))


def fold_models(
    dataset: Dataset, settings: Settings, folds: Folds, status: Status
) -> Iterator[tuple[Fold, SVC]]:
    for place, fold in enumerate(folds.encoded(dataset, settings.standardise)):
        name = f"fold {place + 1} of {len(folds)}"
        progress = _announce(status, name, place / len(folds))
        try:
            model = train(settings.estimator(), fold.X, fold.y, progress=progress)
        except FitError as error:
            raise FitError(_refusal(error, name)) from None
        yield fold, model


def _announce(status: Status, line: str, done: float) -> Progress:
    """Report now, and again at each of the solver's rounds, so that a long fit can be stopped."""
    status(line, done)
    return lambda _: status(line, done)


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


def _training_accuracy(result: Result, status: Status) -> float:
    X, y, right = result.X, result.dataset.y, 0
    if len(result.pairs) == 1:  # the fit has these values already
        return float(np.mean((result.pairs[0].solution.decision > 0) == y))
    for part in blocks(len(X), X.shape[1], len(result.dataset.classes)):
        status("the training rows", part.start / len(y))
        right += int((result.model.predict(X[part]) == y[part]).sum())
    return right / len(y)
