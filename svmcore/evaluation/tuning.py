"""A grid search for C and the kernel's parameters, tested on rows that had no say in it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmcore.data.dataset import Dataset
from svmcore.data.preprocess import Preprocessor
from svmcore.errors import DataError, FitError
from svmcore.estimator import SVC, train_along_C
from svmcore.evaluation.scores import Scores, score
from svmcore.experiment.folds import Fold, Folds, make_folds, sample, split_rows
from svmcore.experiment.held_out import fold_models
from svmcore.experiment.settings import RANGES, Settings
from svmcore.experiment.splitters import FOLDS
from svmcore.experiment.votes import vote
from svmcore.kernels import Floats
from svmcore.progress import Progress, Update, begin_step, unwatched
from svmcore.wording import number

# A search is some 250 fits, which must end well within the time limit.
MAX_ROWS = 2_000
MAX_CELLS = 400_000
PARTS = 4  # one part of the rows in four is set aside to test the winner
# Grids count in half decades (1, 3, 10, 30, …) from the value that suits the data's scale.
C_STEPS = {"linear": range(-6, 5), "poly": range(-2, 5), "rbf": range(-2, 7)}
GAMMA_STEPS = {"poly": range(-2, 3, 2), "rbf": range(-3, 3)}
DEGREES = (2, 3, 4)
BRIEF_ROWS = 500  # a pair this small is solved in a moment, and progress reports only slow it
MANY_CLASSES = 6  # from here on each fit is 15 SVMs or more, so the grid has whole decades

Grid = tuple[tuple[Settings, ...], ...]
"""One line for each kernel tried, along which only C changes, and grows."""


@dataclass(frozen=True, eq=False)
class Tuning:
    grid: Grid
    folds: Folds  # of the rows that chose the winner
    validation: Floats  # the grid's cross-validated scores; NaN where the solver refused
    best: tuple[int, int]
    refitted: (
        int  # the rows that the winner was then fitted on: those, or more if they were a sample
    )
    test: Scores  # the winner's, on the rows set aside
    notes: tuple[str, ...]

    @property
    def winner(self) -> Settings:
        return self.grid[self.best[0]][self.best[1]]

    def chose(self, settings: Settings) -> bool:
        """Whether these settings give the winner's model."""
        alike = search_base(settings) == search_base(self.winner)
        return alike and tuned_values(settings) == tuned_values(self.winner)


def search_base(settings: Settings) -> Settings:
    """The settings that a search keeps as they are, with those that it tunes at their defaults.

    coef0 is kept because it adds nothing: (γ x·z + c)ᵈ is cᵈ (γ/c x·z + 1)ᵈ, and C absorbs cᵈ.
    """
    base = Settings(settings.kernel, False, standardise=settings.standardise)
    coef0 = settings.coef0 if settings.kernel == "poly" else base.coef0
    return replace(base, coef0=coef0, balanced=settings.in_force().balanced)


def tuned_values(settings: Settings) -> dict[str, Any]:
    """The fields that a search sets, for this kernel."""
    names = {"linear": (), "poly": ("degree", "gamma"), "rbf": ("gamma",)}[settings.kernel]
    return {name: getattr(settings, name) for name in ("hard", "C", "balanced", *names)}


def tune(dataset: Dataset, settings: Settings, progress: Progress = unwatched) -> Tuning:
    """Choose by accuracy, or by balanced accuracy if the classes are balanced."""
    parts = make_folds(dataset, PARTS)
    choosers = sample(dataset, parts.rows[parts.fold != 0], MAX_ROWS, MAX_CELLS)
    try:
        folds = split_rows(dataset, choosers, FOLDS)
    except DataError:
        raise DataError(
            "There are too few rows both to choose settings and to test them on others. "
            f"Add rows: about {FOLDS} of each class will do."
        ) from None
    grid = make_grid(dataset, folds, search_base(settings))
    validation = search(dataset, folds, grid, progress)
    if np.isnan(validation).all():
        raise FitError("The data is too badly scaled for any setting tried. Standardise it.")
    # Of equal scores the first wins: the smallest C, then the smoothest kernel.
    step, line = divmod(int(np.nanargmax(validation.T.round(12))), len(grid))
    fold, model = next(
        fold_models(
            dataset, grid[line][step], parts, begin_step(progress, "the winner's test", 1.0)
        )
    )
    votes = vote(model, fold.held_X, len(dataset.classes))
    test = score(fold.held_y, votes, dataset.classes, fold.y)
    return Tuning(grid, folds, validation, (line, step), len(fold.y), test, parts.notes)


