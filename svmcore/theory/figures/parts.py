"""Lines, rules and axes that several of the figures use."""

from typing import Any

import numpy as np

from svmcore.experiment.result import Attempt
from svmcore.kernels import Floats, Ints
from svmcore.plots.looks import pair_looks
from svmcore.plots.points import MAX_SVG, class_markers, signed_name
from svmcore.plots.style import MUTED, Trace, axis, spanning
from svmcore.theory.pair_problem import PairProblem
from svmcore.wording import number


def drawn_rows(problem: PairProblem) -> Ints:
    """All of the pair's rows, or a sample that says nothing about the solution."""
    return np.sort(np.random.RandomState(0).permutation(len(problem.y))[:MAX_SVG])


def sample_notes(problem: PairProblem) -> list[str]:
    """What to say under a figure of `drawn_rows`, if they are not all the rows."""
    rows = len(problem.y)
    return [f"Drawing {MAX_SVG:,} of {rows:,} rows."] if rows > MAX_SVG else []


def by_class(attempt: Attempt, problem: PairProblem, rows: Ints, positions: Floats) -> list[Trace]:
    """These rows' markers at these positions. Hovering gives a row's number and place."""
    traces, looks = [], pair_looks(attempt.dataset, problem.codes)
    for code, look, y in zip(problem.codes, looks, (-1, 1), strict=True):
        name, chosen = signed_name(attempt.dataset.classes[code], y > 0), problem.y[rows] == y
        hover = "<b>Row %{customdata:d}</b><br>(%{x:.5~g}, %{y:.5~g})<extra></extra>"
        traces.append(
            class_markers(positions[chosen], look, name, len(rows))
            | {"hoverinfo": "all", "hovertemplate": hover}
            | {"customdata": problem.numbers[rows][chosen]}
        )
    return traces


def line(x: Any, y: Any, name: str, shade: str) -> Trace:
    style = {"type": "scatter", "mode": "lines", "line": {"color": shade, "width": 1.6}}
    return style | {"name": name, "x": x, "y": y, "hoverinfo": "skip"}


def rule(across: str, value: float, dash: str) -> dict[str, Any]:
    line = {"color": MUTED, "width": 1.2, "dash": dash}
    return {"type": "line", "layer": "below", "line": line, **spanning(across, value, value)}


def logarithmic(title: str, values: Floats) -> dict[str, Any]:
    """Plotly labels a short logarithmic axis with bare digits, so the ticks are spelled out."""
    decades = np.log10(values[np.isfinite(values)])
    if not len(decades) or np.ptp(decades) < 0.5:
        return axis(title, rangemode="tozero")
    digits = (1, 2, 5) if np.ptp(decades) < 2.5 else (1,)
    powers = range(int(decades.min()) - 1, int(decades.max()) + 2, 1 + int(np.ptp(decades) // 7))
    ticks = [digit * 10.0**power for power in powers for digit in digits]
    return axis(title, type="log", tickvals=ticks, ticktext=[number(tick) for tick in ticks])
