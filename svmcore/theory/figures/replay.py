"""One step of a solve: its boundary and its α, and how far the solve has come."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from svmcore.experiment.result import Attempt
from svmcore.kernels import Floats, Ints, Linear
from svmcore.plots.looks import pair_looks
from svmcore.plots.plane import level_lines, shaded_sides, window_of
from svmcore.plots.points import MAX_BOLD_RINGS, markers
from svmcore.plots.projection import leading_directions
from svmcore.plots.style import (
    ALERT,
    INK,
    MUTED,
    Figure,
    Trace,
    axis,
    colour,
    escape,
    figure,
    rules,
)
from svmcore.plots.tracing import traced
from svmcore.plots.window import Window, affordable_steps
from svmcore.progress import Progress
from svmcore.theory.figures.parts import by_class, drawn_rows, line, logarithmic, rule
from svmcore.theory.pair_problem import PairProblem
from svmcore.theory.replay import MAX_ITERATED, Frame, Replay

STEPS = 60  # grid lines an axis: a step is drawn afresh at every move of the slider
CURVE_STEPS = 300
PADDING = 0.08  # of an axis's span, at each end
RINGED_SHARE = 0.01  # of the largest α. OSQP's iterates are near 0, never exactly on it
MAX_TICKED = 20  # bars that each get their row's number
SMALLEST_RESIDUAL = 1e-12  # of the largest; an exact 0 has no place on a logarithmic axis
STAGES = {
    "start": "Start",
    "iteration": "Iteration",
    "sketch": "Sketch",
    "osqp": "OSQP",
    "admm": "ADMM",
    "polish": "Polish",
    "end": "Optimum",
}
_STAGE_STYLES = {
    "admm": (colour(5), "triangle-up"),
    "osqp": (colour(2), "circle"),
    "polish": (colour(3), "diamond"),
}


def step_figure(attempt: Attempt, problem: PairProblem, frame: Frame, progress: Progress) -> Figure:
    """The boundary in the plane or, with other than two features, each row's f."""

    def f(Z: Floats) -> Floats:
        return problem.expand(frame.support, frame.alpha, Z, progress) + frame.b

    rows, features = drawn_rows(problem), problem.X.shape[1]
    X, traces = problem.X[rows], list[Trace]()
    if features == 2:
        window, positions = window_of(attempt), attempt.to_user(X)
        layout = window.axes(attempt.columns)
        lines = window.outer(affordable_steps(len(frame.support), 2, STEPS))
        if np.ptp(truth := f(X)) > problem.tolerance:
            cost, looks = len(frame.support), pair_looks(attempt.dataset, problem.codes)
            field = traced(lambda Z: f(attempt.to_model(Z)), lines, positions, truth, cost)
            traces += [*shaded_sides(field, looks), *level_lines(field)]
    else:
        across = attempt.to_user(X) if features == 1 else leading_directions(Linear(), X, 1)
        title = escape(attempt.columns[0]) if features == 1 else "First principal component"
        positions = np.column_stack([across, f(X)])
        # With room for the optimum from the start, the axis holds still while the rows move.
        up = axis("f(x)", range=_span(positions[:, 1], problem.solution.decision[rows], [-1, 1]))
        layout = {"xaxis": axis(title, range=_span(across)), "yaxis": up, "shapes": rules("y")}
        if features == 1:
            (grid,) = Window.around(across).inner(CURVE_STEPS)
            traces.append(line(grid, f(attempt.to_model(grid[:, None])), "f(x)", colour(2)))
    least = RINGED_SHARE * frame.alpha.max(initial=0) if frame.residuals else 0.0
    ringed = positions[np.isin(rows, frame.support[frame.alpha > least])]
    few = len(ringed) <= MAX_BOLD_RINGS
    ring: Trace = {"symbol": "circle-open", "color": INK, "line": {"width": 1.4 if few else 0.7}}
    ring |= {"size": 19 if few else 11, "opacity": 0.9 if few else 0.35}
    rings = markers(ringed, "α well above 0" if frame.residuals else "α > 0", ring, len(rows))
    return figure([*traces, *by_class(attempt, problem, rows, positions), rings], **layout)


def barred_rows(problem: PairProblem) -> Ints:
    """Every row or, of many, an even share of those that end as support vectors."""
    if len(problem.y) <= MAX_ITERATED:
        return np.arange(len(problem.y))
    support = problem.solution.support
    return support[:: math.ceil(len(support) / MAX_ITERATED)]


