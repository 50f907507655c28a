"""The dual solved as by hand: equations on the support vectors, and a check on the other rows."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from svmcore.theory.derivation.document import Block, Detail, Formula, Table, formula, text
from svmcore.theory.derivation.notation import (
    AGREEMENT,
    alpha_of,
    cells,
    given,
    listed,
    signed_sum,
    tex,
)
from svmcore.theory.derivation.worked import Optimum, Worked
from svmcore.wording import counted

MAX_EQUATIONS = 6  # free support vectors whose equations are written out,
MAX_ELIMINATED = 4  # and whose elimination is too
DIGITS = 6  # the coefficients largely cancel, so four would not give α back
CANCELLED = 1e-9  # a difference below this share of its terms is rounding
_ORDINALS = ("first", "second", "third", "fourth")


def solved_equations(worked: Worked, optimum: Optimum) -> Detail:
    solution = optimum.pair.solution
    total = int(((solution.alpha > 0) & (solution.alpha < solution.C)).sum())
    guess = "which rows are support vectors"
    if not worked.hard:
        guess = rf"which $\alpha$ are 0, which are ${worked.bound}$, and which are free in between"
    blocks: list[Block] = [
        text(
            rf"Guess {guess}. $D$ is then greatest where each free $\alpha_i$ has no slope left, "
            r"with $b$ as the multiplier of $\sum_i \alpha_i y_i = 0$. That puts row $i$ on the "
            "margin:"
        ),
        formula(r"\sum_j \alpha_j y_j K_{ij} + b = y_i."),
        text(_the_guess(worked, optimum, total)),
    ]
    if 0 < total == len(optimum.free) <= MAX_EQUATIONS:
        blocks += _solving(worked, optimum)
    elif total:
        blocks.append(text(f"That makes {total + 1:,} linear equations, too many to write out."))
    return Detail("equations", "Solving the dual by hand", [*blocks, *_check(worked, optimum)])


def _the_guess(worked: Worked, optimum: Optimum, total: int) -> str:
    full = np.flatnonzero(optimum.alpha == worked.C)
    kinds = [("free", optimum.free, total), ("at the bound", full, worked.support - total)]
    clauses = []
    for kind, places, count in kinds:
        rows = counted(count, "row")
        if count == len(places):
            rows = f"row{'s' * (count > 1)} {', '.join(map(str, worked.ids[places]))}"
        clauses += [f"{rows} {kind}"] * bool(count)
    ending = "" if total else r" No $\alpha$ is free, so there is no equation to solve."
    others = r", and every other $\alpha$ at 0" * (worked.support < len(worked.problem.y))
    return f"The guess that works has {' and '.join(clauses)}{others}.{ending}"


def _solving(worked: Worked, optimum: Optimum) -> list[Block]:
    free = optimum.free
    names = [*(alpha_of(row) for row in worked.ids[free]), "b"]
    system, known = _system(worked, optimum), ""
    if worked.support > len(free):
        known = " The terms of the rows at the bound are known, and have moved to the right."
    blocks: list[Block] = [
        text(f"Each free row gives an equation, and the balance gives the last.{known}"),
        *(_equation(row, names) for row in system),
    ]
    if len(free) <= MAX_ELIMINATED:
        blocks += _elimination(list(system), names)
    values = [tex(value, DIGITS) for value in (*optimum.alpha[free], optimum.b)]
    unique = np.linalg.matrix_rank(system[:, :-1].astype(float)) == len(system)
    return [
        *blocks,
        text("**The solution** is" if unique else "They have many solutions. **One solution** is"),
        formula(*listed([f"{name} = {value}" for name, value in zip(names, values, strict=True)])),
    ]


def _system(worked: Worked, optimum: Optimum) -> np.ndarray:
    """One equation a row: the factors of the free α and of b, and then the right side."""
    problem, y, free = worked.problem, worked.y, optimum.free
    if worked.in_full:
        beta = np.where(optimum.alpha == worked.C, worked.C, 0) * y
        known = np.append(worked.K[free] @ beta, beta.sum())
    else:
        full = np.flatnonzero(problem.alpha == problem.C)
        g = problem.expand(full, problem.C[full], worked.X[free])
        known = np.append(g, problem.C[full] @ problem.y[full])
    factors = np.vstack([worked.K[np.ix_(free, free)] * y[free], y[free]])
    ones = np.array([*[1] * len(free), 0], dtype=object)
    system = np.column_stack([factors, ones, _less(np.append(y[free], 0), known)])
    return system * Fraction(1) if worked.exact else system.astype(float)


def _elimination(system: list[np.ndarray], names: list[str]) -> Iterator[Block]:
    """b goes first, then the last α by the balance, and so on until one unknown is left."""
    for column in range(len(names) - 1, 0, -1):
        usable = [place for place, row in enumerate(system) if row[column]]
        if not usable or len(system) < 2:
            return
        by_balance = column == len(names) - 2
        place = usable[-1] if by_balance else usable[0]
        pivot = system.pop(place)
        if len(usable) == 1:  # no other equation has this unknown
            continue
        which = "the balance" if by_balance else f"the {_ORDINALS[place]} equation"
        others = "others" if len(system) > 1 else "other"
        yield text(f"Use {which} to remove ${names[column]}$ from the {others}:")
        system = [_less(row, pivot * (row[column] / pivot[column])) for row in system]
        yield from (_equation(row, names) for row in system)


def _less(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    difference = first - second
    return np.where(abs(difference) <= CANCELLED * abs(second), 0 * difference, difference)


def _equation(row: np.ndarray, names: list[str]) -> Formula:
    terms = [(given(factor, DIGITS), name) for factor, name in zip(row[:-1], names, strict=True)]
    return formula(*signed_sum(terms), f"= {given(row[-1], DIGITS)}")


def _check(worked: Worked, optimum: Optimum) -> list[Block]:
    box = "above 0" if worked.hard else f"between 0 and ${worked.bound}$"
    opening = "**Check the guess.** "
    if len(optimum.free):
        opening += rf"Each free $\alpha$ is {box}, as it must be. "
    others = np.setdiff1d(np.arange(len(worked.y)), optimum.free)
    if not len(others):
        ending = "There is no other row to check." if worked.in_full else "No other row is listed."
        return [text(opening + ending)]
    columns = {
        "Row": [f"${row}$" for row in worked.ids[others]],
        r"$\alpha_i$": cells(optimum.alpha[others]),
        f"${AGREEMENT}$": cells(optimum.agreement[others]),
        "Must be": [r"$\le 1$" if alpha else r"$\ge 1$" for alpha in optimum.alpha[others]],
    }
    rest = "" if worked.in_full else ", and so do the rows that are not listed"
    return [
        text(rf"{opening}With $b = {tex(optimum.b)}$, the other rows have:"),
        Table("The check on the other rows", columns),
        text(f"They all pass{rest}, so the guess was right."),
    ]
