"""Two features: regions, boundary and margins as level sets of f in the data's own space."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import ConvexHull

from svmcore.experiment.result import Attempt, PairResult, Refusal, Result
from svmcore.experiment.sources import Drawn
from svmcore.kernels import Floats, Ints
from svmcore.plots.looks import Look, class_looks, looks_by_name, pair_looks
from svmcore.plots.points import (
    Scene,
    class_markers,
    markers,
    point_traces,
    ring_weights,
    scatter_type,
    thinned,
)
from svmcore.plots.style import ALERT, INK, MUTED, Figure, Trace, figure, level_layer, level_style
from svmcore.plots.tracing import Field, contours, refined, rings_between, traced
from svmcore.plots.window import Window, affordable_steps, mesh

STEPS = 80  # grid lines an axis, before any refinement
PAIR_OVERHEAD = 50  # counting a pair's vote costs about as much as this many kernel values
MAX_PINNED = 30  # support vectors that get grid lines of their own
BLANK = Window((-5.0, -5.0), (5.0, 5.0), (1.0, 1.0))


def window_of(attempt: Attempt) -> Window:
    return Window.around(attempt.to_user(attempt.X), attempt.preprocessor.scale_)


def plane_scene(
    result: Result, pair: PairResult, window: Window | None = None, previous: Result | None = None
) -> Scene:
    """`previous` is an earlier model, whose boundary stays as a faint line."""
    window, positions = window or window_of(result), result.to_user(result.X)
    looks = pair_looks(result.dataset, pair.codes)
    drawn = thinned(np.arange(len(positions)), ring_weights(result, pair))
    traces: list[Trace] = []
    if len(result.pairs) > 1:
        traces += _class_regions(result, window, drawn)
    elif pair.solution.norm == 0:
        winner = looks[int(pair.solution.b > 0)]
        traces.append(
            _shade(_field(result, pair, window, drawn[:0]), -np.inf, np.inf, winner, 0.12)
        )
    if pair.solution.norm > 0:
        field = _field(result, pair, window, drawn)
        if len(result.pairs) == 1:
            traces += shaded_sides(field, looks)
        traces += _ghost(previous, pair, window)
        traces += level_lines(field, scatter_type(len(positions)))
    points, notes = point_traces(result, positions, pair)
    traces += points + _normal(result, pair, window)
    return Scene(figure(traces, **window.axes(result.columns)), positions, notes)


def overlap_scene(refusal: Refusal, window: Window | None = None) -> Scene:
    """The data with no model: the witness and, for the linear kernel, the hulls that overlap."""
    window, positions = window or window_of(refusal), refusal.to_user(refusal.X)
    traces, notes = point_traces(refusal, positions, None)
    if refusal.witness is not None and refusal.settings.kernel == "linear":
        y, looks = refusal.dataset.y, class_looks(refusal.dataset)
        hulls = [
            _path([refusal.to_user(_hull(refusal.X[y == code]))], "Convex hull")
            | {
                "fill": "toself",
                "legendgroup": "shading",
                "fillcolor": looks[code].colour(0.14),
                "line": {"color": looks[code].colour(0.7), "width": 1.5},
            }
            for code in refusal.codes
        ]
        shared = refusal.witness @ positions / 2
        star = {"symbol": "star", "size": 14, "color": ALERT}
        traces = [*hulls, *traces, markers(shared[None], "In both hulls", star, len(y))]
    return Scene(figure(traces, **window.axes(refusal.columns)), positions, notes)


def canvas_figure(drawing: Drawn, window: Window) -> Figure:
    """Points that are too few to fit."""
    labels = np.array(drawing.labels)
    traces = [
        class_markers(drawing.X[labels == code], look, name, len(labels))
        for code, (name, look) in enumerate(looks_by_name(drawing.classes).items())
    ]
    return figure(traces, showlegend=True, **window.axes(drawing.columns))


def shaded_sides(field: Field, looks: Sequence[Look]) -> list[Trace]:
    """Each class's side, paler inside the margin."""
    negative, positive = looks
    return [
        _shade(field, -np.inf, -1, negative, 0.15),
        _shade(field, -1, 0, negative, 0.05),
        _shade(field, 0, 1, positive, 0.05),
        _shade(field, 1, np.inf, positive, 0.15),
    ]


def level_lines(field: Field, kind: str = "scatter") -> list[Trace]:
    """The boundary and the margins. The legend names those that exist, each once."""
    traces: list[Trace] = []
    for level, name in ((0, "Boundary"), (1, "Margin"), (-1, "Margin")):
        if len(pieces := field.lines(level)):
            # WebGL takes only the named dashes.
            line = {"simplify": False} if kind == "scatter" else {"dash": "dash"} if level else {}
            style = {
                "type": kind,
                "line": level_style(level) | line,
                "meta": level,
                "legendgroup": level_layer(level),
                "legendrank": 1003,
                "showlegend": all(trace["name"] != name for trace in traces),
            }
            traces.append(_path(pieces, name) | style)
    return traces


