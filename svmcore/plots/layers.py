"""The parts of a scene that can be left out, and the rows' labels that can be put in.

A trace or a shape says which layer it belongs to in its `legendgroup`.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from svmcore.experiment.experiment import View
from svmcore.experiment.result import Attempt, Outcome, Result
from svmcore.kernels import Flags, Floats, Ints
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


def layers_of(scene: Scene) -> tuple[str, ...]:
    """Those of TITLES that the scene has anything in."""
    parts = [*scene.figure["data"], *scene.figure["layout"].get("shapes", ())]
    present = {"grid", *(part.get("legendgroup") for part in parts)}
    return tuple(name for name in TITLES if name in present)


def layered(scene: Scene, outcome: Outcome, view: View) -> Scene:
    """The scene with just the layers that `view` asks for."""
    if view.numbered:
        pair = outcome.pair(view.pair) if isinstance(outcome, Result) else None
        scene = _with_every_label(scene, outcome, ring_weights(outcome, pair))
    return _without(scene, view.hidden)


def with_labels(
    scene: Scene, attempt: Attempt, rows: Ints, ringed: Flags, names: list[str] | None = None
) -> Scene:
    """These rows' numbers, or their `names`, clear of their markers and rings.

    The browser moves labels that would overlap. Where there is no room, the earlier row wins.
    """
    clearance = {"symbol": "circle-open", "size": np.where(ringed, 29, 11), "opacity": 0}
    texts = [escape(text, LONGEST_LABEL) for text in names or attempt.row_numbers(rows).tolist()]
    return scene.adding(
        markers(scene.positions[rows], "Row", clearance, len(attempt.X))
        | {
            "mode": "markers+text",
            "text": texts if scene.positions.shape[1] == 2 else "",  # 3-D ones become annotations
            "customdata": texts,
            "textposition": "middle right",
            "textfont": {"color": INK, "size": 12},
            "legendgroup": "labels",
            "showlegend": False,
        }
    )


def _with_every_label(scene: Scene, attempt: Attempt, weights: Floats) -> Scene:
    """Labels on every point or, if they are too many, on those with the largest `weights`."""
    rows = np.flatnonzero(~np.isnan(scene.positions[:, 0]))
    rows = rows[np.argsort(-weights[rows], kind="stable")]
    if len(rows) > MAX_LABELS:
        rows = rows[: min(np.count_nonzero(weights), MAX_LABELS)]
        note = f"Of so many rows, only the {len(rows)} with the largest rings are labelled."
        scene = replace(scene, notes=(*scene.notes, note))
    return with_labels(scene, attempt, rows, weights[rows] > 0, attempt.row_names(rows))


def _without(scene: Scene, hidden: Collection[str]) -> Scene:
    def kept(parts: list[Trace]) -> list[Trace]:
        return [part for part in parts if part.get("legendgroup") not in hidden]

    layout = dict(scene.figure["layout"])
    if "shapes" in layout:
        layout["shapes"] = kept(layout["shapes"])
    if "grid" in hidden:
        layout = _without_grid(layout)
    return replace(scene, figure={"data": kept(scene.figure["data"]), "layout": layout})


def _without_grid(layout: Figure) -> Figure:
    if "scene" in layout:
        return layout | {"scene": _without_grid(layout["scene"])}
    axes = [name for name in ("xaxis", "yaxis", "zaxis") if name in layout]
    return layout | {name: layout[name] | {"showgrid": False} for name in axes}
