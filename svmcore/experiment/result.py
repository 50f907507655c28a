"""An experiment fitted: a certified model, or the solver's reason for giving none."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array
from sklearn.utils.class_weight import compute_class_weight

from svmcore.data.dataset import Dataset
from svmcore.data.preprocess import Preprocessor
from svmcore.errors import FitError, NotSeparableError
from svmcore.estimator import SVC, resolve_kernel, train
from svmcore.estimator.ties import later_wins, settle_ties
from svmcore.estimator.training_rows import on_dense_rows
from svmcore.experiment.settings import Settings
from svmcore.kernels import Floats, Ints
from svmcore.progress import Progress, Update, claim_memory, unwatched
from svmcore.solver import Solution
from svmcore.solver.route import choose_route

PLACES = ("outside the margin", "on the margin", "inside the margin", "misclassified")
OUTSIDE, ON, INSIDE, MISCLASSIFIED = range(4)
# Past this many cells, with at most this share filled, the solver is spared its dense copy.
SPARSE_CELLS, SPARSE_SHARE = 8_000_000, 0.05
SPARSE_CACHE_MEGABYTES = 32  # for the kernel matrix, which would otherwise be as large as that copy


@dataclass(frozen=True, eq=False)
class Attempt:
    """What every outcome has: the rows, and the space that the solver saw them in."""

    settings: Settings
    dataset: Dataset
    preprocessor: Preprocessor
    X: Floats  # (rows, encoded features)

    @cached_property
    def columns(self) -> list[str]:
        """The encoded features' names."""
        return list(self.preprocessor.get_feature_names_out())

    @property
    def units(self) -> str:
        """What distances are measured in."""
        if self.settings.kernel != "linear":
            return "feature-space units"
        return "standardised units" if self.settings.standardise else "the data's units"

    def to_user(self, X: Floats) -> Floats:
        return X * self.preprocessor.scale_ + self.preprocessor.offset_

    def to_model(self, points: Floats) -> Floats:
        return (points - self.preprocessor.offset_) / self.preprocessor.scale_

    def row_numbers(self, rows: Ints) -> Ints:
        """The user's numbers for these rows of the dataset: 1 is the table's first data row."""
        return self.dataset.rows[rows] + 1

    def row_names(self, rows: Ints) -> list[str] | None:
        names = self.dataset.names
        return None if names is None else names[rows].tolist()


@dataclass(frozen=True, eq=False)
class PairResult:
    """One two-class problem. Its arrays have an entry for each of `rows`."""

    classes: tuple[str, str]  # −1, then +1
    codes: tuple[int, int]  # the same, as indexes into the dataset's classes
    rows: Ints  # into the dataset
    solution: Solution

    @cached_property
    def agreement(self) -> Floats:
        """y·f(x), which is exactly 1 on the margin."""
        agreement = self.solution.y * self.solution.decision
        return np.where(np.abs(agreement - 1) <= self.solution.tolerance, 1.0, agreement)

    @property
    def b(self) -> float:
        """b for display: a value that moves no f(x) beyond rounding is 0."""
        return self.solution.b * (abs(self.solution.b) > self.solution.tolerance)

    @cached_property
    def w(self) -> Floats:
        """A linear model's w for display, tidied like b."""
        w, X = self.solution.w, self.solution.X
        assert w is not None
        return w * (np.abs(w) * np.ptp(X, axis=0) > self.solution.tolerance) + 0.0

    @property
    def slack(self) -> Floats:
        return np.maximum(0.0, 1 - self.agreement)

    @property
    def distance(self) -> Floats:
        """f(x)/‖w‖, the signed distance from the boundary; NaN where w = 0 leaves no boundary."""
        return self.solution.decision / (self.solution.norm or np.nan)

    @cached_property
    def places(self) -> Ints:
        """Indexes into PLACES. As in `predict`, f = 0 counts for the +1 class."""
        f = settle_ties(self.solution.decision[:, None], [self.solution.f])[:, 0]
        wrong = later_wins(f) != (self.solution.y > 0)
        cases = [wrong, self.agreement < 1, self.agreement == 1]
        return np.select(cases, [MISCLASSIFIED, INSIDE, ON], OUTSIDE)

    def complete(self) -> Ints:
        """Work out now the facts that copy rows, and that are kept once known. Gives `places`."""
        self.solution.completed()
        return self.places


