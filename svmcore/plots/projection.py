"""Any number of features: the margin view, and f against a single feature."""

import numpy as np
from scipy.linalg import eigh

from svmcore.experiment.result import Attempt, PairResult, Result
from svmcore.kernels import Floats, Kernel, Linear
from svmcore.plots.looks import pair_looks
from svmcore.plots.points import Scene, placed, point_traces, scatter_type
from svmcore.plots.style import axis, colour, escape, figure, level_style, rules, spanning
from svmcore.plots.window import Window, affordable_steps

LANDMARKS = 200
BLOCK_CELLS = 1_000_000  # held at once, of the rows and their kernel values against the landmarks


def margin_scene(result: Result, pair: PairResult, up: int | None = None) -> Scene:
    """Across is the true signed distance in feature space, so the three lines are exact."""
    solution = pair.solution
    if solution.norm == 0:
        return bare_scene(result, pair)
    if up is None or up >= len(result.columns):
        height = leading_directions(solution.kernel, solution.X, 1, pair.distance)[:, 0]
        title = "Leading direction along the boundary"
    else:
        scaler = result.preprocessor
        height = solution.X[:, up] * scaler.scale_[up] + scaler.offset_[up]
        title = escape(result.columns[up])
    positions = placed(result, pair.rows, np.column_stack([pair.distance, height]))
    traces, notes = point_traces(result, positions, pair)
    layout = {
        "xaxis": axis(f"Distance f(x)/‖w‖, in {result.units}"),
        "yaxis": axis(title),
        "shapes": _sides(result, pair, pair.distance, solution.margin, "x")
        + rules("x", solution.margin),
        "uirevision": f"margin {up} {pair.codes} {result.X.shape}",
    }
    return Scene(figure(traces, **layout), positions, notes)


def curve_scene(result: Result, pair: PairResult) -> Scene:
    """One feature: f against x."""
    solution = pair.solution
    x = result.to_user(solution.X)
    window = Window.around(x)
    (grid,) = window.inner(affordable_steps(len(solution.support), 1, 600))
    positions = placed(result, pair.rows, np.column_stack([x[:, 0], solution.decision]))
    traces, notes = point_traces(result, positions, pair)
    f = solution.decision_function(result.to_model(grid[:, None]))
    curve = {
        "type": scatter_type(len(positions)),
        "mode": "lines",
        "name": "f(x)",
        "x": grid,
        "y": f,
        "line": level_style(0) | {"color": colour(2)},
        "hoverinfo": "skip",
    }
    layout = {
        "xaxis": axis(escape(result.columns[0])),
        "yaxis": axis("f(x)"),
        "shapes": _sides(result, pair, f, 1.0, "y") + rules("y"),
        "uirevision": repr(window),
    }
    return Scene(figure([curve, *traces], **layout), positions, notes)


def bare_scene(attempt: Attempt, pair: PairResult | None = None) -> Scene:
    """The rows where there is no boundary to measure from."""
    if attempt.X.shape[1] == 1:
        names = [escape(name) for name in attempt.dataset.classes]
        positions = np.column_stack([attempt.to_user(attempt.X)[:, 0], attempt.dataset.y])
        x = axis(escape(attempt.columns[0]))
        y = axis("Class", tickvals=list(range(len(names))), ticktext=names)
    else:
        positions = leading_directions(Linear(), attempt.X, 2)
        x, y = axis("First principal component"), axis("Second principal component")
    traces, notes = point_traces(attempt, positions, pair)
    return Scene(figure(traces, xaxis=x, yaxis=y), positions, notes)


def leading_directions(
    kernel: Kernel, X: Floats, count: int, known: Floats | None = None
) -> Floats:
    """Coordinates (rows, count) by kernel PCA on seeded landmarks.

    `known` is each row's coordinate along one unit direction, which is taken out first:
    K′(x, z) = K(x, z) − known(x)·known(z), up to a shift that centring removes.
    """
    marks = np.sort(np.random.RandomState(0).permutation(len(X))[:LANDMARKS])
    origin = X[marks].mean(axis=0) if isinstance(kernel, Linear) else 0.0  # saves digits
    landmarks = X[marks] - origin
    known = np.zeros(len(X)) if known is None else known - known[marks].mean()
    centre = np.eye(len(marks)) - 1 / len(marks)
    gram = centre @ kernel(landmarks, landmarks) @ centre
    rest = gram - np.outer(known[marks], known[marks])
    values, vectors = eigh(rest, subset_by_index=[len(marks) - count, len(marks) - 1])
    real = values > 1e-10 * np.trace(gram)  # anything less is rounding, not a direction
    signs = np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(count)])
    weights = (vectors * signs * real / np.sqrt(np.where(real, values, 1)))[:, ::-1]
    height = max(BLOCK_CELLS // (X.shape[1] + LANDMARKS), 1)
    blocks = (X[start : start + height] - origin for start in range(0, len(X), height))
    coordinates = np.vstack([kernel(block, landmarks) @ weights for block in blocks])
    coordinates -= np.outer(known, known[marks] @ weights)
    return coordinates - coordinates.mean(axis=0)


def _sides(
    result: Result, pair: PairResult, values: Floats, margin: float, across: str
) -> list[dict[str, object]]:
    """Shading for each class's side, paler inside the margin."""
    low, high = min(values.min(), -margin), max(values.max(), margin)
    pad = 0.06 * (high - low)
    looks = pair_looks(result.dataset, pair.codes)
    edges = [low - pad, -margin, 0.0, margin, high + pad]
    return [
        {
            "type": "rect",
            "layer": "below",
            "legendgroup": "shading",
            "line": {"width": 0},
            "fillcolor": looks[band // 2].colour(opacity),
            **spanning(across, float(edges[band]), float(edges[band + 1])),
        }
        for band, opacity in enumerate((0.15, 0.05, 0.05, 0.15))
    ]
