"""Three dimensions: f as a landscape over two features, and the boundary among three."""

import numpy as np

from svmcore.experiment.result import PairResult, Result
from svmcore.kernels import Floats
from svmcore.plots.looks import pair_looks
from svmcore.plots.points import Scene, placed, point_traces
from svmcore.plots.style import INK, MUTED, Trace, escape, figure, level_layer, spatial
from svmcore.plots.tracing import contours
from svmcore.plots.window import Window, affordable_steps, mesh


def landscape_scene(result: Result, pair: PairResult) -> Scene:
    """f over the plane, cut at −1, 0 and +1."""
    points = result.to_user(result.X)
    negative, positive = pair_looks(result.dataset, pair.codes)
    lines, f = _sample(result, pair, points, 60)
    reach = float(max(np.abs(f).max(), 1))
    surface = {
        "type": "surface",
        "legendgroup": "shading",
        "x": lines[0],
        "y": lines[1],
        "z": f.reshape(len(lines[1]), -1).astype(np.float32),
        "colorscale": [[0, negative.colour()], [0.5, "#d9dce1"], [1, positive.colour()]],
        "cmin": -reach,
        "cmax": reach,
        "opacity": 0.7,
        "showscale": False,
        "hoverinfo": "skip",
        "contours": {name: {"highlight": False} for name in "xyz"},
    }
    field = contours(lines, f)
    cuts = [
        _cut(np.asarray(piece), level)
        for level in ((-1, 0, 1) if pair.solution.norm else ())
        for piece in field.lines(level)
    ]
    heights = np.column_stack([points[pair.rows], pair.solution.decision])
    positions = placed(result, pair.rows, heights)
    extents = _extents(result, lines)
    return _scene(result, pair, [surface, *cuts], positions, [*extents, 0.6], "f(x)")


def surface_scene(result: Result, pair: PairResult) -> Scene:
    """The boundary as a surface, with a fainter one for each margin."""
    points = result.to_user(result.X)
    negative, positive = pair_looks(result.dataset, pair.codes)
    lines, f = _sample(result, pair, points, 26)
    x, y, z = mesh(lines).T
    looks = {0: (MUTED, 0.55), -1: (negative.colour(), 0.16), 1: (positive.colour(), 0.16)}
    surfaces = [
        {
            "type": "isosurface",
            "name": f"f = {level}",
            "legendgroup": level_layer(level),
            **{"x": x, "y": y, "z": z, "value": f.astype(np.float32)},
            # plotly.js draws nothing for an empty interval.
            **{"isomin": level, "isomax": level + 1e-6, "surface": {"count": 1}},
            "colorscale": [[0, tint], [1, tint]],
            "opacity": opacity,
            "caps": {name: {"show": False} for name in "xyz"},
            "showscale": False,
            "hoverinfo": "skip",
        }
        for level, (tint, opacity) in looks.items()
        if pair.solution.norm and f.min() < level < f.max()
    ]
    positions = placed(result, pair.rows, points[pair.rows])
    return _scene(result, pair, surfaces, positions, _extents(result, lines))


def _sample(
    result: Result, pair: PairResult, points: Floats, most: int
) -> tuple[list[Floats], Floats]:
    steps = affordable_steps(len(pair.solution.support), points.shape[1], most)
    lines = Window.around(points[pair.rows], result.preprocessor.scale_).inner(steps)
    return lines, pair.solution.decision_function(result.to_model(mesh(lines)))


def _extents(result: Result, lines: list[Floats]) -> list[float]:
    """Relative side lengths that give a model unit one length on every axis."""
    extents = np.array([line[-1] - line[0] for line in lines]) / result.preprocessor.scale_
    return (extents / extents.max()).tolist()


def _cut(piece: Floats, level: int) -> Trace:
    return {
        "type": "scatter3d",
        "mode": "lines",
        "legendgroup": level_layer(level),
        **{"x": piece[:, 0], "y": piece[:, 1], "z": np.full(len(piece), float(level))},
        "line": {"color": INK, "width": 2.5 if level else 6},
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _scene(
    result: Result,
    pair: PairResult,
    surfaces: list[Trace],
    positions: Floats,
    extents: list[float],
    *more_titles: str,
) -> Scene:
    traces, notes = point_traces(result, positions, pair)
    axes = [{"title": {"text": title}} for title in [*map(escape, result.columns), *more_titles]]
    layout = spatial(axes, extents, eye=(-0.8, -1.35, 0.7))
    return Scene(figure(surfaces + traces, uirevision="space", **layout), positions, notes)
