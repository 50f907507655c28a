"""Step 6 when there is no optimum to describe: an unbounded dual, or one beyond float64."""

import numpy as np

from svmcore.experiment.result import Refusal
from svmcore.experiment.verdict import clashes
from svmcore.theory.derivation.document import Block, Section, formula, text
from svmcore.theory.derivation.notation import (
    MAX_COORDINATES,
    equals,
    listed,
    signed_sum,
    sub,
    tex,
    vector,
)
from svmcore.theory.derivation.worked import Worked

CANCELLED = 1e-12  # a coordinate below this share of its terms is rounding


def unbounded(worked: Worked) -> Section:
    refusal, u = worked.outcome, worked.alpha
    assert isinstance(refusal, Refusal)
    assert u is not None
    argument: list[Block] = [
        text(r"Suppose that weights $u_i \ge 0$ sum to 1 within each class, and that"),
        formula(rf"\sum_i u_i y_i\, {worked.phi} = \mathbf 0."),
        text(
            "Then a weighted average of one class equals a weighted average of the other: one "
            "point lies in both classes' convex hulls, and no boundary can have it on both sides."
        ),
        text(
            r"The dual shows this as a ray. For any $t \ge 0$, $\alpha = t\,u$ is allowed and has "
            r"$\mathbf w = \mathbf 0$, so"
        ),
        formula(r"D(t\,u) = 2t \to \infty."),
        text(
            "The primal shows it as a contradiction. Multiply each constraint by its $u_i$ and add "
            r"them up: $\mathbf w$ and $b$ cancel, which leaves $0 \ge 2$."
        ),
    ]
    used = np.flatnonzero(u).tolist()
    weights = [f"{sub('u', worked.ids[i])} = {tex(u[i])}" for i in used]
    more = len(used) < worked.support
    numbers: list[Block] = [
        text(
            "The solver found such weights:" if more else "These weights do it, with all others 0:"
        ),
        formula(*listed(weights + [r"\dots"] * more)),
    ]
    for y in (1, -1):
        terms = [(tex(u[i]), worked.image(i)) for i in used if worked.y[i] == y]
        total = int(np.count_nonzero(np.asarray(worked.problem.alpha)[worked.problem.y == y]))
        parts = equals(rf"\mathbf p_{'+' if y > 0 else '-'}", signed_sum(terms, len(terms) < total))
        if worked.linear and total > 1:
            parts.append(f"= {_average(worked, y)}")
        numbers += [text(f"The average of the ${y:+d}$ class is"), formula(*parts)]
    same = "They are the same point" + ("" if worked.linear else " in feature space")
    same += ", exactly." if worked.exact else ", to rounding."
    if clashes(refusal):
        same += " These rows have the same features, so no kernel can part them."
    numbers.append(text(f"{same} **No hard margin exists.**"))
    return Section("6. The dual is unbounded", argument, numbers)


def _average(worked: Worked, y: int) -> str:
    source, labels = worked if worked.exact else worked.problem, worked.problem.y
    u, X = np.asarray(source.alpha), source.X
    terms = u[labels == y, None] * X[labels == y, :MAX_COORDINATES]
    point = terms.sum(axis=0)
    point[np.abs(point) <= CANCELLED * np.abs(terms).sum(axis=0)] = 0
    return vector([tex(x) for x in point], X.shape[1])


def precision(worked: Worked) -> Section:
    argument: list[Block] = [
        text(
            r"Each $f(\mathbf x_i)$ is a sum of terms $\alpha_j y_j K_{ij}$ that largely cancel, "
            "and float64 keeps about 16 digits of each. So $f$ is uncertain by about"
        ),
        formula(r"10^{-15} \times \sum_i \alpha_i \times \text{a typical } K_{ii}."),
        text(
            r"For a hard margin, $\sum_i \alpha_i = 1/\text{margin}^2$. A very thin margin, a very "
            "large $C$ or very large features can make the rounding as large as the margin itself."
        ),
    ]
    with np.errstate(all="ignore"):
        typical = float(worked.kernel.diagonal(worked.problem.X).mean())
    size = f"${tex(typical)}$" if np.isfinite(typical) else "too large for float64"
    numbers: list[Block] = [
        text(
            f"The mean of $K_{{ii}}$ is {size}. The solver could certify no $\\alpha$, so **none "
            "is shown**. That is no proof that the classes overlap."
        ),
        text(r"Whatever makes $K$ or $\alpha$ smaller leaves less to round."),
    ]
    return Section("6. float64 cannot settle this dual", argument, numbers)
