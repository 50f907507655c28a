"""The margin, the support vectors and α against C."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from svmcore.experiment.result import Attempt
from svmcore.kernels import Floats
from svmcore.plots.looks import class_looks
from svmcore.plots.style import INK, Figure, Trace, axis, colour, escape, figure
from svmcore.theory.figures.parts import line, logarithmic, rule
from svmcore.theory.pair_problem import PairProblem
from svmcore.theory.sweep import Stop, Sweep


def margin_figure(sweep: Sweep, current: float | None) -> Figure:
    margins = np.array([stop.margin for stop in sweep.stops])
    margins[np.isinf(margins)] = np.nan  # w = 0
    traces = [_path(sweep, margins, "Margin", colour(1))]
    if sweep.hard:
        traces.append(_limit(sweep, sweep.hard.margin))
    return _against_c(sweep, traces, logarithmic("Margin 1/‖w‖", margins), current)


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
    traces, seen, looks = [], set(), class_looks(attempt.dataset)
    for place, alpha in zip(sweep.tracked, paths.T, strict=True):
        positive = int(problem.y[place] > 0)
        code = problem.codes[positive]
        name, look = escape(attempt.dataset.classes[code]), looks[code]
        hover = f"<b>Row {problem.numbers[place]}</b><br>C = %{{x:.3~g}}<br>α = %{{y:.4~g}}"
        traces.append(
            _path(sweep, alpha, name, look.colour(0.75), look.symbol)
            | {"hovertemplate": f"{hover}<extra></extra>", "legendgroup": str(code)}
            | {"showlegend": code not in seen, "legendrank": positive}
        )
        seen.add(code)
    up = axis("α", rangemode="tozero") if sweep.hard else logarithmic("α", paths)
    return _against_c(sweep, traces, up, current)


def _path(sweep: Sweep, values: Any, name: str, shade: str, shape: str = "circle") -> Trace:
    return line(_ladder(sweep.stops), values, name, shade) | {
        "mode": "lines+markers",
        "marker": {"symbol": shape, "size": 5},
        "hoverinfo": "all",
        "hovertemplate": f"C = %{{x:.3~g}}<br>{name}: %{{y:.4~g}}<extra></extra>",
    }


def _ladder(stops: Sequence[Stop]) -> Floats:
    return np.array([stop.C for stop in stops])


def _limit(sweep: Sweep, value: float) -> Trace:
    trace = line(_ladder(sweep.stops)[[0, -1]], [value, value], "Hard margin", INK)
    return trace | {"line": {"color": INK, "width": 1, "dash": "6px,5px"}}


def _against_c(
    sweep: Sweep, traces: list[Trace], up: dict[str, Any], current: float | None
) -> Figure:
    shapes = [] if current is None else [rule("x", current, "dot")]
    across = logarithmic("C", _ladder(sweep.stops))
    return figure(traces, xaxis=across, yaxis=up, shapes=shapes, showlegend=True)
