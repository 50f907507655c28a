"""The kernel trick: the rows in feature space, where the boundary and its margins are flat."""

import math
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from svmcore.experiment.feature_map import Monomial, monomials
from svmcore.experiment.result import PairResult, Result
from svmcore.kernels import Floats
from svmcore.plots.looks import pair_looks
from svmcore.plots.points import Scene, placed, point_traces
from svmcore.plots.projection import bare_scene, leading_directions
from svmcore.plots.style import INK, MUTED, Trace, figure, level_layer, spatial
from svmcore.plots.window import Window
from svmcore.wording import number

THINNEST = 0.45  # the box's shortest side against its longest; any thinner is stretched
DIAGONAL = 1.55  # of the box, which then fills the plot as the camera sees it
CLEARANCE = 0.005  # of a side; an outline that lay right on the box would be clipped
_SUBSCRIPTS, _SUPERSCRIPTS = (
    str.maketrans("0123456789", to) for to in ("₀₁₂₃₄₅₆₇₈₉", "⁰¹²³⁴⁵⁶⁷⁸⁹")
)


@dataclass(frozen=True, eq=False)
class Lift:
    """Three coordinates a row, in which f is exactly points·w + b."""

    points: Floats
    w: Floats
    b: float
    titles: list[str]
    note: str


def lifted_scene(result: Result, pair: PairResult) -> Scene:
    if pair.solution.norm == 0:
        return bare_scene(result, pair)
    lift = lift_of(result, pair)
    # The feet of one row on both margins keep those planes inside the box.
    f = lift.points[0] @ lift.w + lift.b
    feet = lift.points[0] + np.outer([-1 - f, 1 - f], lift.w) / (lift.w @ lift.w)
    box = Window.around(np.vstack([lift.points, feet]))
    negative, positive = pair_looks(result.dataset, pair.codes)
    tints = {0: MUTED, -1: negative.colour(), 1: positive.colour()}
    planes = [trace for level in tints for trace in _plane(lift, box, level, tints[level])]
    positions = placed(result, pair.rows, lift.points)
    traces, notes = point_traces(result, positions, pair)

    sides = np.subtract(box.high, box.low)
    shape = np.maximum(sides / sides.max(), THINNEST)
    shape *= DIAGONAL / np.linalg.norm(shape)
    lows, highs = (box.low - CLEARANCE * sides).tolist(), (box.high + CLEARANCE * sides).tolist()
    axes = [
        {"title": {"text": title}, "range": [low, high], "nticks": 6}
        for title, low, high in zip(lift.titles, lows, highs, strict=True)
    ]
    layout = spatial(axes, shape.tolist(), _eye(lift.w * sides / shape).tolist())
    drawn = figure(planes + traces, uirevision="lifted", **layout)
    return Scene(drawn, positions, (lift.note, *notes))


def lift_of(result: Result, pair: PairResult) -> Lift:
    """φ itself if it has up to three coordinates that vary, or else a view along the plane."""
    solution = pair.solution
    X, features = solution.X, solution.X.shape[1]
    terms = monomials(solution.kernel, features, 4) or []
    if not 0 < sum(bool(term.factors) for term in terms) <= 3:
        along = leading_directions(solution.kernel, X, 2, pair.distance)
        return Lift(
            np.column_stack([along, pair.distance]),
            np.array([0, 0, solution.norm]),
            0.0,
            ["First direction", "Second direction", "Distance f(x)/‖w‖"],
            "Feature space has more than three dimensions. The height is each row's true distance "
            "from the plane, so the plane and its margins are exact. The other two axes are the "
            "directions along it in which the rows spread most.",
        )
    # A fourth coordinate is the constant, and w has no part along it, as Σ αᵢyᵢ = 0.
    points, titles = np.zeros((len(X), 3)), [""] * 3
    for place, term in enumerate(terms[:3]):
        points[:, place], titles[place] = math.sqrt(term.weight) * term.of(X), _name(term, features)
    note = f"Each row is at φ(x) = ({', '.join(_name(term, features) for term in terms)})"
    note += ", for standardised x" * result.settings.standardise
    note += ", without the constant" * (len(terms) > 3)
    w = (solution.alpha * solution.y) @ points
    return Lift(points, w, solution.b, titles, f"{note}. There the boundary is a flat plane.")


def _name(term: Monomial, features: int) -> str:
    """Such as √2 x₁x₂."""
    root = math.sqrt(term.weight)
    surd = float(term.weight).is_integer() and not root.is_integer()
    factor = f"√{term.weight:.0f}" if surd else number(root, 3)
    powers = "".join(
        f"x{str(feature + 1).translate(_SUBSCRIPTS) * (features > 1)}"
        + str(power).translate(_SUPERSCRIPTS) * (power > 1)
        for feature, power in term.powers.items()
    )
    return powers if powers and factor == "1" else f"{factor} {powers}".strip()


def _plane(lift: Lift, box: Window, level: int, tint: str) -> list[Trace]:
    """The polygon that f = level cuts from the box, and its outline."""
    corners = np.array(list(product(*zip(box.low, box.high, strict=True))))
    f = corners @ lift.w + lift.b - level
    cuts = np.array(
        [
            corners[i] + (corners[j] - corners[i]) * f[i] / (f[i] - f[j])
            for i, j in combinations(range(8), 2)
            if (i ^ j).bit_count() == 1 and (f[i] > 0) != (f[j] > 0)  # an edge that it crosses
        ]
    )
    # Seen along the axis that the plane faces most, its corners go round their centre.
    flat = np.delete(cuts - cuts.mean(axis=0), np.abs(lift.w).argmax(), axis=1)
    cuts = cuts[np.argsort(np.arctan2(*flat.T))]
    fan, name = list(range(1, len(cuts) - 1)), "Margin" if level else "Boundary"
    sheet: Trace = {"type": "mesh3d", "i": [0] * len(fan), "j": fan, "k": [j + 1 for j in fan]}
    sheet |= {"color": tint, "opacity": 0.14 if level else 0.4, "lighting": {"ambient": 1}}
    edge = {"color": INK, "width": 1.5 if level else 3, "dash": "dash" if level else "solid"}
    outline = {"type": "scatter3d", "mode": "lines", "line": edge, "showlegend": level >= 0}
    shared = {"name": name, "meta": level, "hoverinfo": "skip", "legendgroup": level_layer(level)}
    return [
        sheet | shared | dict(zip("xyz", cuts.T, strict=True)),
        outline | shared | dict(zip("xyz", np.vstack([cuts, cuts[:1]]).T, strict=True)),
    ]


def _eye(normal: Floats) -> Floats:
    """A place from which the plane is seen almost edge on, so that the gap shows."""
    normal = normal / np.linalg.norm(normal)
    usual = np.array([[-0.8, -1.35, 0.45], [1.35, -0.8, 0.45]])
    eye = usual[np.abs(usual @ normal).argmin()]
    eye = eye - 0.75 * (eye @ normal) * normal
    return 1.8 * eye / float(np.linalg.norm(eye))
