"""One row's decision value, taken apart."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from svmcore.experiment.result import PairResult, Result
from svmcore.experiment.votes import Votes, vote
from svmcore.kernels import Floats, Ints
from svmcore.wording import counted

LARGEST = 8  # terms shown by name
# On badly scaled data the terms are huge and cancel, so their sum loses digits that f(x) keeps.
VISIBLE_ROUNDING = 1e-5
DIGITS, FLOAT_DIGITS = 5, 17  # of a term that cancels no other, and the most that any has
SMALLEST_SUM = 0.01  # an f(x) nearer to 0 needs no more decimals than this one


@dataclass(frozen=True, eq=False)
class Breakdown:
    """f(x) as a sum: the largest terms, the rest as one, b, and any rounding that would show."""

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
    by_feature: Breakdown | None  # wⱼxⱼ, for the linear kernel

    @property
    def decision(self) -> float:
        return float(self.votes.decision[0])


def explain(result: Result, row: pd.DataFrame) -> Explanation:
    """`row` holds one row of features, in the user's units."""
    x = result.preprocessor.transform(row)
    votes = vote(result.model, x, len(result.dataset.classes))
    codes = tuple(sorted([votes.winner[0], votes.runner_up[0]]))
    pair = next(pair for pair in result.pairs if pair.codes == codes)
    solution = pair.solution
    support = solution.support
    similarity = solution.kernel(solution.X[support], x)[:, 0]
    terms = solution.alpha[support] * solution.y[support] * similarity
    names = [f"Row {number:,}" for number in result.row_numbers(pair.rows[support])]
    f = float(votes.decision[0])
    by_row, by_feature = _breakdown(names, terms, pair.b, f, "row"), None
    if solution.w is not None:
        sources = np.array(result.preprocessor.sources_, dtype=object)
        shares = pd.Series(solution.w * x[0]).groupby(sources, sort=False).sum()
        shares[shares.abs() <= solution.tolerance] = 0.0  # a weight that is zero but for rounding
        by_feature = _breakdown(list(shares.index), shares.to_numpy(), pair.b, f, "feature")
    return Explanation(votes, pair, similarity, by_row, by_feature)


def _breakdown(names: list[str], terms: Floats, b: float, f: float, noun: str) -> Breakdown:
    order = np.argsort(-np.abs(terms), kind="stable")
    largest, others = order[:LARGEST], order[LARGEST:]
    parts = [(names[index], terms[index]) for index in largest]
    if len(others):
        parts.append((counted(len(others), f"other {noun}"), terms[others].sum()))
    parts.append(("b", b))
    rounding = f - sum(value for _, value in parts)
    if abs(rounding) > VISIBLE_ROUNDING * max(abs(f), 1):
        parts.append(("Rounding", rounding))
    shown, values = zip(*parts, strict=True)
    return Breakdown(shown, np.array(values), largest)
