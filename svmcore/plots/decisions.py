"""The decision values' distribution by class, against −1, 0 and +1."""

import numpy as np

from svmcore.experiment.result import PairResult, Result
from svmcore.plots.looks import pair_looks
from svmcore.plots.style import Figure, axis, escape, figure, rules

BINS = 48


def decision_figure(result: Result, pair: PairResult) -> Figure:
    y = pair.solution.y
    f = y * pair.agreement.round(6)  # rounding must not split rows that tie on a bin's edge
    reach = max(f.max(), 1) - min(f.min(), -1)
    # A power of two puts bin edges on −1, 0 and +1 wherever bins are narrow enough to show them.
    width = 2.0 ** np.round(np.log2(reach / BINS))
    traces = []
    looks = pair_looks(result.dataset, pair.codes)
    for sign, look, name in zip((-1, 1), looks, pair.classes, strict=True):
        # Counted from the boundary outwards, so that rows on a margin fall just outside it.
        bins, rows = np.unique(np.floor(sign * f[y == sign] / width), return_counts=True)
        traces.append(
            {
                "type": "bar",
                "name": escape(name),
                "x": sign * (bins + 0.5) * width,
                "y": rows,
                "width": 0.92 * width,
                "marker": {"color": look.colour(0.75), "pattern": {"shape": "/" * (sign < 0)}},
                "hovertemplate": "%{y:,} rows near f(x) = %{x:.3~g}<extra></extra>",
            }
        )
    axes = {"xaxis": axis("Decision value f(x)"), "yaxis": axis("Rows")}
    return figure(traces, barmode="overlay", shapes=rules("x"), **axes)
