"""Scores as pictures: the confusion matrix, the curves and a search's heat map."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from svmcore.evaluation.figure_parts import DOTTED, LONGEST_TICK, line, named_axis
from svmcore.evaluation.scores import Scores
from svmcore.evaluation.tuning import Tuning
from svmcore.experiment.settings import Settings
from svmcore.kernels import Floats
from svmcore.plots.looks import looks_by_name
from svmcore.plots.style import INK, Figure, Trace, axis, colour, escape, figure
from svmcore.wording import number, percent

# Translucent, so that the theme's text colour can be read on every cell, in light and in dark.
SHADES = [[0, colour(1, 0.06)], [1, colour(1, 0.8)]]
DASHES = ("solid", "dash", "dashdot", "longdash")
MAX_WRITTEN = 15  # classes whose counts still fit inside the cells
# Shading stops this far below the best score, or one hopeless corner would flatten all the rest.
SHADED_RANGE = 0.06


def confusion_height(scores: Scores) -> int:
    return int(np.clip(110 + 30 * len(scores.classes), 280, 700))


def confusion_figure(scores: Scores) -> Figure:
    """Counts, shaded by their share of the true class."""
    names = [escape(name) for name in scores.classes]
    ticks = [escape(name, LONGEST_TICK) for name in scores.classes]
    hover = [
        [
            f"{rows:,} of {counts.sum():,} in {true}<br>predicted as {name}"
            for name, rows in zip(names, counts, strict=True)
        ]
        for true, counts in zip(names, scores.confusion, strict=True)
    ]
    written = len(names) <= MAX_WRITTEN
    text = [[f"{rows:,}" if written else "" for rows in counts] for counts in scores.confusion]
    shares = scores.confusion / np.maximum(scores.sizes, 1)[:, None]
    return figure(
        [_cells(shares, text, hover, 0, 1)],
        xaxis=named_axis("Predicted class", ticks),
        yaxis=named_axis("True class", ticks, autorange="reversed"),
        margin={"l": 56, "r": 8, "t": 8, "b": 44},
    )


def roc_figure(scores: Scores, codes: Sequence[int]) -> Figure:
    traces = [_baseline([0, 1])]
    for code in codes:
        curves = scores.curves[code]
        hover = "Recall %{y:.1%}<br>False positive rate %{x:.1%}"
        traces.append(_curve(curves.roc, code, scores, f"area {curves.area:.3f}", hover))
    return figure(traces, xaxis=_rate("False positive rate"), yaxis=_rate("Recall"))


def precision_figure(scores: Scores, codes: Sequence[int]) -> Figure:
    traces = [_baseline([scores.curves[codes[0]].share] * 2)] if len(codes) == 1 else []
    for code in codes:
        curves = scores.curves[code]
        summary = f"average {curves.average_precision:.3f}"
        hover = "Precision %{y:.1%}<br>Recall %{x:.1%}"
        traces.append(_curve(curves.precision_recall, code, scores, summary, hover, "hv"))
    return figure(traces, xaxis=_rate("Recall"), yaxis=_rate("Precision"), showlegend=True)


def search_width(tuning: Tuning) -> int:
    return 260 + 60 * len(tuning.grid)


def search_height(tuning: Tuning) -> int:
    return 150 + 22 * len(tuning.grid[0])


def search_figure(tuning: Tuning) -> Figure:
    """C runs upwards, since it has the most values and a phone has the least width."""
    scores, best = tuning.validation.T, float(np.nanmax(tuning.validation))
    kernels = [_kernel_name(row[0]) for row in tuning.grid]
    prices = [number(settings.C) for settings in tuning.grid[0]]
    text = [
        ["–" if np.isnan(value) else percent(value).removesuffix("%") for value in row]
        for row in scores
    ]
    hover = [
        [
            f"C = {C}<br>{'not solved' if np.isnan(value) else percent(value, 2)}"
            for value in row.tolist()
        ]
        for C, row in zip(prices, scores, strict=True)
    ]
    low = min(max(float(np.nanmin(scores)), best - SHADED_RANGE), best - SHADED_RANGE / 10)
    x, y = tuning.best
    box = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
    title = {"linear": "", "poly": "Degree, then γ", "rbf": "γ"}[tuning.winner.kernel]
    return figure(
        [_cells(np.nan_to_num(scores), text, hover, low, best)],
        xaxis=named_axis(title, kernels, range=[-0.52, len(kernels) - 0.48]),
        yaxis=named_axis("C", prices, range=[-0.55, len(prices) - 0.45]),
        shapes=[{"type": "rect", "line": {"color": INK, "width": 2}, **box}],
        margin={"l": 56, "r": 8, "t": 8, "b": 44},
    )


def _kernel_name(settings: Settings) -> str:
    if settings.gamma is None:
        return "Linear kernel"
    return f"{settings.degree}<br>" * (settings.kernel == "poly") + number(settings.gamma)


def _cells(
    z: Floats, text: list[list[str]], hover: list[list[str]], low: float, high: float
) -> Trace:
    return {
        "type": "heatmap",
        "z": z.tolist(),
        "zmin": low,
        "zmax": high,
        "colorscale": SHADES,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "text": text,
        "texttemplate": "%{text}",
        "textfont": {"color": INK},
        "hovertext": hover,
        "hovertemplate": "%{hovertext}<extra></extra>",
    }


def _curve(
    points: Floats, code: int, scores: Scores, summary: str, hover: str, shape: str = "linear"
) -> Trace:
    name = escape(scores.classes[code], LONGEST_TICK)
    dash = DASHES[code % len(DASHES) if len(scores.classes) > 2 else 0]
    look = looks_by_name(scores.classes)[scores.classes[code]]
    style = {"color": look.colour(), "width": 2.2, "shape": shape, "dash": dash}
    x, y = points.T
    return line(x, y, f"<b>{name}</b><br>{hover}", name=f"“{name}”: {summary}", line=style)


def _baseline(ends: list[float]) -> Trace:
    return line([0, 1], ends, name="Baseline", line=DOTTED, legendrank=1001)


def _rate(title: str) -> dict[str, Any]:
    return axis(title, range=[-0.02, 1.02], tickformat=".0%")
