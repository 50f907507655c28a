"""Step 5's algebra: w = Σ αᵢyᵢφ(xᵢ) put into the Lagrangian, one term at a time."""

from svmcore.theory.derivation.document import Block, Detail, formula, text
from svmcore.theory.derivation.notation import HALF_NORM
from svmcore.theory.derivation.worked import Worked

PAIRS = r"\sum_{i,\, j} \alpha_i \alpha_j y_i y_j"


def substitution(worked: Worked) -> Detail:
    phi_i, phi_j = worked.phi, worked.phi.replace("_i", "_j")
    sum_i, sum_j = rf"\sum_i \alpha_i y_i\, {phi_i}", rf"\sum_j \alpha_j y_j\, {phi_j}"
    product = rf"{phi_i} \cdot {phi_j}"
    both = rf"\Bigl({sum_i}\Bigr)", rf"\cdot \Bigl({sum_j}\Bigr)"
    slack = rf"\sum_i ({worked.bound} - \alpha_i - \mu_i)\,\xi_i"
    blocks: list[Block] = [
        text("Multiply out the brackets of $L$, and collect the terms in each unknown:"),
        formula(
            f"L = {HALF_NORM}",
            rf"- \mathbf w \cdot {sum_i}",
            r"- b \sum_i \alpha_i y_i",
            r"+ \sum_i \alpha_i",
            *([] if worked.hard else [f"+ {slack}"]),
        ),
        text(
            r"**The first quadratic term.** Put the sum in for both copies of $\mathbf w$, with a "
            "second index $j$ for the second:"
        ),
        formula(HALF_NORM, rf"= \tfrac12 {both[0]}", both[1], rf"= \tfrac12 {PAIRS}\, {product}."),
        text(r"**The second quadratic term** is the same double sum, without the half:"),
        formula(rf"\mathbf w \cdot {sum_i}", f"= {both[0]}", both[1], rf"= {PAIRS}\, {product}."),
        text("**The term in $b$** vanishes, because the classes balance:"),
        formula(r"b \sum_i \alpha_i y_i", r"= b \cdot 0 = 0."),
    ]
    if not worked.hard:
        blocks += [
            text(rf"**The slack** vanishes too, because $\alpha_i + \mu_i = {worked.bound}$:"),
            formula(slack, "= 0."),
        ]
    blocks += [
        text(r"**Add up.** The double sum comes $\tfrac12 - 1$ times:"),
        formula(r"L = \sum_i \alpha_i", rf"- \tfrac12 {PAIRS}\, {product}."),
        text(f"**Write $K_{{ij}}$ in place of** ${product}$. Only dot products are ever needed:"),
        formula(r"L = \sum_i \alpha_i", rf"- \tfrac12 {PAIRS} K_{{ij}}", r"= D(\alpha)."),
    ]
    return Detail("substitution", "The substitution, line by line", blocks)
