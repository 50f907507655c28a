"""The numbers that a derivation quotes: a few rows' worth, as fractions where those are proved."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from svmcore.experiment.result import Outcome, PairResult
from svmcore.kernels import Floats, Ints, Kernel, Linear
from svmcore.theory.derivation import exact
from svmcore.theory.derivation.document import Run, Table
from svmcore.theory.derivation.notation import MAX_COORDINATES, Number, given, sub, vector, x_of
from svmcore.theory.pair_problem import PairProblem

MAX_IN_FULL = 20  # rows; the largest textbook case has 18
MAX_SUPPORT = 10  # support vectors listed for a larger problem,
MAX_OTHERS = 2  # and other rows, for contrast
FEW_TERMS = 4  # written before the dots, in a sum too long to finish
MAX_EXACT_FEATURES = 50  # rational arithmetic is slow, and nobody works more by hand


@dataclass(frozen=True, eq=False)
class Optimum:
    pair: PairResult
    alpha: np.ndarray  # of the rows shown
    free: Ints  # those of them with 0 < α < C
    w: np.ndarray | None
    b_range: tuple[Number, Number]
    agreement: np.ndarray  # y·f(x) of the rows shown
    least: Number  # the least y·f(x) of all rows; the sums below are over all rows too
    norm_squared: Number
    alpha_sum: Number
    penalty: Number  # Σ Cᵢξᵢ

    @property
    def b(self) -> Number:
        return (self.b_range[0] + self.b_range[1]) / 2

    @property
    def slack(self) -> np.ndarray:
        return np.maximum(1 - self.agreement, 0)


@dataclass(frozen=True, eq=False)
class Worked:
    """Arrays have an entry for each row shown, and hold Fractions if `exact`."""

    outcome: Outcome
    problem: PairProblem
    shown: Ints  # positions within the pair
    X: np.ndarray
    y: np.ndarray
    C: np.ndarray
    kernel: Kernel
    K: np.ndarray
    alpha: np.ndarray | None  # the optimum's or, where the dual is unbounded, the witness
    support: int  # how many of all the rows have such a weight
    optimum: Optimum | None
    exact: bool = False

    @property
    def hard(self) -> bool:
        return self.outcome.settings.hard

    @property
    def linear(self) -> bool:
        return isinstance(self.kernel, Linear)

    @property
    def in_full(self) -> bool:
        return len(self.shown) == len(self.problem.y)

    @property
    def ids(self) -> Ints:
        return self.problem.numbers[self.shown]

    @property
    def weighted(self) -> bool:
        """Whether the rows have bounds of their own."""
        return self.outcome.settings.balanced or bool((self.problem.weights != 1).any())

    @property
    def bound(self) -> str:
        """The symbol for a row's bound on α."""
        return "C_i" if self.weighted else "C"

    @property
    def phi(self) -> str:
        """The symbol for row i in feature space."""
        return r"\mathbf x_i" if self.linear else r"\varphi(\mathbf x_i)"

    @property
    def constrained(self) -> str:
        """y·f of row i, with w and b written out."""
        return rf"y_i\,(\mathbf w \cdot {self.phi} + b)"

    def coordinate(self, letter: str, feature: int) -> str:
        """x₁, x₂ and so on, or plain x where there is one feature."""
        return letter if self.X.shape[1] == 1 else sub(letter, feature + 1)

    def table(self, title: str, columns: Mapping[str, Sequence[Run]]) -> Table:
        """A line for each row shown, under its number."""
        return Table(title, {"Row": [f"${row}$" for row in self.ids], **columns})

    def point(self, place: int) -> str:
        return vector([given(x) for x in self.X[place, :MAX_COORDINATES]], self.X.shape[1])

    def image(self, place: int) -> str:
        """A row in feature space: its coordinates if it has any, or else its symbol."""
        if not self.linear:
            return rf"\varphi({x_of(self.ids[place])})"
        return self.point(place) if self.X.shape[1] > 1 else f"({self.point(place)})"

    def all_terms(self, most: int = MAX_IN_FULL) -> tuple[Ints, bool]:
        """The rows shown that a sum over all rows writes out, and whether it needs dots."""
        if len(self.problem.y) <= most:
            return np.arange(len(self.shown)), False
        return self.support_terms(most)[0], True

    def support_terms(self, most: int = MAX_IN_FULL) -> tuple[Ints, bool]:
        """The same for a sum that leaves out the rows with no weight."""
        places = np.arange(len(self.shown)) if self.alpha is None else np.flatnonzero(self.alpha)
        if len(places) == self.support <= most:
            return places, False
        return places[:: math.ceil(len(places) / FEW_TERMS)], True


