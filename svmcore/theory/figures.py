"""The Theory page's figures: numbered rows, the solver's rounds, and the sweep of C."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from svmcore.experiment.result import Attempt
from svmcore.kernels import Floats, Ints, Linear
from svmcore.plots.plane import contours, level_lines, shaded_sides, window_of
from svmcore.plots.points import MAX_BOLD_RINGS, MAX_SVG, Scene, class_markers, markers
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
    spanning,
)
from svmcore.plots.window import Window, affordable_steps, mesh
from svmcore.progress import Progress
from svmcore.theory.pair_problem import PairProblem
from svmcore.theory.replay import Frame, Replay
from svmcore.theory.sweep import Stop, Sweep
from svmcore.wording import number

STEPS = 60  # grid lines an axis: a round is drawn afresh at every move of the slider
CURVE_STEPS = 300
STAGES = {
    "start": "Start",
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


def numbered(scene: Scene, attempt: Attempt, rows: Ints, ringed: np.ndarray) -> Figure:
    """The scene with these rows' numbers beside them."""
    clearance = {"size": np.where(ringed, 28, 12), "opacity": 0}
    labels = markers(scene.positions[rows], "Row", clearance, len(attempt.X)) | {
        "mode": "markers+text",
        "text": [str(row) for row in attempt.row_numbers(rows)],
        "textposition": "middle right",
        "cliponaxis": False,
        "textfont": {"color": INK, "size": 12},
        "showlegend": False,
    }
    return {**scene.figure, "data": [*scene.figure["data"], labels]}


def drawn_rows(problem: PairProblem) -> Ints:
    """The same rows in every round: all of them, or an even sample."""
    return np.sort(np.random.RandomState(0).permutation(len(problem.y))[:MAX_SVG])


def round_figure(
    attempt: Attempt, problem: PairProblem, frame: Frame, progress: Progress
) -> Figure:
    """One round's boundary in the plane or, with other than two features, its f on each row."""

    def f(Z: Floats) -> Floats:
        return problem.expand(frame.support, frame.alpha, Z, progress) + frame.b

    rows, features = drawn_rows(problem), problem.X.shape[1]
    X, traces = problem.X[rows], list[Trace]()
    if features == 2:
        window, positions = window_of(attempt), attempt.to_user(X)
        layout = window.axes(attempt.columns)
        lines = window.outer(affordable_steps(len(frame.support), 2, STEPS))
        if np.ptp(values := f(attempt.to_model(mesh(lines)))) > problem.solution.tolerance:
            field = contours(lines, values)
            traces += [*shaded_sides(field, problem.codes), *level_lines(field)]
    else:
        across = attempt.to_user(X) if features == 1 else leading_directions(Linear(), X, 1)
        title = escape(attempt.columns[0]) if features == 1 else "First principal component"
        positions = np.column_stack([across, f(X)])
        layout = {"xaxis": axis(title), "yaxis": axis("f(x)"), "shapes": rules("y")}
        if features == 1:
            (grid,) = Window.around(across).inner(CURVE_STEPS)
            traces.append(_line(grid, f(attempt.to_model(grid[:, None])), "f(x)", colour(2)))
    for code, y in zip(problem.codes, (-1, 1), strict=True):
        name = attempt.dataset.classes[code]
        traces.append(class_markers(positions[problem.y[rows] == y], code, name, len(rows)))
    ringed = positions[np.isin(rows, frame.support)]
    few = len(ringed) <= MAX_BOLD_RINGS
    ring: Trace = {"symbol": "circle-open", "color": INK, "line": {"width": 1.4 if few else 0.7}}
    ring |= {"size": 19 if few else 11, "opacity": 0.9 if few else 0.35}
    traces.append(markers(ringed, "α > 0", ring, len(rows)))
    return figure(traces, **layout)


def objective_figure(replay: Replay, shown: Frame) -> Figure:
    """The dual's value climbing to the optimum, with the round on show picked out."""

    def points(frames: Sequence[Frame]) -> Floats:
        return np.array([(frame.number, frame.objective) for frame in frames])

    frames = replay.frames
    rounds, values = points(frames).T
    traces = [_line(rounds, values, "", MUTED) | {"showlegend": False}]
    for stage in dict.fromkeys(frame.stage for frame in frames):
        shade, shape = _STAGE_STYLES.get(stage, (MUTED, "square"))
        style = {"color": shade, "symbol": shape, "size": 9 if len(frames) < 40 else 5}
        chosen = points([frame for frame in frames if frame.stage == stage])
        trace = markers(chosen, STAGES[stage], style, len(frames))
        hover = "Round %{x}<br>D = %{y:.6~g}<extra></extra>"
        legend = stage not in ("start", "end")
        traces.append(trace | {"hoverinfo": "all", "hovertemplate": hover, "showlegend": legend})
    ring = {"symbol": "circle-open", "size": 20, "color": ALERT, "line": {"width": 2}}
    traces.append(markers(points([shown]), "Shown", ring, len(frames)) | {"showlegend": False})
    whole = {"dtick": 1} if replay.rounds < 8 else {}
    return figure(
        traces,
        xaxis=axis("Round", **whole),
        yaxis=axis("Dual value D"),
        shapes=[_rule("y", frames[-1].objective, "dot")],
        showlegend=True,
    )


