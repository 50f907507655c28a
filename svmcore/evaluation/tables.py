"""Predictions as tables: the scored rows, the rows to review, and one decision value's terms."""

from typing import Any

import numpy as np
import pandas as pd

from svmcore.data.spreadsheet import beside
from svmcore.evaluation.cross_validation import BORDERLINE, Evaluation
from svmcore.evaluation.explanation import Explanation
from svmcore.experiment.decision_rule import DecisionRule
from svmcore.experiment.result import Result
from svmcore.experiment.scored import named
from svmcore.experiment.votes import Votes
from svmcore.kernels import Ints
from svmcore.wording import number


def answer_text(
    votes: Votes, classes: tuple[str, ...], tolerance: float, rule: DecisionRule
) -> str:
    """For one row. `tolerance` is how near ±1 an f(x) must be to count as on the margin."""
    f, winner, runner_up = float(votes.decision[0]), int(votes.winner[0]), int(votes.runner_up[0])
    negative, positive = (classes[code] for code in sorted([winner, runner_up]))
    if rule.goal is not None:
        side = "reaches" if winner else "falls short of"
        return f"The decision value is f(x) = {number(f)}, which {side} the goal's threshold."
    place = "inside the margin" if abs(f) < 1 else "outside the margin"
    if abs(f) < BORDERLINE:
        place = f"{'near' if f else 'on'} the boundary, so it is a close call"
    elif abs(abs(f) - 1) <= tolerance:
        place = "on the margin"
    value = f"f(x) = {number(f)}, {place}. From 0 up means “{positive}”, and below, “{negative}”."
    if len(classes) == 2:
        return f"The decision value is {value}"
    counts, rival = votes.counts[0], classes[runner_up]
    text = f"It wins {counts[winner]} of its {len(classes) - 1} pairs."
    if counts[winner] == counts[runner_up]:
        text += f" So does “{rival}”, and a tie goes to the earlier class."
    return f"{text} In the pair with the runner-up, “{rival}”, {value}"


def review_table(
    result: Result, evaluation: Evaluation, chosen: Ints, features: int | None = None
) -> pd.DataFrame:
    """The evaluation's rows at `chosen`, as the models that never saw them judged them."""
    rows, classes = evaluation.held.rows[chosen], result.dataset.classes
    ours = _identity(result, rows) | {
        "Predicted class": named(evaluation.votes.winner[chosen], classes),
        "y·f(x)": evaluation.agreement[chosen],
    }
    return beside(pd.DataFrame(ours), result.dataset.features.iloc[rows, :features])


def support_terms(result: Result, explanation: Explanation) -> pd.DataFrame:
    """The largest terms αᵢyᵢK(xᵢ, x) with their factors, then the rest, b and the sum."""
    solution, largest = explanation.pair.solution, explanation.by_row.largest
    support = solution.support[largest]
    factors = _identity(result, explanation.pair.rows[support]) | {
        "α·y": solution.alpha[support] * solution.y[support],
        "K(xᵢ, x)": explanation.similarity[largest],
    }
    del factors["Row"]
    terms = _sum(explanation.by_row.names, explanation.by_row.terms, explanation.decision)
    return pd.concat([terms[["Term"]], pd.DataFrame(factors), terms[["Value"]]], axis=1)


def feature_terms(explanation: Explanation) -> pd.DataFrame:
    """The features' largest terms, then the rest, the constant and the sum."""
    return _sum(explanation.by_feature.names, explanation.by_feature.terms, explanation.decision)


def _sum(names: tuple[str, ...], terms: np.ndarray, decision: float) -> pd.DataFrame:
    return pd.DataFrame({"Term": [*names, "f(x)"], "Value": [*terms, decision]})


def _identity(result: Result, rows: Ints) -> dict[str, Any]:
    names = result.row_names(rows)
    return {
        "Row": result.row_numbers(rows),
        **({} if names is None else {"Identifier": names}),
        "Class": named(result.dataset.y[rows], result.dataset.classes),
    }
