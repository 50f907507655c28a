"""Steps 6 and 7, and the certificate: what the optimal α says about each row."""

from svmcore.experiment.result import PLACES
from svmcore.theory.derivation.document import Block, Section, Table, formula, text
from svmcore.theory.derivation.feature_space import kernel_trick
from svmcore.theory.derivation.loss import hinge_form
from svmcore.theory.derivation.model import recovered
from svmcore.theory.derivation.notation import (
    AGREEMENT,
    HALF_NORM,
    Number,
    cells,
    is_short,
    signed_sum,
    tex,
)
from svmcore.theory.derivation.worked import Optimum, Worked
from svmcore.theory.optima import Optima, rounded_up
from svmcore.wording import counted

SHORT_PLACES = [place.removesuffix(" the margin") for place in PLACES]  # to fit on one line
VALUE_DIGITS = 7  # enough to see two values agree, and few enough for a phone


def slackness(worked: Worked, optimum: Optimum) -> Section:
    alpha = optimum.alpha
    room = f"{AGREEMENT} - 1" + ("" if worked.hard else r" + \xi_i")
    pinned = "Any support vector $s$ lies"
    if not worked.hard:
        pinned = r"A support vector $s$ whose $\alpha$ is below its bound has no slack, so it lies"
    argument: list[Block] = [
        text("At the optimum, a constraint with room to spare has no price. For every row,"),
        formula(rf"\alpha_i \bigl({room}\bigr) = 0."),
        text(
            r"This is **complementary slackness**. A row beyond the margin has $\alpha_i = 0$ and "
            rf"drops out of $\mathbf w${_deleting(worked, optimum)} The rows with $\alpha_i > 0$ "
            "are the **support vectors**."
        ),
        text(rf"{pinned} exactly on the margin, where $f(\mathbf x_s) = y_s$. That yields $b$:"),
        formula(r"b = y_s - \sum_i \alpha_i y_i K_{is}."),
    ]
    spare = optimum.agreement - 1 + optimum.slack
    columns = {
        r"$\alpha_i$": cells(alpha),
        f"${room}$": cells(spare),
        "Product": cells(alpha * spare),
        "Place": [SHORT_PLACES[place] for place in optimum.pair.places[worked.shown]],
    }
    numbers: list[Block] = [
        *recovered(worked, optimum),
        text("Wherever a row lies, outside, on or inside the margin, one factor is 0:"),
        worked.table("Complementary slackness, row by row", columns),
    ]
    if len(idle := worked.ids[(alpha == 0) & (spare == 0)]):
        both = f"Both can be: row {idle[0]} lies on the margin, yet is no support vector."
        numbers.append(text(both))
    numbers += kernel_trick(worked, optimum)
    return Section("6. Complementary slackness: support vectors and b", argument, numbers)


def _deleting(worked: Worked, optimum: Optimum) -> str:
    """Such a row can still have a say, in whatever is worked out from all the rows."""
    settings, (low, high) = worked.outcome.settings, optimum.b_range
    affected = {
        "the standardising": settings.standardise,
        r"the automatic $\gamma$": not worked.linear and settings.gamma is None,
        "the classes' balance": settings.balanced,
        "the range of optimal $b$": low < high,
    }
    if not (names := [name for name, applies in affected.items() if applies]):
        return ": deleting it changes nothing."
    return f". It still counts towards {' and '.join(names)}, so deleting it may move the boundary."


def soft_margin(worked: Worked) -> Section:
    C = "C" if worked.hard else worked.bound
    if worked.hard:
        opening = (
            r"Let each row fall short of the margin by a slack $\xi_i \ge 0$, and add "
            r"$C \sum_i \xi_i$ to the primal. Steps 3 to 5 give the same dual, with one change:"
        )
    else:
        opening = "Beside the hard margin's dual, slack has made just one change:"
    argument: list[Block] = [
        text(opening),
        formula(rf"0 \le \alpha_i \le {C}."),
        text(
            r"No row can pull harder than that, and the hard margin is the case $C = \infty$. "
            rf"Slackness for $\xi_i \ge 0$ reads $({C} - \alpha_i)\,\xi_i = 0$, so only a row at "
            "the bound can be a **violator**. That makes three kinds of row:"
        ),
        Table(
            "The three kinds of row",
            {
                "Multiplier": [r"$\alpha_i = 0$", rf"$0 < \alpha_i < {C}$", rf"$\alpha_i = {C}$"],
                "Place": [rf"${AGREEMENT} {sign} 1$" for sign in (r"\ge", "=", r"\le")],
            },
        ),
    ]
    return Section("7. The soft margin is one more bound", argument, _bound(worked))


