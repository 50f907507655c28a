"""A problem's points on squared paper, as an SVG that prints in black and white."""

import numpy as np

from svmcore.theory.exercises.drawing import REACH
from svmcore.theory.exercises.problems import Exercise

EDGE = REACH + 1
QUESTION_MILLIMETRES, KEY_MILLIMETRES = 130, 85  # a student draws on the one


def graph_paper(exercise: Exercise, solved: bool) -> str:
    """One unit is one square. SVG counts downwards, so every x₂ is negated."""
    parts = []
    for at in range(-EDGE, EDGE + 1):
        stroke = "#ccc" if at else "#666"
        parts.append(f'<path d="M{at} -{EDGE}V{EDGE}M-{EDGE} {at}H{EDGE}" stroke="{stroke}"/>')
        if abs(at) < EDGE:
            parts += [_label(at, EDGE + 0.5, at), _label(-EDGE - 0.4, 0.12 - at, at)]
    parts += [_label(EDGE, EDGE + 0.5, "x₁"), _label(-EDGE - 0.4, 0.12 - EDGE, "x₂")]
    if solved:
        parts.append(_solution(exercise))
    for row, ((x, up), y) in enumerate(zip(exercise.X, exercise.y, strict=True), 1):
        parts += [_marker(x, -up, y), _label(x + 0.45, -up - 0.3, row)]
    for x, y in ((-2, 1), (1, -1)):
        parts += [_marker(x, -EDGE - 0.5, y), _label(x + 0.9, -EDGE - 0.38, f"y = {y:+d}")]
    size, side = KEY_MILLIMETRES if solved else QUESTION_MILLIMETRES, 2 * EDGE + 2
    return (
        f'<svg role="img" aria-label="The rows" width="{size}mm" style="max-width:100%" '
        f'viewBox="{-EDGE - 1} {-EDGE - 1} {side} {side}" stroke-width="0.03" font-size="0.38" '
        f'font-family="sans-serif" text-anchor="middle">{"".join(parts)}</svg>'
    )


def _solution(exercise: Exercise) -> str:
    """The three lines, cut off at the paper's edge by an inner SVG, and a ring on each support."""
    w, marks = exercise.w * [1, -1], []
    along = 4 * EDGE * exercise.margin * np.array([-w[1], w[0]])
    for level in (-1, 0, 1):
        foot = (level - exercise.b) * w / (w @ w)
        ends = " ".join(f"{value:.3f}" for value in (*(foot - along), *(foot + along)))
        style = 'stroke-dasharray="0.2"' if level else 'stroke-width="0.06"'
        marks.append(f'<path d="M{ends}" stroke="black" {style}/>')
    for x, up in exercise.X[exercise.alpha > 0]:
        marks.append(f'<circle cx="{x:g}" cy="{-up:g}" r="0.32" fill="none" stroke="black"/>')
    box = f'x="-{EDGE}" y="-{EDGE}" width="{2 * EDGE}" height="{2 * EDGE}"'
    return f'<svg {box} viewBox="-{EDGE} -{EDGE} {2 * EDGE} {2 * EDGE}">{"".join(marks)}</svg>'


def _marker(x: float, down: float, y: int) -> str:
    if y > 0:
        return f'<circle cx="{x:g}" cy="{down:g}" r="0.16"/>'
    return f'<path d="M{x - 0.14:g} {down - 0.14:g}h.28v.28h-.28z" fill="white" stroke="black"/>'


def _label(x: float, down: float, words: object) -> str:
    return f'<text x="{x:g}" y="{down:g}">{str(words).replace("-", "−")}</text>'
