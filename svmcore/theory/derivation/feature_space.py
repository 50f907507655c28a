"""The kernel trick with its workings shown: φ, each φ(xᵢ), w, and the check that φ·φ = K."""

from fractions import Fraction

import numpy as np

from svmcore.experiment.feature_map import Monomial, monomials
from svmcore.kernels import Polynomial
from svmcore.theory.derivation import exact
from svmcore.theory.derivation.document import Block, Detail, formula, text
from svmcore.theory.derivation.model import MAX_MONOMIALS, monomial_sums, monomial_symbol
from svmcore.theory.derivation.notation import given, signed_sum, tex, times_root, vector
from svmcore.theory.derivation.worked import Optimum, Worked

TITLE = "The kernel trick, seen"


def kernel_trick(worked: Worked, optimum: Optimum) -> list[Block]:
    if worked.linear:
        return []
    # φ's own factors can be exact even where the rows are not.
    kernel = exact.rational_kernel(worked.problem.kernel) or worked.kernel
    if (terms := monomials(kernel, worked.X.shape[1], MAX_MONOMIALS)) is None:
        size = "too many" if isinstance(kernel, Polynomial) else "infinitely many"
        reason = (
            rf"This kernel's $\varphi$ has {size} coordinates to write out. The trick is that "
            r"nothing needs them: $K$ gives every dot product, and so even each row's distance "
            r"$f(\mathbf x)/\|\mathbf w\|$ from the flat boundary in that space."
        )
        return [Detail("lift", TITLE, [text(reason)])]
    names = [_coordinate(worked, term) for term in terms]
    columns = {
        f"${name}$": [f"${times_root(_exact(value), term.weight)}$" for value in term.of(worked.X)]
        for name, term in zip(names, terms, strict=True)
    }
    sums = monomial_sums(worked, optimum, terms)
    w = [times_root(total, term.weight) for total, term in zip(sums, terms, strict=True)]
    blocks: list[Block] = [
        text(
            r"Multiply the kernel out. Each term is something in $\mathbf x$ times the same thing "
            r"in $\mathbf z$, and those things are the coordinates of"
        ),
        formula(rf"\varphi(\mathbf x) = {vector(names, len(names))}."),
        text("The rows, lifted:"),
        worked.table("Each row in feature space", columns),
        text("In these coordinates the boundary is flat, with"),
        formula(
            r"\mathbf w = \sum_i \alpha_i y_i\, \varphi(\mathbf x_i)", f"= {vector(w, len(w))}."
        ),
        *_check(worked, terms),
    ]
    return [Detail("lift", TITLE, blocks)]


def _exact(value: Fraction | float) -> Fraction | float:
    """An empty product is the whole number 1, even among fractions."""
    return Fraction(value) if isinstance(value, int) else value


def _coordinate(worked: Worked, term: Monomial) -> str:
    return signed_sum([(times_root(Fraction(1), term.weight), monomial_symbol(worked, term))])[0]


def _check(worked: Worked, terms: list[Monomial]) -> list[Block]:
    products = [term.weight * np.outer(term.of(worked.X), term.of(worked.X)) for term in terms]
    gap = np.abs(sum(products) - worked.K).max()
    first, last = worked.ids[[0, -1]]
    parts = signed_sum([(given(product[0, -1]), "") for product in products])
    if parts != [total := given(sum(product[0, -1] for product in products))]:
        parts.append(f"= {total}")
    rest = f"the two differ by at most ${tex(gap, 2)}$, which is rounding" if gap else "they agree"
    return [
        text(rf"**Check** that $\varphi \cdot \varphi = K$, on rows {first} and {last}:"),
        formula(
            rf"\varphi(\mathbf x_{{{first}}}) \cdot \varphi(\mathbf x_{{{last}}})",
            f"= {parts[0]}",
            *parts[1:],
        ),
        formula(rf"K(\mathbf x_{{{first}}}, \mathbf x_{{{last}}}) = {given(worked.K[0, -1])}"),
        text(f"For every pair of the rows listed, {rest}."),
    ]