def make_grid(dataset: Dataset, folds: Folds, base: Settings) -> Grid:
    X = Preprocessor(base.standardise).fit_transform(dataset.features.iloc[folds.rows])
    stride = 2 if len(dataset.classes) >= MANY_CLASSES else 1
    # The linear and RBF kernels see only how far rows are apart; a polynomial sees their size.
    spread = float(np.mean(X**2) if base.kernel == "poly" else X.var(axis=0).mean()) or 1.0
    if base.kernel == "linear":
        kernels, unit = [base], 1 / spread
    else:
        gammas = _steps("gamma", 1 / (X.shape[1] * spread), GAMMA_STEPS[base.kernel][::stride])
        degrees = DEGREES if base.kernel == "poly" else (base.degree,)
        kernels, unit = [replace(base, degree=d, gamma=g) for d in degrees for g in gammas], 1.0
    prices = _steps("C", unit, C_STEPS[base.kernel][::stride])
    return tuple(tuple(replace(kernel, C=C) for C in prices) for kernel in kernels)


def search(dataset: Dataset, folds: Folds, grid: Grid, progress: Progress = unwatched) -> Floats:
    """Each setting's score over the held-out rows of all the folds."""
    first = grid[0][0]
    weights = folds.weights(dataset, first.balanced)
    totals = np.zeros((len(grid), len(grid[0])))
    for place, fold in enumerate(folds.encoded(dataset, first.standardise)):
        for index, (line, total) in enumerate(zip(grid, totals, strict=True)):
            done = (place + index / len(grid)) / len(folds)
            step = begin_step(progress, f"fold {place + 1} of {len(folds)}", done)
            alive = line[: np.count_nonzero(~np.isnan(total))]
            earned = [weights[fold.held_out] @ right for right in _path(fold, alive, step)]
            total[: len(earned)] += earned
            total[len(earned) :] = np.nan
    return totals


def _path(fold: Fold, line: Sequence[Settings], progress: Progress) -> Iterator[np.ndarray]:
    """Which held-out rows are right at each C in turn. A refusal ends it: larger C is harder."""
    if not line:
        return
    watched = 2 * len(fold.y) > BRIEF_ROWS * len(np.unique(fold.y))
    estimator = line[0].estimator().set_params(solver="newton")
    prices = [settings.C for settings in line]
    models = train_along_C(estimator, fold.X, fold.y, prices, progress if watched else None)
    model: SVC | None = None
    for C in prices:
        if model is None or _feels_the_bound(model):
            progress(Update(f"C = {number(C)}"))
            try:
                model = next(models)
            except FitError:
                return
            right = model.predict(fold.held_X) == fold.held_y
        yield right


def _feels_the_bound(model: SVC) -> bool:
    """With no α at its bound the margin is hard already, and no larger C changes the model."""
    solutions = (pair.model.solution_ for pair in model.pairs_)
    return any((solution.alpha >= solution.C).any() for solution in solutions)


def _steps(name: str, centre: float, steps: range) -> list[float]:
    low, high = RANGES[name]
    middle = round(2 * math.log10(min(max(centre, low), high)))
    values = (float(f"{3 if n % 2 else 1}e{n // 2}") for n in (middle + step for step in steps))
    return [value for value in values if low <= value <= high]