def work_out(outcome: Outcome, problem: PairProblem) -> Worked:
    pair, alpha = problem.pair, problem.alpha
    shown = shown_rows(problem)
    X = problem.X[shown]
    with np.errstate(all="ignore"):  # a refused kernel may overflow
        K = problem.kernel(X, X)
    worked = Worked(
        outcome,
        problem,
        shown,
        X,
        problem.y[shown].astype(int).astype(object),
        problem.C[shown],
        problem.kernel,
        K,
        None if alpha is None else alpha[shown],
        0 if alpha is None else int(np.count_nonzero(alpha)),
        None if pair is None else _rounded_optimum(pair, shown),
    )
    return _exactly(worked) or worked


def shown_rows(problem: PairProblem) -> Ints:
    """All rows, or support vectors of each kind and class and the nearest of the other rows."""
    if len(problem.y) <= MAX_IN_FULL:
        return np.arange(len(problem.y))
    pair, alpha = problem.pair, np.ones(len(problem.y)) if problem.alpha is None else problem.alpha
    rows = np.flatnonzero(alpha)
    rows = rows[np.argsort(-alpha[rows], kind="stable")]
    kinds = (problem.y[rows] > 0) + (0 if pair is None else 2 * (alpha == pair.solution.C)[rows])
    turn = np.empty(len(rows))
    for kind in np.unique(kinds):
        turn[kinds == kind] = np.arange((kinds == kind).sum())
    chosen = rows[np.argsort(turn, kind="stable")[:MAX_SUPPORT]]
    if pair is not None:
        others = np.flatnonzero(alpha == 0)
        chosen = np.append(chosen, others[np.argsort(pair.agreement[others])[:MAX_OTHERS]])
    return np.sort(chosen)


def _rounded_optimum(pair: PairResult, shown: Ints) -> Optimum:
    """The solver's floats, with what is only rounding in f set to 0."""
    solution = pair.solution

    def cleaned(values: Floats, effect: Floats | float = 1.0) -> Floats:
        return np.where(np.abs(values) * effect <= solution.tolerance, 0.0, values)

    reach = np.maximum(solution.X.max(axis=0), -solution.X.min(axis=0))
    low, high = cleaned(np.array(solution.b_range)).tolist()
    agreement, soft = cleaned(pair.agreement), np.isfinite(solution.C)
    return Optimum(
        pair,
        solution.alpha[shown],
        _free(solution.alpha[shown], solution.C[shown]),
        None if solution.w is None else cleaned(solution.w, reach),
        (low, high) if high - low > 2 * solution.tolerance else ((low + high) / 2,) * 2,
        agreement[shown],
        float(agreement.min()),
        solution.norm**2,
        float(solution.alpha.sum()),
        float(solution.C[soft] @ pair.slack[soft]),
    )


def _free(alpha: np.ndarray, C: np.ndarray) -> Ints:
    return np.flatnonzero((alpha > 0) & (alpha < C))


def _exactly(worked: Worked) -> Worked | None:
    if not worked.in_full or worked.alpha is None or worked.X.shape[1] > MAX_EXACT_FEATURES:
        return None
    X, y, kernel = exact.rational(worked.X), worked.y, exact.rational_kernel(worked.kernel)
    C = worked.C.astype(object) if worked.hard else exact.rational(worked.C)
    if X is None or C is None or kernel is None:
        return None
    K = kernel(X, X)
    proved = replace(worked, X=X, C=C, kernel=kernel, K=K, exact=True)
    if worked.optimum is None:
        witness = exact.exact_witness(K, y, worked.alpha)
        return None if witness is None else replace(proved, alpha=witness)
    pair = worked.optimum.pair
    found = exact.exact_optimum(K, y, C, worked.alpha, worked.alpha == pair.solution.C)
    if found is None:
        return None
    alpha, (low, high) = found
    g = K @ (alpha * y)
    agreement = y * (g + (low + high) / 2)
    optimum = Optimum(
        pair,
        alpha,
        _free(alpha, C),
        (alpha * y) @ X if worked.linear else None,
        (low, high),
        agreement,
        agreement.min(),
        (alpha * y) @ g,
        alpha.sum(),
        Fraction(0) if worked.hard else C @ np.maximum(1 - agreement, 0),
    )
    return replace(proved, alpha=alpha, optimum=optimum)