def margin_figure(sweep: Sweep, current: float | None) -> Figure:
    margins = np.array([stop.margin for stop in sweep.stops])
    margins[np.isinf(margins)] = np.nan  # w = 0
    traces = [_path(sweep, margins, "Margin", colour(1))]
    if sweep.hard:
        traces.append(_limit(sweep, sweep.hard.margin))
    return _against_c(sweep, traces, _logarithmic("Margin 1/‖w‖", margins), current)


def support_figure(sweep: Sweep, current: float | None) -> Figure:
    traces = [
        _path(sweep, [stop.support for stop in sweep.stops], "Support vectors", colour(2)),
        _path(sweep, [stop.bounded for stop in sweep.stops], "With α = C", colour(3), "diamond"),
    ]
    if sweep.hard:
        traces.append(_limit(sweep, sweep.hard.support) | {"showlegend": False})
    whole = {"dtick": 1} if max(stop.support for stop in sweep.stops) < 8 else {}
    return _against_c(sweep, traces, axis("Rows", rangemode="tozero", **whole), current)


def alpha_figure(
    sweep: Sweep, attempt: Attempt, problem: PairProblem, current: float | None
) -> Figure:
    """With no hard margin to stop it α grows as C does, so it gets a logarithmic axis too."""
    paths = sweep.alpha if sweep.hard else np.where(sweep.alpha > 0, sweep.alpha, np.nan)
    traces, seen = [], set()
    for place, alpha in zip(sweep.tracked, paths.T, strict=True):
        positive = int(problem.y[place] > 0)
        code = problem.codes[positive]
        name, shape = escape(attempt.dataset.classes[code]), ("square", "circle")[positive]
        hover = f"<b>Row {problem.numbers[place]}</b><br>C = %{{x:.3~g}}<br>α = %{{y:.4~g}}"
        traces.append(
            _path(sweep, alpha, name, colour(code, 0.75), shape)
            | {"hovertemplate": f"{hover}<extra></extra>", "legendgroup": str(code)}
            | {"showlegend": code not in seen, "legendrank": positive}
        )
        seen.add(code)
    up = axis("α", rangemode="tozero") if sweep.hard else _logarithmic("α", paths)
    return _against_c(sweep, traces, up, current)


def _line(x: Any, y: Any, name: str, shade: str) -> Trace:
    style = {"type": "scatter", "mode": "lines", "line": {"color": shade, "width": 1.6}}
    return style | {"name": name, "x": x, "y": y, "hoverinfo": "skip"}


def _path(sweep: Sweep, values: Any, name: str, shade: str, shape: str = "circle") -> Trace:
    return _line(_ladder(sweep.stops), values, name, shade) | {
        "mode": "lines+markers",
        "marker": {"symbol": shape, "size": 5},
        "hoverinfo": "all",
        "hovertemplate": f"C = %{{x:.3~g}}<br>{name}: %{{y:.4~g}}<extra></extra>",
    }


def _ladder(stops: Sequence[Stop]) -> Floats:
    return np.array([stop.C for stop in stops])


def _limit(sweep: Sweep, value: float) -> Trace:
    trace = _line(_ladder(sweep.stops)[[0, -1]], [value, value], "Hard margin", INK)
    return trace | {"line": {"color": INK, "width": 1, "dash": "6px,5px"}}


def _rule(across: str, value: float, dash: str) -> dict[str, Any]:
    line = {"color": MUTED, "width": 1.2, "dash": dash}
    return {"type": "line", "layer": "below", "line": line, **spanning(across, value, value)}


def _logarithmic(title: str, values: Floats) -> dict[str, Any]:
    """Plotly labels a short logarithmic axis with bare digits, so the ticks are spelled out."""
    decades = np.log10(values[np.isfinite(values)])
    if not len(decades) or np.ptp(decades) < 0.5:
        return axis(title, rangemode="tozero")
    digits = (1, 2, 5) if np.ptp(decades) < 2.5 else (1,)
    powers = range(int(decades.min()) - 1, int(decades.max()) + 2, 1 + int(np.ptp(decades) // 7))
    ticks = [digit * 10.0**power for power in powers for digit in digits]
    return axis(title, type="log", tickvals=ticks, ticktext=[number(tick) for tick in ticks])


def _against_c(
    sweep: Sweep, traces: list[Trace], up: dict[str, Any], current: float | None
) -> Figure:
    shapes = [] if current is None else [_rule("x", current, "dot")]
    across = _logarithmic("C", _ladder(sweep.stops))
    return figure(traces, xaxis=across, yaxis=up, shapes=shapes, showlegend=True)
