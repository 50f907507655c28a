"""The rows as markers: by class, with support vectors ringed and violators crossed."""

from dataclasses import dataclass, replace

import numpy as np

from svmcore.experiment.result import INSIDE, Attempt, PairResult, Refusal
from svmcore.kernels import Floats, Ints
from svmcore.plots.looks import SYMBOLS, Look, class_looks
from svmcore.plots.style import ALERT, INK, MUTED, PAPER, Figure, Trace, escape
from svmcore.wording import shortened

MAX_DRAWN = 20_000  # WebGL redraws this many in about a fifth of a second
MAX_SVG = 1_000
MAX_LISTED = 6  # of more classes, the legend has only the pair; hovering names the others
MAX_BOLD_RINGS = 100
LONGEST_NAME = 22  # of a class, in a legend


@dataclass(frozen=True, eq=False)
class Scene:
    """A figure of the rows, and where each of the dataset's rows is in it (NaN if left out)."""

    figure: Figure
    positions: Floats  # (rows, 2 or 3)
    notes: tuple[str, ...] = ()

    def adding(self, trace: Trace) -> "Scene":
        return replace(self, figure=self.figure | {"data": [*self.figure["data"], trace]})

    def marking(self, row: int | None) -> Figure:
        """The figure with one row picked out."""
        if row is None:
            return self.figure
        style = {"symbol": "square-open", "size": 30, "color": ALERT, "line": {"width": 3}}
        mark = markers(self.positions[[row]], "Selected row", style, len(self.positions))
        return self.adding(mark | {"showlegend": False}).figure


def placed(attempt: Attempt, rows: Ints, positions: Floats) -> Floats:
    """A scene's `positions`, from those of just these rows."""
    every = np.full((len(attempt.X), positions.shape[1]), np.nan)
    every[rows] = positions
    return every


def signed_name(name: str, positive: bool) -> str:
    """A class's entry in a legend, such as "yes (+1)"."""
    sign = "+1" if positive else "−1"
    return name if name == sign else f"{shortened(name, LONGEST_NAME)} ({sign})"


def legend_width(classes: tuple[str, ...]) -> int:
    """About how many pixels the fullest legend of these classes takes on one line."""
    longest = sorted(min(len(name), 28) for name in classes)[::-1]
    return 400 + sum(64 + 8 * size for size in longest[: None if len(classes) <= MAX_LISTED else 2])


def scatter_type(rows: int) -> str:
    return "scatter" if rows <= MAX_SVG else "scattergl"


def markers(positions: Floats, name: str, style: Trace, crowd: int) -> Trace:
    """A trace of bare markers, in a figure of `crowd` rows."""
    spatial = positions.shape[1] == 3
    if spatial:  # 3-D markers are drawn larger, and filled ones would hide their rings
        scale = 0.8 if style.get("symbol") == "circle-open" else 0.52
        style = {**style, "size": style["size"] * scale}
    return {
        "type": "scatter3d" if spatial else scatter_type(crowd),
        "mode": "markers",
        "name": name,
        "marker": style,
        "hoverinfo": "skip",
        **dict(zip("xyz", positions.T, strict=False)),
    }


def class_markers(positions: Floats, look: Look, name: str, crowd: int) -> Trace:
    shape = look.symbol
    if positions.shape[1] == 3:
        shape = ("square", "circle", "diamond", "cross", "x")[SYMBOLS.index(shape) % 5]
    style = {
        "symbol": shape,
        "size": _size(crowd) * (0.88 if shape == "square" else 1),
        "color": look.colour(),
        "opacity": 1 if crowd <= MAX_SVG else 0.7,
        "line": {"color": PAPER, "width": 0.6 if crowd <= MAX_SVG else 0},
    }
    return markers(positions, escape(name), style, crowd) | {"showlegend": True}