def _field(result: Result, pair: PairResult, window: Window, rows: Ints) -> Field:
    """f's level sets, with those of `rows` that are in the pair each on its true side."""
    solution = pair.solution

    def f(points: Floats) -> Floats:
        return solution.decision_function(result.to_model(points))

    if solution.w is not None:  # interpolation is exact for a plane, so the corners are enough
        lines = [line[[0, -1]] for line in window.outer(2)]
        return contours(lines, f(mesh(lines)))
    # Few support vectors make a smooth boundary, which a coarser grid traces as well.
    support = len(solution.support)
    most = int(np.clip(40 + support // 2, 60, STEPS))
    lines = window.outer(affordable_steps(support, 2, most))
    points, shown = result.to_user(solution.X), np.isin(pair.rows, rows)
    if support <= MAX_PINNED:
        # With a grid point on each support vector, the margins pass exactly through them.
        pins = points[solution.support]
        lines = [np.union1d(line, pin) for line, pin in zip(lines, pins.T, strict=True)]
    return traced(f, lines, points[shown], solution.decision[shown], support)


def _ghost(previous: Result | None, pair: PairResult, window: Window) -> list[Trace]:
    style = {"line": {"color": MUTED, "width": 1.5}, "opacity": 0.6, "legendgroup": "boundary"}
    return [
        _path(_field(previous, old, window, old.rows[:0]).lines(0), "Previous boundary") | style
        for old in (previous.pairs if previous else ())
        if previous and old.classes == pair.classes and old.solution.norm > 0
    ]


def _class_regions(result: Result, window: Window, rows: Ints) -> list[Trace]:
    """Where each class is predicted, with each of `rows` in the region of its own prediction."""

    def votes(points: Floats) -> tuple[Ints, Floats]:
        # A region ends where some pair's f is zero, so the least |f| places its edge between nodes.
        X = result.to_model(points)
        nearness = np.abs(result.model.pair_decisions(X)).min(axis=1) + np.finfo(float).tiny
        return result.model.predict(X), nearness

    def depth(code: int, predicted: Ints, nearness: Floats) -> Floats:
        return np.where(predicted == code, nearness, -nearness)

    cost = 2 * sum(len(pair.solution.support) + PAIR_OVERHEAD for pair in result.pairs)
    lines, points = window.outer(affordable_steps(cost, 2, STEPS)), result.to_user(result.X[rows])
    on_grid, on_points, looks = votes(mesh(lines)), votes(points), class_looks(result.dataset)

    def region(code: int) -> Trace:
        field = refined(
            lambda nodes: depth(code, *votes(nodes)),
            lines,
            depth(code, *on_grid),
            points,
            depth(code, *on_points),
            cost * len(looks),  # the classes share one budget
            levels=[0.0],
        )
        return _shade(field, 0, np.inf, looks[code], 0.15)

    return [region(code) for code in np.union1d(on_grid[0], on_points[0]).tolist()]


def _normal(result: Result, pair: PairResult, window: Window) -> list[Trace]:
    """An arrow along w, from the boundary to the +1 margin. Its length is 1/‖w‖, not ‖w‖."""
    w, solution = pair.solution.w, pair.solution
    if w is None or solution.norm == 0:
        return []
    corners = result.to_model(np.array([window.low, window.high]))
    if not 0.03 < solution.margin / np.linalg.norm(corners[1] - corners[0]) < 0.4:
        return []
    centre, step = corners.mean(axis=0), w / solution.norm**2
    foot = centre - solution.decision_function(centre[None])[0] * step
    head = {
        "symbol": "arrow",
        "angleref": "previous",
        "size": [0, 0, 10],
        "color": INK,
        "opacity": 1,
    }
    return [
        _path([result.to_user(np.array([foot, foot + step / 2, foot + step]))], "w")
        | {
            "mode": "lines+markers+text",
            "legendgroup": "w",
            "line": {"color": INK, "width": 1.2},
            "marker": head | {"line": {"width": 0}},
            "text": ["", "∝ <i>w</i>", ""],
            "textposition": "top left" if w[0] * w[1] > 0 else "top right",
        }
    ]


def _shade(field: Field, low: float, high: float, look: Look, opacity: float) -> Trace:
    return _path(rings_between(field, low, high), "Region") | {
        "fill": "toself",
        "fillcolor": look.colour(opacity),
        # Plotly would otherwise straighten the outline, and might cut off a point.
        "line": {"width": 0, "simplify": False},
        "legendgroup": "shading",
    }


def _path(pieces: Sequence[object], name: str) -> Trace:
    """One trace through several pieces, each an array (points, 2), with gaps between them."""
    gap = np.full((1, 2), np.nan)
    x, y = np.vstack([gap, *(part for piece in pieces for part in (np.asarray(piece), gap))]).T
    return {
        "type": "scatter",
        "mode": "lines",
        "name": name,
        "x": x[1:-1],
        "y": y[1:-1],
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _hull(X: Floats) -> Floats:
    """The hull's corners, closed. Joggling lets Qhull take points that lie on one line."""
    X = np.unique(X, axis=0)
    corners = X if len(X) < 3 else X[ConvexHull(X - X[0], qhull_options="QJ").vertices]
    return np.vstack([corners, corners[:1]])
