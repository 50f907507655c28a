"""The α table: what the solution says about each training row."""

import numpy as np
import pandas as pd

from svmcore.data.spreadsheet import beside
from svmcore.experiment.result import PLACES, PairResult, Result
from svmcore.kernels import Ints


def by_alpha(pair: PairResult, support_only: bool = False) -> Ints:
    """Positions within the pair: the largest α first, then the rows nearest to mattering."""
    alpha = pair.solution.alpha
    order = np.lexsort((pair.agreement, -alpha))
    return order[alpha[order] > 0] if support_only else order


def alpha_table(
    result: Result, pair: PairResult, order: Ints | None = None, features: int | None = None
) -> pd.DataFrame:
    """The rows at `order` (by default all, as in the data), beside their first `features`."""
    order = np.arange(len(pair.rows)) if order is None else order
    rows, solution = pair.rows[order], pair.solution
    y, agreement, names = solution.y[order], pair.agreement[order], result.row_names(rows)
    ours = {
        "Row": result.row_numbers(rows),
        **({} if names is None else {"Identifier": names}),
        "Class": pd.Categorical.from_codes((y > 0).astype(int), list(pair.classes)),
        "y": y.astype(int),
        "α": solution.alpha[order],
        "f(x)": y * agreement,
        "y·f(x)": agreement,
        "Slack": pair.slack[order],
        "Distance": pair.distance[order],
        "Role": pd.Categorical.from_codes(pair.places[order], list(PLACES)),
    }
    return beside(pd.DataFrame(ours), result.dataset.features.iloc[rows, :features])