@dataclass(frozen=True, eq=False)
class Result(Attempt):
    """A model of all the classes or, where there is none, of one pair that does have an answer."""

    model: SVC  # its classes are indexes into the dataset's
    unsolved: "Refusal | None" = None  # why there is no model of all the classes

    @cached_property
    def pairs(self) -> list[PairResult]:
        names, found = self.dataset.classes, []
        for pair in self.model.pairs_:
            codes = first, second = tuple(
                self.model.classes_[[pair.negative, pair.positive]].tolist()
            )
            rows = np.flatnonzero(np.isin(self.dataset.y, codes))
            found.append(
                PairResult((names[first], names[second]), codes, rows, pair.model.solution_)
            )
        return found

    def pair(self, index: int) -> PairResult:
        return self.pairs[index if index < len(self.pairs) else 0]

    def user_hyperplane(self, pair: PairResult) -> tuple[Floats, float]:
        """A linear model's w and b for features in the user's units."""
        w = pair.w / self.preprocessor.scale_
        return w, float(pair.b - w @ self.preprocessor.offset_)


@dataclass(frozen=True, eq=False)
class Refusal(Attempt):
    error: FitError

    @property
    def codes(self) -> tuple[int, int]:
        """The two classes that could not be solved, as indexes into the dataset's."""
        negative, positive = self.error.pair or (0, 1)
        return int(str(negative)), int(str(positive))

    @property
    def witness(self) -> Floats | None:
        """One weight a row that proves the overlap, or None if the trouble is precision."""
        return self.error.weights if isinstance(self.error, NotSeparableError) else None


Outcome = Result | Refusal


def fit(
    dataset: Dataset,
    settings: Settings,
    progress: Progress | None = None,
    keep: Callable[[Floats], Floats] = lambda X: X,
) -> Outcome:
    """The outcome's settings are only those in force.

    `keep` may move the encoded rows out of memory before the solver makes its own copy.
    """
    settings = settings.in_force()
    model, preprocessor = settings.estimator(), Preprocessor(settings.standardise)
    width = len(preprocessor.fit(dataset.features).sources_)
    if sparse := is_solved_sparse(dataset, width, settings):
        model.set_params(cache_size=SPARSE_CACHE_MEGABYTES)
        claim_memory(8 * len(dataset.y) * width)  # only until the solver starts, and after it
    X = keep(preprocessor.transform(dataset.features))
    (progress or unwatched)(Update("starting the solver"))
    found = _trained(model, csr_array(X) if sparse else X, dataset.y, progress)
    if isinstance(found, FitError):
        return Refusal(settings, dataset, preprocessor, X, found)
    return Result(settings, dataset, preprocessor, X, on_dense_rows(found, X) if sparse else found)


def is_solved_sparse(dataset: Dataset, width: int, settings: Settings) -> bool:
    """Whether one-hot encoding makes the table large, wide and nearly all zeros.

    Tall tables are quicker dense, and unstandardised ones need the dense route's extra digits.
    """
    rows, columns = dataset.features.shape
    wide = rows * width > SPARSE_CELLS and rows <= 2 * width
    return wide and columns <= SPARSE_SHARE * width and settings.standardise


def class_pairs(dataset: Dataset) -> list[tuple[int, int]]:
    """The pairs of classes, in the order that a view counts them."""
    return list(combinations(range(len(dataset.classes)), 2))


def fit_pair(refusal: Refusal, index: int, progress: Progress | None = None) -> Outcome:
    """One pair's own outcome. The pair that was refused says nothing about the others."""
    pairs, y = class_pairs(refusal.dataset), refusal.dataset.y
    codes = pairs[index if index < len(pairs) else 0]
    if codes == refusal.codes:
        return refusal
    # The route, an automatic γ and the weights come from all the rows, as in the whole model.
    model, rows = refusal.settings.estimator(), np.isin(y, codes)
    kernel = resolve_kernel(model, refusal.X, np.ones(len(y)))
    weights = compute_class_weight(model.class_weight, classes=np.unique(y), y=y)
    model.set_params(
        solver=choose_route(model.solver, len(y)),
        gamma=getattr(kernel, "gamma", "scale"),
        class_weight={code: weights[code] for code in codes},
    )
    found = _trained(model, refusal.X[rows], y[rows], progress)
    if isinstance(found, SVC):
        return Result(
            refusal.settings, refusal.dataset, refusal.preprocessor, refusal.X, found, refusal
        )
    if isinstance(found, NotSeparableError):
        within, found.weights = found.weights, np.zeros(len(y))
        found.weights[rows] = within
    return replace(refusal, error=found)


def _trained(
    model: SVC, X: Floats | csr_array, y: Ints, progress: Progress | None
) -> SVC | FitError:
    try:
        train(model, X, y, progress=progress, copy=False)
        # Left until a page asks, this pass over the rows could be neither queued nor cancelled.
        for pair in model.pairs_:
            pair.model.solution_.certify(progress or unwatched)
    except FitError as error:
        # A traceback would keep the solver's working arrays alive in the cache.
        error.__context__ = error.__cause__ = None
        return error.with_traceback(None)
    return model
