"""What models that never saw a row say of it: the ground for every score and probability."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import comb

import numpy as np

from svmcore.data.dataset import Dataset
from svmcore.errors import FitError, NotSeparableError
from svmcore.estimator import SVC, train
from svmcore.estimator.calibration import Calibration, calibrate
from svmcore.experiment.decision_rule import AT_THE_BOUNDARY, DecisionRule
from svmcore.experiment.folds import Fold, Folds, make_folds
from svmcore.experiment.goal import Goal
from svmcore.experiment.settings import Settings
from svmcore.experiment.votes import Votes, blocks, tally
from svmcore.kernels import Floats, Ints
from svmcore.progress import Progress, begin_step, unwatched


class FoldError(FitError):
    """The solver refused one fold's rows, which it may do though it solves all the rows."""


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Arrays have an entry for each of `rows`."""

    folds: Folds
    y: Ints
    votes: Votes  # at f = 0
    calibration: Calibration

    @property
    def rows(self) -> Ints:
        """Into the dataset."""
        return self.folds.rows[self.folds.tested]

    @property
    def groups(self) -> Ints:
        return self.folds.groups[self.folds.tested]

    def rule(self, goal: Goal | None) -> DecisionRule:
        """For the model of all the rows. A goal applies only to two classes."""
        if goal is None or self.calibration.classes > 2:
            return DecisionRule(0.0, self.calibration)
        threshold = goal.threshold(self.votes.decision, self.y == 1, self.calibration)
        return DecisionRule(threshold, self.calibration, goal)


def hold_out(dataset: Dataset, settings: Settings, progress: Progress = unwatched) -> HeldOut:
    """Raises DataError if there are too few rows, and FitError if a fold is refused."""
    folds = make_folds(dataset)
    votes, f = held_out_votes(dataset, settings, folds, progress)
    y, classes = dataset.y[folds.rows[folds.tested]], len(dataset.classes)
    # A sample takes a few rows of even the rarest class, so those stand for fewer than the others.
    stands_for = np.bincount(dataset.y)[y] / np.bincount(dataset.y[folds.rows])[y]
    calibration = calibrate(f, y, classes, stands_for / stands_for.mean())
    probability = DecisionRule(0.0, calibration).probability(
        np.nan_to_num(f, copy=False), votes.winner
    )
    return HeldOut(folds, y, replace(votes, probability=probability), calibration)


def held_out_votes(
    dataset: Dataset, settings: Settings, folds: Folds, progress: Progress
) -> tuple[Votes, Floats]:
    """For the tested rows: the votes, and each pair's f(x), with NaN where a fold had no model."""
    classes, tested = len(dataset.classes), folds.tested
    f, places, parts = np.full((len(tested), comb(classes, 2)), np.nan), [], []
    for fold, model in fold_models(dataset, settings, folds, progress):
        fitted = np.isin(np.triu_indices(classes, 1), model.classes_).all(axis=0)
        for part in blocks(len(fold.held_X), fold.held_X.shape[1], classes):
            with np.errstate(over="ignore", invalid="ignore"):  # `tally` refuses what overflows
                values = model.pair_decisions(fold.held_X[part])
            parts.append(tally(values, model.classes_, classes, AT_THE_BOUNDARY))
            places.append(np.searchsorted(tested, fold.held_out[part]))
            f[np.ix_(places[-1], fitted)] = values
        del fold, model
    return Votes.joined(parts).take(np.argsort(np.concatenate(places))), f


def fold_models(
    dataset: Dataset, settings: Settings, folds: Folds, progress: Progress
) -> Iterator[tuple[Fold, SVC]]:
    """Let go of each before asking for the next, or two will be in memory at once."""
    encoded = folds.encoded(dataset, settings.standardise)
    for place in range(len(folds)):  # `enumerate` would keep the last fold alive
        fold = next(encoded)
        name = f"fold {place + 1} of {len(folds)}"
        step = begin_step(progress, name, place / len(folds))
        try:
            model = settings.estimator().set_params(solver="newton")
            train(model, fold.X, fold.y, progress=step, copy=False)
        except FitError as error:
            raise FoldError(_refusal(error, name)) from None
        yield fold, model
        del fold, model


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
