"""How a problem is posed, on screen and on paper. No word of it depends on the solution."""

from svmcore.experiment.result import Outcome
from svmcore.theory.derivation.document import Block, Name, formula, text
from svmcore.theory.derivation.notation import GIVEN_DIGITS, HALF_NORM, given
from svmcore.theory.derivation.setup import kernel_formula
from svmcore.theory.pair_problem import PairProblem


def question(outcome: Outcome, problem: PairProblem) -> list[Block]:
    settings, kernel = outcome.settings, kernel_formula(problem.kernel)
    kind = "hard-margin" if settings.hard else "soft-margin"
    opening = f"Find the **{kind}** SVM for these {len(problem.y):,} rows"
    blocks: list[Block] = [text(rf"{opening}, $f(\mathbf x) = \mathbf w \cdot \mathbf x + b$.")]
    if kernel:
        blocks = [
            text(f"{opening}, with the {kernel[0]} kernel"),
            formula(rf"K(\mathbf x, \mathbf z) = {kernel[1]}."),
        ]
    if not settings.hard:
        blocks.append(text(_prices(problem, settings.balanced)))
    negative, positive = (outcome.dataset.classes[code] for code in problem.codes)
    if (negative, positive) != ("−1", "+1"):
        blocks.append(
            text("“", Name(positive), "” is $y = +1$, and “", Name(negative), "” is $y = -1$.")
        )
    if settings.standardise:
        blocks.append(text("The features are standardised first, and the table has them so."))
    model = "$b$" if kernel else r"$\mathbf w$ and $b$"
    parts = rf"the support vectors, {model}, the margin $1/\|\mathbf w\|$, and each row's $\alpha$"
    return [*blocks, text(f"Work out {parts}.")]


def _prices(problem: PairProblem, balanced: bool) -> str:
    positive, negative = (given(problem.C[problem.y == y][0], GIVEN_DIGITS) for y in (1, -1))
    if not balanced:
        return rf"It minimises ${HALF_NORM} + C \sum_i \xi_i$, with $C = {positive}$."
    return (
        rf"It minimises ${HALF_NORM} + \sum_i C_i\,\xi_i$, with $C_i = {positive}$ where "
        f"$y_i = +1$ and $C_i = {negative}$ where $y_i = -1$."
    )
