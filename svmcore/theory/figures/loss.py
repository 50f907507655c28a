"""The hinge loss, with each row placed on it."""

import numpy as np

from svmcore.experiment.result import Attempt, PairResult
from svmcore.plots.style import INK, MUTED, Figure, axis, figure
from svmcore.theory.figures.parts import by_class, drawn_rows, line
from svmcore.theory.pair_problem import PairProblem


def hinge_figure(attempt: Attempt, problem: PairProblem, pair: PairResult) -> Figure:
    rows = drawn_rows(problem)
    positions = np.column_stack([pair.agreement[rows], pair.slack[rows]])
    low, high = min(positions[:, 0].min(), 0) - 0.5, max(positions[:, 0].max(), 1) + 0.5
    errors = line([low, 0, 0, high], [1, 1, 0, 0], "Errors (0 or 1)", MUTED)
    traces = [
        errors | {"line": {"color": MUTED, "width": 1.4, "dash": "dot"}},
        line([low, 1, high], [1 - low, 0, 0], "Hinge loss", INK),
        *by_class(attempt, problem, rows, positions),
    ]
    return figure(traces, xaxis=axis("y·f(x)", range=[low, high]), yaxis=axis("Loss ξ"))