def bars_figure(attempt: Attempt, problem: PairProblem, frame: Frame) -> Figure:
    """Each row's α, beside a mark at its value in the optimum."""
    rows, alpha = barred_rows(problem), np.zeros(len(problem.y))
    alpha[frame.support] = frame.alpha
    places, heights, goals = np.arange(len(rows)), alpha[rows], problem.solution.alpha[rows]
    traces = []
    for look, sign in zip(pair_looks(attempt.dataset, problem.codes), (-1, 1), strict=True):
        chosen = problem.y[rows] == sign
        traces.append(
            {"type": "bar", "x": places[chosen], "y": heights[chosen], "width": 0.7}
            | {"marker": {"color": look.colour(0.85)}, "showlegend": False}
            | {"customdata": problem.numbers[rows][chosen], "name": f"{sign:+d}"}
            | {"hovertemplate": "<b>Row %{customdata:d}</b><br>α = %{y:.4~g}<extra></extra>"}
        )
    size = 22 if len(rows) <= MAX_TICKED else 7
    style = {"symbol": "line-ew", "size": size, "line": {"color": INK, "width": 1.5}}
    ends = np.column_stack([places, goals])[goals > 0]
    traces.append(markers(ends, "α at the optimum", style, len(rows)))
    ticks = places[:: 1 if len(rows) <= MAX_TICKED else math.ceil(len(rows) / 8)]
    across = axis("Row", tickvals=ticks, ticktext=[str(n) for n in problem.numbers[rows][ticks]])
    across |= {"range": [-0.7, len(rows) - 0.3], "showgrid": False}
    up = axis("α", range=_span(heights, goals, [0]))
    return figure(traces, xaxis=across, yaxis=up, barmode="overlay", showlegend=True)


def residuals_figure(replay: Replay, shown: Frame) -> Figure:
    """OSQP's two residuals falling, with a rule at the iteration on show."""
    steps = [frame for frame in replay.frames if frame.residuals]
    numbers, values = [frame.number for frame in steps], np.array([f.residuals for f in steps])
    values = np.maximum(values, SMALLEST_RESIDUAL * values.max(axis=0))
    values[values == 0] = np.nan
    traces = [
        line(numbers, column, name, colour(code))
        | {"hoverinfo": "all", "hovertemplate": "Iteration %{x}<br>%{y:.2~g}<extra></extra>"}
        for column, name, code in zip(values.T, ("Primal", "Dual"), (2, 3), strict=True)
    ]
    return figure(
        traces,
        xaxis=axis("Iteration", range=_span([0, replay.steps + 1], padding=0.02)),
        yaxis=logarithmic("Residual", values),
        shapes=[rule("x", shown.number, "solid") | {"line": {"color": ALERT, "width": 1.5}}],
        showlegend=True,
    )


def objective_figure(replay: Replay, shown: Frame) -> Figure:
    """The dual's value climbing to the optimum, with the step on show picked out."""

    def points(frames: Sequence[Frame]) -> Floats:
        return np.array([(frame.number, frame.objective) for frame in frames])

    frames = replay.frames
    rounds, values = points(frames).T
    traces = [line(rounds, values, "", MUTED) | {"showlegend": False}]
    for stage in dict.fromkeys(frame.stage for frame in frames):
        shade, shape = _STAGE_STYLES.get(stage, (MUTED, "square"))
        style = {"color": shade, "symbol": shape, "size": 9 if len(frames) < 40 else 5}
        chosen = points([frame for frame in frames if frame.stage == stage])
        trace = markers(chosen, STAGES[stage], style, len(frames))
        hover = "Step %{x}<br>D = %{y:.6~g}<extra></extra>"
        legend = stage not in ("start", "end")
        traces.append(trace | {"hoverinfo": "all", "hovertemplate": hover, "showlegend": legend})
    ring = {"symbol": "circle-open", "size": 20, "color": ALERT, "line": {"width": 2}}
    traces.append(markers(points([shown]), "Shown", ring, len(frames)) | {"showlegend": False})
    whole = {"dtick": 1} if replay.steps < 8 else {}
    return figure(
        traces,
        xaxis=axis("Step", range=_span(rounds), **whole),
        yaxis=axis("Dual value D", range=_span(values)),
        shapes=[rule("y", frames[-1].objective, "dot")],
        showlegend=True,
    )


def _span(*values: Any, padding: float = PADDING) -> list[float]:
    """An axis's range that holds all these values."""
    every = np.concatenate([np.ravel(part) for part in values])
    pad = padding * (np.ptp(every) or 1.0)
    return [float(every.min() - pad), float(every.max() + pad)]
