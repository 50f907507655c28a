"""One row's decision value, taken apart."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from svmcore.evaluation.shapley import affordable_starts, shapley_values
from svmcore.experiment.decision_rule import AT_THE_BOUNDARY, DecisionRule
from svmcore.experiment.result import PairResult, Result
from svmcore.experiment.votes import Votes, vote
from svmcore.kernels import Floats, Ints
from svmcore.wording import counted

AVERAGE = "The average row"
LARGEST = 8  # terms shown by name
# On badly scaled data the terms are huge and cancel, so their sum loses digits that f(x) keeps.
VISIBLE_ROUNDING = 1e-5
DIGITS, FLOAT_DIGITS = 5, 17  # of a term that cancels no other, and the most that any has
SMALLEST_SUM = 0.01  # an f(x) nearer to 0 needs no more decimals than this one


@dataclass(frozen=True, eq=False)
class Breakdown:
    """f(x) as a sum: a constant, the largest terms, the rest as one, and any visible rounding."""

    names: tuple[str, ...]
    terms: Floats
    largest: Ints  # where the named terms came from

    @property
    def digits(self) -> int:
        """Enough significant digits for the printed terms to add up to the printed f(x)."""
        cancelled = np.abs(self.terms).sum() / max(abs(self.terms.sum()), SMALLEST_SUM)
        return min(DIGITS + int(np.log10(max(cancelled, 1))), FLOAT_DIGITS)


@dataclass(frozen=True, eq=False)
class Explanation:
    """The winner against the runner-up, in their own pair's model."""

    votes: Votes  # of the one row
    pair: PairResult
    similarity: Floats  # K(xᵢ, x) for each of the pair's support vectors
    by_row: Breakdown  # αᵢyᵢK(xᵢ, x); `largest` indexes the support vectors
    by_feature: Breakdown  # wⱼxⱼ or, where there is no w, shares in the way from the average f

    @property
    def decision(self) -> float:
        return float(self.votes.decision[0])


def explain(result: Result, row: pd.DataFrame, rule: DecisionRule = AT_THE_BOUNDARY) -> Explanation:
    """`row` holds one row of features, in the user's units."""
    x = result.preprocessor.transform(row)
    votes = vote(result.model, x, len(result.dataset.classes), rule)
    codes = tuple(sorted([votes.winner[0], votes.runner_up[0]]))
    pair = next(pair for pair in result.pairs if pair.codes == codes)
    solution = pair.solution
    support = solution.support
    similarity = solution.kernel(solution.X[support], x)[:, 0]
    terms = solution.alpha[support] * solution.y[support] * similarity
    names = [f"Row {number:,}" for number in result.row_numbers(pair.rows[support])]
    f = float(votes.decision[0])
    by_row = _breakdown(names, terms, ("b", pair.b), f, "row")
    return Explanation(votes, pair, similarity, by_row, _by_feature(result, pair, x[0], f))


def _by_feature(result: Result, pair: PairResult, x: Floats, f: float) -> Breakdown:
    solution, preprocessor = pair.solution, result.preprocessor
    feature, names = pd.factorize(pd.Index(preprocessor.sources_))
    shares: Floats
    if solution.w is not None:
        shares, constant = np.bincount(feature, solution.w * x).astype(float), ("b", pair.b)
    else:
        count = min(affordable_starts(len(names), len(x), len(solution.support)), len(pair.rows))
        # Spread evenly from the lowest f(x) to the highest, a few rows stand well for them all.
        places = ((np.arange(count) + 0.5) * len(pair.rows) / count).astype(np.intp)
        starts = np.argsort(solution.decision, kind="stable")[places]
        shares = shapley_values(solution.decision_function, x, result.X[pair.rows[starts]], feature)
        constant = AVERAGE, float(solution.decision[starts].mean())
    shares[np.abs(shares) <= solution.tolerance] = 0.0  # zero but for rounding
    return _breakdown(list(names), shares, constant, f, "feature")


def _breakdown(
    names: list[str], terms: Floats, constant: tuple[str, float], f: float, noun: str
) -> Breakdown:
    order = np.argsort(-np.abs(terms), kind="stable")
    largest, others = order[:LARGEST], order[LARGEST:]
    parts = [(names[index], terms[index]) for index in largest]
    if len(others):
        parts.append((counted(len(others), f"other {noun}"), terms[others].sum()))
    # The shares lead away from the average, whereas b is written last in f(x).
    parts.insert(0 if constant[0] == AVERAGE else len(parts), constant)
    rounding = f - sum(value for _, value in parts)
    if abs(rounding) > VISIBLE_ROUNDING * max(abs(f), 1):
        parts.append(("Rounding", rounding))
    shown, values = zip(*parts, strict=True)
    return Breakdown(shown, np.array(values), largest)
