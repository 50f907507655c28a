"""What counts, as bars: each feature towards the score, and each term towards one f(x)."""

import numpy as np

from svmcore.data.dataset import Dataset
from svmcore.evaluation.explanation import Breakdown
from svmcore.evaluation.figure_parts import LONGEST_NAME, bars, bars_axis
from svmcore.evaluation.importance import Importance
from svmcore.experiment.result import PairResult
from svmcore.plots.looks import pair_looks
from svmcore.plots.style import INK, MUTED, Figure, Trace, axis, colour, escape, figure, rules
from svmcore.wording import number

MAX_BARS = 20


def bars_height(count: int) -> int:
    return 100 + 27 * min(count, MAX_BARS)


def importance_figure(importance: Importance) -> Figure:
    names, loss = importance.features[:MAX_BARS], 100 * importance.loss[:MAX_BARS]
    losses = bars(
        loss,
        "%{hovertext}: %{x:.1f} points",
        hovertext=[escape(name) for name in names],
        marker={"color": colour(1, 0.8)},
        error_x={"array": 100 * importance.error[:MAX_BARS], "color": INK, "thickness": 1.2},
    )
    return figure(
        [losses],
        xaxis=axis("Points of balanced accuracy lost", zeroline=True, zerolinecolor=MUTED),
        yaxis=bars_axis(names),
        margin={"l": 8, "r": 8, "t": 8, "b": 44},
    )


def terms_figure(
    breakdown: Breakdown, dataset: Dataset, pair: PairResult, decision: float
) -> Figure:
    """A waterfall: each term starts where the last one ended, and the last ends at f(x)."""
    terms = breakdown.terms
    starts, places = np.cumsum(terms) - terms, np.arange(len(terms))
    traces = []
    for sign, look, name in zip(
        (-1, 1), pair_looks(dataset, pair.codes), pair.classes, strict=True
    ):
        own = (terms > 0) == (sign > 0)
        marker = {"color": look.colour(0.8), "pattern": {"shape": "/" * (sign < 0)}}
        legend = {"name": f"Towards “{escape(name, LONGEST_NAME)}”", "marker": marker}
        traces.append(_steps(places[own], starts[own], terms[own]) | legend)
    total = _steps(np.array([len(terms)]), np.zeros(1), np.array([decision]))
    return figure(
        [*traces, total | {"marker": {"color": INK}, "showlegend": False}],
        xaxis=axis("Running total"),
        yaxis=bars_axis((*breakdown.names, "f(x)")),
        barmode="overlay",
        shapes=[rules("x")[1] | {"line": {"color": MUTED, "width": 1.2}}],
        margin={"l": 8, "r": 8, "t": 32, "b": 44},
    )


def _steps(places: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> Trace:
    texts = [number(length) for length in lengths]
    return bars(lengths, "%{hovertext}", hovertext=texts, y=places, base=starts.tolist(), width=0.7)
