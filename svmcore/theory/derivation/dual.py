"""Steps 4 and 5: w and b are eliminated, which leaves a problem in α alone."""

from itertools import combinations_with_replacement

import numpy as np

from svmcore.kernels import Ints
from svmcore.theory.derivation.document import Block, Formula, Section, Table, formula, text
from svmcore.theory.derivation.equations import solved_equations
from svmcore.theory.derivation.notation import (
    BALANCE,
    alpha_of,
    equals,
    given,
    listed,
    signed_sum,
    tex,
)
from svmcore.theory.derivation.program import as_osqp_receives_it
from svmcore.theory.derivation.substitution import substitution
from svmcore.theory.derivation.worked import Worked
from svmcore.wording import counted

MAX_DUAL_ROWS = 10  # written out, their dual has 65 terms


def stationarity(worked: Worked) -> Section:
    implies = r"= 0 \;\;\Rightarrow\;\;"
    argument: list[Block] = [
        text("At its minimum, $L$ has no slope in any direction:"),
        formula(
            rf"\frac{{\partial L}}{{\partial \mathbf w}} {implies}",
            rf"\mathbf w = \sum_i \alpha_i y_i\, {worked.phi}",
        ),
        formula(rf"\frac{{\partial L}}{{\partial b}} {implies}", BALANCE),
    ]
    moral = (
        r"So $\mathbf w$ is a weighted sum of the rows, and the two classes carry the same total "
        "weight."
    )
    if not worked.hard:
        slope = rf"\frac{{\partial L}}{{\partial \xi_i}} {implies}"
        argument.append(formula(slope, rf"\alpha_i + \mu_i = {worked.bound}"))
        moral += rf" As $\mu_i \ge 0$, no $\alpha_i$ can exceed ${worked.bound}$."
    places, more = worked.all_terms()
    w = [(str(worked.y[i]), rf"{alpha_of(worked.ids[i])}\,{worked.image(i)}") for i in places]
    numbers: list[Block] = [
        text("With the rows put in:"),
        formula(*equals(r"\mathbf w", signed_sum(w, more))),
        _balance(worked, places, more),
    ]
    return Section("4. Minimise: stationarity", [*argument, text(moral)], numbers)


def _box(worked: Worked) -> str:
    return r"\alpha_i \ge 0" if worked.hard else rf"0 \le \alpha_i \le {worked.bound}"


def _balance(worked: Worked, places: Ints, more: bool) -> Formula:
    terms = [(str(worked.y[i]), alpha_of(worked.ids[i])) for i in places]
    return formula(*signed_sum(terms, more), "= 0")


def dual(worked: Worked) -> Section:
    product = r"\mathbf x_i \cdot \mathbf x_j" if worked.linear else r"K(\mathbf x_i, \mathbf x_j)"
    vanish = "The terms in $b$" + ("" if worked.hard else r" and $\xi$")
    argument: list[Block] = [
        text(
            rf"Put these back into $L$. {vanish} vanish, and those in $\mathbf w$ come to "
            r"$\tfrac12 \|\mathbf w\|^2 - \|\mathbf w\|^2$."
        ),
        substitution(worked),
        text("What is left is the **dual** problem:"),
        formula(
            r"\max_\alpha\; D(\alpha) = \sum_i \alpha_i",
            r"- \tfrac12 \sum_{i,\, j} \alpha_i \alpha_j y_i y_j K_{ij}",
        ),
        formula(r"\text{subject to}\quad", rf"{_box(worked)},\quad", f"{BALANCE}."),
        text(
            f"The rows enter only through the **Gram matrix** $K_{{ij}} = {product}$. "
            + ("Another kernel would change this matrix and nothing else. " * worked.linear)
            + "This quadratic program is what the solver solves."
        ),
    ]
    numbers: list[Block] = [*_written_out(worked), *_solution(worked)]
    return Section("5. Substitute: the dual", argument, numbers)


def _written_out(worked: Worked) -> list[Block]:
    K, ids, y = worked.K, worked.ids, worked.y
    if not np.isfinite(K.astype(float)).all():
        return [text("The Gram matrix has entries too large for float64.")]
    whole = len(worked.problem.y) <= MAX_DUAL_ROWS
    places, more = worked.all_terms() if whole else worked.support_terms(MAX_DUAL_ROWS)
    gram = np.arange(len(ids)) if worked.in_full else places
    columns = {"$K_{ij}$": [f"${{i = {ids[i]}}}$" for i in gram]}
    columns |= {f"${{j = {ids[j]}}}$": [f"${given(K[i, j])}$" for i in gram] for j in gram}

    terms = [("1", alpha_of(ids[i])) for i in places]
    for i, j in combinations_with_replacement(places, 2):
        first, second = alpha_of(ids[i]), alpha_of(ids[j])
        if i == j:
            terms.append((given(-K[i, i] / 2), f"{first}^2"))
        else:
            terms.append((given(-y[i] * y[j] * K[i, j]), first + second))
    scope = "Written out, the dual is to maximise"
    if more:
        scope = "The dual is too long to write out. Its terms for a few rows are"
    elif not whole:
        rest = "ends at 0" if worked.optimum else "is held at 0"
        scope = rf"Leaving out the rows whose $\alpha$ {rest}, the dual is to maximise"
    return [
        text("The Gram matrix is" if worked.in_full else "Part of the Gram matrix is"),
        Table("The Gram matrix", columns),
        text(scope),
        formula(*equals("D", signed_sum(terms, more))),
        text(f"subject to ${_box(worked)}$ and"),
        _balance(worked, places, more),
    ]


def _solution(worked: Worked) -> list[Block]:
    if worked.optimum is None:
        return []
    pairs = zip(worked.ids, worked.optimum.alpha, strict=True)
    values = [f"{alpha_of(row)} = {tex(alpha)}" for row, alpha in pairs]
    unlisted = worked.support - int(np.count_nonzero(worked.optimum.alpha))
    remarks = [f"Each class carries a total of ${tex(worked.optimum.alpha_sum / 2)}$."]
    if unlisted:
        remarks.append(f"The list leaves out {counted(unlisted, 'support vector')}.")
    elif not worked.in_full:
        remarks.append(r"Every other $\alpha$ is 0.")
    if worked.optimum.pair.solution.alpha_is_unique is False:
        remarks.append(r"This $\alpha$ is not unique: others give the same $\mathbf w$ and $D$.")
    return [
        solved_equations(worked, worked.optimum),
        text("**The maximum** is at"),
        formula(*listed(values)),
        text(" ".join(remarks)),
        as_osqp_receives_it(worked),
    ]
