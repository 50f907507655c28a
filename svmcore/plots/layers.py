"""The parts of a scene that can be left out, and the rows' labels that can be put in.

A trace or a shape says which layer it belongs to in its `legendgroup`.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from svmcore.experiment.experiment import View
from svmcore.experiment.result import Attempt, Outcome, Result
from svmcore.kernels import Floats, Ints
from svmcore.plots.points import Scene, markers, ring_weights
from svmcore.plots.style import INK, Figure, Trace, escape

TITLES = {
    "shading": "Shading",
    "boundary": "Boundary",
    "margins": "Margins",
    "support": "Support vectors",
    "violators": "Violators",
    "w": "w",
    "grid": "Grid",
}
MAX_LABELS = 60  # more would cover the points and each other
LONGEST_LABEL = 16


def layered(scene: Scene, outcome: Outcome, view: View) -> Scene:
    """The scene with just the layers that `view` asks for."""
    if view.numbered:
        if isinstance(outcome, Result):
            weights = ring_weights(len(outcome.X), outcome.pair(view.pair))
        else:
            weights = ring_weights(len(outcome.X), None, outcome.witness)
        scene = _with_labels(scene, outcome, weights)
    return _without(scene, view.hidden)


def _without(scene: Scene, hidden: Collection[str]) -> Scene:
    def kept(parts: list[Trace]) -> list[Trace]:
        return [part for part in parts if part.get("legendgroup") not in hidden]

    layout = dict(scene.figure["layout"])
    if "shapes" in layout:
        layout["shapes"] = kept(layout["shapes"])
    if "grid" in hidden:
        layout = _without_grid(layout)
    return replace(scene, figure={"data": kept(scene.figure["data"]), "layout": layout})


def _with_labels(scene: Scene, attempt: Attempt, weights: Floats) -> Scene:
    """Labels on every point or, if they are too many, on those with the largest `weights`."""
    rows, notes = np.flatnonzero(~np.isnan(scene.positions[:, 0])), scene.notes
    if len(rows) > MAX_LABELS:
        rows = np.argsort(-weights, kind="stable")[: min(np.count_nonzero(weights), MAX_LABELS)]
        notes += (f"Of so many rows, only the {len(rows)} with the largest rings are labelled.",)
    labels = row_labels(scene, attempt, rows, weights[rows] > 0, attempt.row_names(rows))
    return Scene(scene.figure | {"data": [*scene.figure["data"], labels]}, scene.positions, notes)


def row_labels(
    scene: Scene, attempt: Attempt, rows: Ints, ringed: np.ndarray, names: list[str] | None = None
) -> Trace:
    """These rows' numbers, or their `names`, clear of their markers and rings."""
    clearance = {"size": np.where(ringed, 28, 12), "opacity": 0}
    texts = names or attempt.row_numbers(rows).tolist()
    return markers(scene.positions[rows], "Row", clearance, len(attempt.X)) | {
        "mode": "markers+text",
        "text": [escape(text, LONGEST_LABEL) for text in texts],
        "textposition": "middle right",
        "textfont": {"color": INK, "size": 12},
        "showlegend": False,
    }


def _without_grid(layout: Figure) -> Figure:
    if "scene" in layout:
        return layout | {"scene": _without_grid(layout["scene"])}
    axes = [name for name in ("xaxis", "yaxis", "zaxis") if name in layout]
    return layout | {name: layout[name] | {"showgrid": False} for name in axes}
