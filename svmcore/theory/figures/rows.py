"""The rows with their numbers and no solution: bare, or under a student's own line."""

from collections.abc import Sequence

import numpy as np

from svmcore.experiment.result import Attempt
from svmcore.kernels import Linear
from svmcore.plots.layers import with_labels
from svmcore.plots.plane import window_of
from svmcore.plots.points import Scene, markers, placed
from svmcore.plots.projection import leading_directions
from svmcore.plots.style import ALERT, INK, PAPER, Figure, axis, escape, figure, level_style
from svmcore.theory.figures.parts import by_class, drawn_rows, line
from svmcore.theory.own_line import OwnLine
from svmcore.theory.pair_problem import PairProblem

MAX_NUMBERED = 40  # more labels would hide the rows; hovering still gives each number
REACH = 20  # a line runs this many windows each way, so that zooming out does not find its ends


def question_figure(attempt: Attempt, problem: PairProblem) -> Figure:
    """The rows alone. Nothing in it depends on the solution, or on whether there is one."""
    rows = drawn_rows(problem)
    X = problem.X[rows]
    if X.shape[1] == 2:
        positions, layout = attempt.to_user(X), window_of(attempt).axes(attempt.columns)
    elif X.shape[1] == 1:
        positions = np.column_stack([attempt.to_user(X), problem.y[rows]])
        up = axis("y", tickvals=[-1, 1], range=[-2, 2])
        layout = {"xaxis": axis(escape(attempt.columns[0])), "yaxis": up}
    else:
        positions = leading_directions(Linear(), X, 2)
        across, up = axis("First principal component"), axis("Second principal component")
        layout = {"xaxis": across, "yaxis": up}
    drawn = figure(by_class(attempt, problem, rows, positions), **layout)
    if len(rows) > MAX_NUMBERED:
        return drawn
    scene = Scene(drawn, placed(attempt, problem.rows, positions))
    return with_labels(scene, attempt, problem.rows, np.zeros(len(rows), dtype=bool)).figure


def own_line_figure(
    attempt: Attempt, problem: PairProblem, handles: Sequence[Sequence[float]], own: OwnLine | None
) -> Figure:
    """The question with the student's line, its margin, and the two handles that move it."""
    base, ends = question_figure(attempt, problem), np.array(handles)
    lines = []
    if own is not None:
        window = window_of(attempt)
        corners = attempt.to_model(np.array([window.low, window.high]))
        along = REACH * np.linalg.norm(corners[1] - corners[0]) * own.normal[::-1] * [1, -1]
        for level in (0, 1, -1) if 0 < own.margin < np.inf else (0,):
            middle = attempt.to_model(ends[0]) + (level and level * own.margin) * own.normal
            x, y = attempt.to_user(np.array([middle - along, middle + along])).T
            trace = line(x, y, "Its margin" if level else "Your line", INK)
            lines.append(trace | {"line": level_style(level), "showlegend": level >= 0})
    style = {"symbol": "diamond", "size": 17, "color": ALERT, "line": {"color": PAPER, "width": 2}}
    grips = markers(ends, "Drag these", style, len(ends)) | {"cliponaxis": False}
    return {**base, "data": [*lines, *base["data"], grips]}
