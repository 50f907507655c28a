"""Steps 1 to 3: from the widest margin to the Lagrangian."""

import math

import numpy as np

from svmcore.theory.derivation.document import Block, Section, formula, text
from svmcore.theory.derivation.notation import (
    AGREEMENT,
    HALF_NORM,
    cells,
    given,
    root,
    signed_sum,
    sub,
    tex,
    x_of,
)
from svmcore.theory.derivation.worked import Worked

MAX_EXPANDED = 2  # features; with more, w·x is left as a dot product


def distance(worked: Worked) -> Section:
    argument: list[Block] = [
        text(
            r"$\mathbf w$ is normal to the boundary, and $f$ changes by $\|\mathbf w\|$ for each "
            "unit moved along it. So a row's distance from the boundary is"
        ),
        formula(rf"d_i = \frac{{{worked.constrained}}}{{\|\mathbf w\|}}."),
        text(
            "The factor $y_i$ makes it positive on the row's own side and negative on the wrong "
            "one. A hard **margin** is the least of these distances, and we make it as large as "
            "we can:"
        ),
        formula(r"\max_{\mathbf w,\, b}\; \min_i\; d_i."),
    ]
    return Section("1. Measure the distance to the boundary", argument, _distances(worked))


def _distances(worked: Worked) -> list[Block]:
    optimum = worked.optimum
    if optimum is None and worked.alpha is None:
        return [text("No boundary could be computed, so there are no distances. Step 6 says why.")]
    if optimum is None:
        return [text(r"Every boundary leaves some row with $d_i \le 0$. Step 6 proves it.")]
    if not optimum.norm_squared:
        return [
            text(
                r"The best $\mathbf w$ turns out to be $\mathbf 0$. Then $f$ is the same "
                "everywhere, so there is no boundary to measure from."
            )
        ]
    norm = math.sqrt(optimum.norm_squared)
    columns = {
        f"${AGREEMENT}$": cells(optimum.agreement),
        "$d_i$": cells(optimum.agreement.astype(float) / norm),
    }
    remark = "That is the margin."
    if optimum.least < 1:
        remark = "The soft margin of step 2 gives up such rows to win more room for the rest."
    return [
        text(
            rf"The boundary that we are about to find has $\|\mathbf w\| = "
            f"{root(optimum.norm_squared)}$. In {worked.outcome.units}, the distances are:"
        ),
        worked.table("Each row's distance from the boundary", columns),
        text(f"The least over all rows is ${tex(float(optimum.least) / norm)}$. {remark}"),
    ]


def primal(worked: Worked) -> Section:
    argument: list[Block] = [
        text(
            r"Multiplying $\mathbf w$ and $b$ by the same positive number moves no boundary. "
            r"Choose that number so that the nearest rows have $y_i f(\mathbf x_i) = 1$. The "
            r"margin is then $1/\|\mathbf w\|$, so the widest margin has the shortest $\mathbf w$."
        )
    ]
    if worked.hard:
        argument += [
            formula(rf"\min_{{\mathbf w,\, b}}\; {HALF_NORM}"),
            formula(r"\text{subject to}\quad", rf"{worked.constrained} \ge 1."),
        ]
    else:
        argument += [
            text(
                r"A soft margin lets a row fall short of 1 by a **slack** $\xi_i$, at a price of "
                f"${worked.bound}$ for each unit."
            ),
            formula(
                rf"\min_{{\mathbf w,\, b,\, \xi}}\; {HALF_NORM} + \sum_i {worked.bound}\,\xi_i"
            ),
            formula(
                r"\text{subject to}\quad",
                rf"{worked.constrained} \ge 1 - \xi_i,\quad",
                r"\xi_i \ge 0.",
            ),
        ]
    argument.append(
        text("This is the **primal** problem. It is convex, so any local minimum is the minimum.")
    )
    constraints = []
    for place, row in enumerate(worked.ids):
        floor = "1" if worked.hard else rf"1 - \{sub('xi', row)}"
        constraints.append(rf"${_agreement(worked, place)} \ge {floor}$")
    numbers: list[Block] = [
        text(f"Each of the {len(worked.problem.y):,} rows gives a constraint. {_prices(worked)}"),
        worked.table("The primal's constraints", {"Constraint": constraints}),
    ]
    return Section("2. Fix the scale: the primal", argument, numbers)


def _prices(worked: Worked) -> str:
    settings = worked.outcome.settings
    if worked.hard:
        return ""
    if not worked.weighted:
        return f"The price of slack is $C = {given(settings.C)}$."
    if not settings.balanced:
        return f"A row's price of slack $C_i$ is its weight times $C = {given(settings.C)}$."
    positive, negative = (given(worked.C[np.argmax(worked.y == y)]) for y in (1, -1))
    return (
        f"The classes are balanced: $C = {given(settings.C)}$ is scaled so that each class has the "
        f"same total, which gives $C_i = {positive}$ where $y_i = +1$ and $C_i = {negative}$ where "
        "$y_i = -1$."
    )


def _agreement(worked: Worked, place: int, sign: int = 1) -> str:
    """±yᵢ(w·φ(xᵢ) + b) for one row, with w and b left unknown."""
    y, x = sign * worked.y[place], worked.X[place]
    if worked.linear and len(x) <= MAX_EXPANDED:
        terms = [(given(y * value), worked.coordinate("w", j)) for j, value in enumerate(x)]
    else:
        image = x_of(worked.ids[place]) if worked.linear else worked.image(place)
        terms = [(str(y), rf"\mathbf w \cdot {image}")]
    return " ".join(signed_sum([*terms, (str(y), "b")]))


def lagrangian(worked: Worked) -> Section:
    opening = r"Give each constraint a multiplier $\alpha_i \ge 0$, the price of breaking it"
    if worked.hard:
        general = [rf"+ \sum_i \alpha_i \bigl(1 - {worked.constrained}\bigr)."]
    else:
        opening += r", and each $\xi_i \ge 0$ a multiplier $\mu_i \ge 0$"
        general = [
            rf"+ \sum_i ({worked.bound} - \mu_i)\,\xi_i",
            rf"+ \sum_i \alpha_i \bigl(1 - \xi_i - {worked.constrained}\bigr).",
        ]
    argument: list[Block] = [
        text(f"{opening}:"),
        formula(f"L = {HALF_NORM}", *general),
        text(
            "An opponent who sets the prices can drive $L$ to infinity if a constraint is broken, "
            "and gains nothing if all hold. So the primal is: minimise, against the worst prices. "
            "For a convex problem with linear constraints the order of play does not matter, so "
            "we may minimise first and choose the prices afterwards."
        ),
    ]
    places, more = worked.all_terms()
    parts = [f"L = {HALF_NORM}"] + ([] if worked.hard else general[:1])
    for place in places:
        row, inside = worked.ids[place], _agreement(worked, place, -1)
        slack = "" if worked.hard else rf" - \{sub('xi', row)}"
        inside = inside if inside.startswith("-") else f"+ {inside}"
        parts.append(rf"+ \{sub('alpha', row)}\,(1{slack} {inside})")
    parts += [r"+ \cdots"] * more
    numbers: list[Block] = [text("There is one term for each row:"), formula(*parts)]
    return Section("3. Price the constraints: the Lagrangian", argument, numbers)
