"""w, b and f, recovered from the optimal α."""

import numpy as np

from svmcore.experiment.feature_map import Monomial, monomials
from svmcore.experiment.result import Result
from svmcore.theory.derivation.document import Block, formula, text
from svmcore.theory.derivation.notation import (
    MAX_WEIGHTS,
    Number,
    bracketed,
    equals,
    root,
    signed_sum,
    sub,
    tex,
    vector,
    x_of,
)
from svmcore.theory.derivation.worked import Optimum, Worked

MAX_MONOMIALS = 10  # a cubic in two features
CANCELLED = 1e-9  # a coefficient below this share of its terms is the solver's rounding
F = r"f(\mathbf x)"


def recovered(worked: Worked, optimum: Optimum) -> list[Block]:
    places, more = worked.support_terms()
    beta = [tex(optimum.alpha[i] * worked.y[i]) for i in places]
    w = equals(r"\mathbf w", signed_sum(zip(beta, map(worked.image, places), strict=True), more))
    if optimum.w is not None:
        w.append(f"= {vector([tex(x) for x in optimum.w[:MAX_WEIGHTS]], len(optimum.w))}")
        f = equals(F, _affine(worked, optimum.w, optimum.b))
    else:
        kernels = [rf"K({x_of(worked.ids[i])}, \mathbf x)" for i in places]
        f = equals(F, _plus(signed_sum(zip(beta, kernels, strict=True), more), optimum.b))
    blocks: list[Block] = [
        text(r"The support vectors give $\mathbf w$:"),
        formula(*w),
        *_intercept(worked, optimum),
        text("**The model** is"),
        formula(*f),
        *_multiplied_out(worked, optimum),
    ]
    if optimum.w is not None and len(optimum.w) > MAX_WEIGHTS:
        blocks.append(
            text(f"The dots stand for {len(optimum.w) - MAX_WEIGHTS:,} more of the weights.")
        )
    if not optimum.norm_squared:
        moral = (
            r"The rows cancel, so $\mathbf w = \mathbf 0$: no direction saves more in slack than "
            "it costs, and every row gets the same $f$. There is no boundary."
        )
        return [*blocks, text(moral)]
    blocks.append(text(rf"Its margin is $1/\|\mathbf w\| = {root(1 / optimum.norm_squared)}$."))
    result = worked.outcome
    if worked.linear and result.settings.standardise and isinstance(result, Result):
        blocks.append(text("With the features back in the data's units, it is"))
        blocks.append(formula(*equals(F, _affine(worked, *result.user_hyperplane(optimum.pair)))))
    return blocks


def _plus(parts: list[str], b: Number) -> list[str]:
    if parts == ["0"]:
        return [tex(b)]
    return [*parts, f"- {tex(-b)}" if b < 0 else f"+ {tex(b)}"] if b else parts


def _affine(worked: Worked, w: np.ndarray, b: Number) -> list[str]:
    terms = [(tex(x), worked.coordinate("x", j)) for j, x in enumerate(w[:MAX_WEIGHTS])]
    return _plus(signed_sum(terms, more=len(w) > MAX_WEIGHTS), b)


def _intercept(worked: Worked, optimum: Optimum) -> list[Block]:
    free = optimum.free
    if not len(free):
        low, high = optimum.b_range
        allowed = f"only $b = {tex(low)}$."
        if low < high:
            allowed = f"any $b$ from ${tex(low)}$ to ${tex(high)}$. We take the middle, "
            allowed += f"$b = {tex(optimum.b)}$."
        cause = "Every support vector is at its bound, so none has to lie on the margin."
        return [text(f"{cause} The rows' inequalities allow {allowed}")]
    row, y = worked.ids[free[0]], worked.y[free[0]]
    x = x_of(row)
    g = rf"\mathbf w \cdot {x}" if worked.linear else rf"\sum_i \alpha_i y_i K(\mathbf x_i, {x})"
    return [
        text(f"Row {row} must lie on the margin, which gives $b$:"),
        formula(
            f"b = {sub('y', row)} - {g}",
            f"= {y} - {bracketed(tex(y - optimum.b))}",
            f"= {tex(optimum.b)}",
        ),
    ]


def monomial_sums(worked: Worked, optimum: Optimum, terms: list[Monomial]) -> list[Number]:
    """Σ αᵢyᵢ m(xᵢ) over all the rows, for each monomial m of φ."""
    solution = optimum.pair.solution
    X, beta = solution.X[solution.support], (solution.alpha * solution.y)[solution.support]
    if worked.exact:
        X, beta = worked.X, optimum.alpha * worked.y
    sums = []
    for term in terms:
        parts = beta * term.of(X)
        cancelled = not worked.exact and abs(parts.sum()) <= CANCELLED * np.abs(parts).sum()
        sums.append(0.0 if cancelled else parts.sum())
    return sums


def monomial_symbol(worked: Worked, term: Monomial) -> str:
    return " ".join(
        worked.coordinate("x", feature) + f"^{{{power}}}" * (power > 1)
        for feature, power in term.powers.items()
    )


def _multiplied_out(worked: Worked, optimum: Optimum) -> list[Block]:
    """A polynomial kernel's f in powers of the features."""
    terms = monomials(worked.kernel, worked.X.shape[1], MAX_MONOMIALS)
    if terms is None:
        return []
    # Σ αᵢyᵢ = 0, so the constant monomial drops out and leaves b.
    written = [
        (tex(term.weight * total), monomial_symbol(worked, term))
        for term, total in zip(terms, monomial_sums(worked, optimum, terms), strict=True)
    ]
    return [
        text("Multiplied out, that is"),
        formula(*equals(F, _plus(signed_sum(written), optimum.b))),
    ]
