"""What the optimum says about errors: the hinge loss, and the leave-one-out bound."""

from svmcore.errors import FitError
from svmcore.progress import Progress
from svmcore.theory.derivation.document import Block, Detail, formula, text
from svmcore.theory.derivation.notation import AGREEMENT, HALF_NORM, cells, tex
from svmcore.theory.derivation.worked import Optimum, Worked
from svmcore.theory.leave_one_out import is_countable, left_out_errors
from svmcore.theory.pair_problem import PairProblem
from svmcore.wording import counted, percent

LEAVE_ONE_OUT = "leave-one-out"
MAX_NAMED = 10  # rows in a sentence


def hinge_form(worked: Worked, optimum: Optimum) -> Detail:
    hinge = r"\max\bigl(0,\, 1 - y_i f(\mathbf x_i)\bigr)"
    half, penalty = optimum.norm_squared / 2, optimum.penalty
    columns = {
        f"${AGREEMENT}$": cells(optimum.agreement),
        "Loss": cells(optimum.slack),
        "On the hinge": [
            "the slope" if value < 1 else "the corner" if value == 1 else "the flat"
            for value in optimum.agreement
        ],
    }
    blocks: list[Block] = [
        text(
            r"Slack costs, so each $\xi_i$ is as small as its two constraints allow. That least "
            "value is the **hinge loss**, and with it the primal needs no constraints:"
        ),
        formula(rf"\min_{{\mathbf w,\, b}}\; {HALF_NORM}", rf"+ \sum_i {worked.bound} {hinge}."),
        text(
            rf"A row on the hinge's slope has $\alpha_i = {worked.bound}$, one on the flat has "
            r"$\alpha_i = 0$, and one in the corner may have anything between. A row on the wrong "
            "side loses 1 or more, so the total loss bounds the number of training errors."
        ),
        worked.table("Each row on the hinge loss", columns),
        text("Over all the rows, the two terms come to"),
        formula(f"{tex(half)} + {tex(penalty)}", f"= {tex(half + penalty)}."),
    ]
    return Detail("hinge", "The hinge-loss form", blocks)


def leave_one_out(problem: PairProblem, progress: Progress, refit: bool = True) -> Detail:
    rows, support = len(problem.y), len(problem.solution.support)
    blocks: list[Block] = [
        text(
            "Leave one row out, solve again with the same kernel, units and bounds, and predict "
            r"that row. If its $\alpha$ was 0, the same model is still optimal and gets it right. "
            "So only a support vector can be missed:"
        ),
        formula(r"\text{leave-one-out error}", r"\le \frac{\text{support vectors}}{\text{rows}}."),
        text(f"**The bound** is {_share(support, rows)}."),
    ]
    if refit:
        blocks.append(text(_counted_errors(problem, progress)))
    return Detail(LEAVE_ONE_OUT, "The leave-one-out error and its bound", blocks)


def _counted_errors(problem: PairProblem, progress: Progress) -> str:
    if not is_countable(problem):
        solves = counted(len(problem.solution.support), "more solve")
        return f"The error itself would take {solves}. Cross-validation estimates it with fewer."
    try:
        errors = left_out_errors(problem, progress)
    except FitError:
        return (
            "Without one of the rows the problem is too ill-scaled to solve, so there is no count."
        )
    found = f"**The error** is {_share(len(errors), len(problem.y))}"
    if 0 < len(errors) <= MAX_NAMED:
        found += f": row{'s' * (len(errors) > 1)} {', '.join(map(str, problem.numbers[errors]))}"
    return f"{found}. A row on the boundary counts as missed, as does the only row of a class."


def _share(count: int, rows: int) -> str:
    return f"{count:,} of {counted(rows, 'row')}, or {percent(count / rows)}"