def point_traces(
    attempt: Attempt, positions: Floats, pair: PairResult | None
) -> tuple[list[Trace], tuple[str, ...]]:
    """Traces for the rows that have a position, and a note if they had to be thinned.

    Rings show the pair's α or, where there is no model, the weights of a witness.
    """
    y, total = attempt.dataset.y, len(positions)
    f, violates = np.full(total, np.nan), np.zeros(total, dtype=bool)
    alpha = ring_weights(attempt, pair)
    if pair is not None:
        f[pair.rows] = pair.solution.decision
        violates[pair.rows] = pair.places >= INSIDE
    present = np.flatnonzero(~np.isnan(positions[:, 0]))
    drawn = thinned(present, alpha)

    looks = class_looks(attempt.dataset)
    traces, listed = [], len(attempt.dataset.classes) <= MAX_LISTED
    for code in np.unique(y[drawn]).tolist():
        rows, name = drawn[y[drawn] == code], attempt.dataset.classes[code]
        hover = "<b>Row %{customdata[0]:d}</b>" + (
            "" if attempt.dataset.names is None else " · %{text}"
        )
        hover += f"<br>Class {escape(name)}"
        if pair is not None and code in pair.codes:
            hover += "<br>α = %{customdata[1]:.4~g}<br>f(x) = %{customdata[2]:.4~g}"
            name = signed_name(name, code == pair.codes[1])
        elif pair is None and alpha.any():
            hover += "<br>weight in the proof = %{customdata[1]:.4~g}"
        values = np.column_stack([attempt.row_numbers(rows), alpha[rows], f[rows]])
        traces.append(
            class_markers(positions[rows], looks[code], name, total)
            | {
                "showlegend": listed or (pair is not None and code in pair.codes),
                "hoverinfo": "all",
                "hovertemplate": hover + "<extra></extra>",
                "customdata": values.astype(np.float32),
                "text": [escape(text) for text in attempt.row_names(rows) or ()],
            }
        )

    ringed, crossed = drawn[alpha[drawn] > 0], drawn[violates[drawn]]
    size, few = _size(total), len(ringed) <= MAX_BOLD_RINGS
    if len(ringed):
        # A ring's area grows with α.
        sizes = size * (1.45 + (1.25 if few else 0.5) * np.sqrt(alpha[ringed] / alpha.max()))
        style = {
            "symbol": "circle-open",
            "size": sizes.astype(np.float32),
            "color": (INK if few else MUTED) if pair else ALERT,
            "opacity": 0.9 if few else 0.7,
            "line": {"width": 1.6 if few else 0.7},
        }
        name = "Support vector" if pair else "Proof of overlap"
        rings = markers(positions[ringed], name, style, total)
        rings |= {"legendrank": 1001, "legendgroup": "support"}
        traces.insert(len(traces) if few else 0, rings)  # a crowd of them would hide the classes
    if len(crossed):
        style = {"symbol": "x-thin-open", "size": 0.6 * size, "color": INK}
        style["line"] = {"width": (size / 10) ** 2}  # a bold cross would hide a small point's class
        if positions.shape[1] == 3 or total > MAX_SVG:  # WebGL has no thin symbols
            style |= {"symbol": "x", "opacity": 0.35, "line": {"width": 0}}
        crosses = markers(positions[crossed], "Violator", style, total)
        traces.append(crosses | {"legendrank": 1002, "legendgroup": "violators"})
    note = f"Drawing {len(drawn):,} of {len(present):,} rows, support vectors first."
    return traces, (note,) if len(drawn) < len(present) else ()


def ring_weights(attempt: Attempt, pair: PairResult | None) -> Floats:
    """For each of the dataset's rows: the pair's α, or a witness's weight, or 0."""
    if isinstance(attempt, Refusal) and attempt.witness is not None:
        return attempt.witness
    alpha = np.zeros(len(attempt.X))
    if pair is not None:
        alpha[pair.rows] = pair.solution.alpha
    return alpha


def _size(crowd: int) -> float:
    return float(np.interp(np.log10(max(crowd, 1)), [1, 2, 3, 4], [12, 9, 6, 3.5]))


def thinned(rows: Ints, alpha: Floats) -> Ints:
    """The rows that are drawn: all, or a seeded sample that takes those with α > 0 first."""
    if len(rows) <= MAX_DRAWN:
        return rows
    shuffled = np.random.RandomState(0).permutation(rows)
    return np.sort(shuffled[np.argsort(alpha[shuffled] == 0, kind="stable")[:MAX_DRAWN]])