def _bound(worked: Worked) -> list[Block]:
    optimum, alpha = worked.optimum, worked.alpha
    if alpha is None:
        return [text(r"A small $C$ keeps $\sum_i \alpha_i$ small, and the rounding with it.")]
    if optimum is None:
        (stop,) = signed_sum([(tex(1 / alpha.max()), "C")])
        return [
            text(
                rf"The bound stops the ray of step 6 at $t = {stop}$. Every $\alpha$ now lies in a "
                "box, where $D$ has a maximum: a soft margin always has an answer."
            )
        ]
    solution = optimum.pair.solution
    if worked.hard:
        return [_least_bound(worked, alpha.max())]
    bounded = int((solution.alpha == solution.C).sum())
    violators = int((optimum.pair.slack > 0).sum())
    headroom = worked.C - alpha
    columns = {
        rf"${worked.bound} - \alpha_i$": cells(headroom),
        r"$\xi_i$": cells(optimum.slack),
        "Product": cells(headroom * optimum.slack),
    }
    return [
        text(
            rf"There are {counted(len(solution.y), 'row')}: {len(solution.y) - worked.support:,} "
            rf"with $\alpha_i = 0$, {worked.support - bounded:,} in between and {bounded:,} at "
            f"the bound, with {counted(violators, 'violator')}."
        ),
        worked.table("Slackness of the bound, row by row", columns),
        hinge_form(worked, optimum),
    ]


def _least_bound(worked: Worked, largest: Number) -> Block:
    problem = worked.problem
    least = rounded_up(Optima.of(problem.solution).least_bound(problem.weights))
    if least < rounded_up(float(largest)):
        bound = tex(least)
        cause = rf"The largest $\alpha$ here is ${tex(largest)}$, but another optimal $\alpha$ has "
        cause += f"none above ${bound}$."
    else:
        bound = tex(largest if is_short(largest) else least)
        cause = rf"No $\alpha$ is above ${bound}$."
    return text(
        rf"{cause} With any $C \ge {bound}$ for both classes, the soft margin is this hard margin. "
        "A small enough $C$ lets rows in, and the margin widens."
    )


def certificate(worked: Worked, optimum: Optimum) -> Section:
    argument: list[Block] = [
        text(
            r"Any $\alpha$ that the dual allows has a value $D$ no greater than the value $P$ of "
            "any boundary that the primal allows:"
        ),
        formula(r"D \le \text{the optimum} \le P."),
        text("So if the two are equal, neither can be improved, however they were found."),
    ]
    half = optimum.norm_squared / 2
    primal = [f"P = {HALF_NORM}"]
    if not worked.hard:
        primal[0] += rf" + \sum_i {worked.bound}\,\xi_i"
        primal.append(f"= {tex(half, VALUE_DIGITS)} + {tex(optimum.penalty, VALUE_DIGITS)}")
    proof = optimum.pair.solution.certificate
    verdict = "**They are equal**, with no rounding at all. This is the optimum."
    if not worked.exact:
        verdict = (
            f"**They agree.** Recomputed from all the rows, the gap is ${tex(proof.gap, 2)}$, and "
            f"no condition is off by more than ${tex(proof.violation, 2)}$ in units of $f$."
        )
    numbers: list[Block] = [
        formula(*primal, f"= {tex(half + optimum.penalty, VALUE_DIGITS)}"),
        formula(
            rf"D = \sum_i \alpha_i - {HALF_NORM}",
            f"= {tex(optimum.alpha_sum, VALUE_DIGITS)} - {tex(half, VALUE_DIGITS)}",
            f"= {tex(optimum.alpha_sum - half, VALUE_DIGITS)}",
        ),
        text(verdict),
    ]
    return Section("The certificate: primal equals dual", argument, numbers)
