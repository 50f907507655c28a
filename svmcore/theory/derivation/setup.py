"""The opening section: the rows, the classes and the kernel."""

from collections.abc import Sequence

from svmcore.kernels import RBF, Kernel, Polynomial
from svmcore.theory.derivation.document import Block, Name, Run, Section, Table, formula, text
from svmcore.theory.derivation.notation import GIVEN_DIGITS, MAX_COORDINATES, given
from svmcore.theory.derivation.worked import Worked
from svmcore.wording import counted


def problem(worked: Worked) -> Section:
    phi = worked.phi.replace("_i", "")
    argument: list[Block] = [
        text(
            r"Each row has features $\mathbf x_i$ and a class $y_i$, which is $+1$ or $-1$. "
            "An SVM predicts the class by the sign of"
        ),
        formula(rf"f(\mathbf x) = \mathbf w \cdot {phi} + b."),
        text(
            r"The **boundary** is where $f = 0$. Of all boundaries, we want the one that keeps "
            "furthest from the rows."
        ),
        *_kernel(worked),
    ]
    return Section("The problem", argument, [*_data(worked), _rows(worked), *_remarks(worked)])


def kernel_formula(kernel: Kernel) -> tuple[str, str] | None:
    """The name and the value of a kernel other than the linear one."""
    if isinstance(kernel, Polynomial):
        product = r"\mathbf x \cdot \mathbf z"
        product = (
            product if kernel.gamma == 1 else rf"{given(kernel.gamma, GIVEN_DIGITS)}\,{product}"
        )
        shift = f" + {given(kernel.coef0)}" if kernel.coef0 else ""
        if kernel.degree == 1:
            return "polynomial", product + shift
        return "polynomial", rf"\left({product}{shift}\right)^{{{kernel.degree}}}"
    if isinstance(kernel, RBF):
        rate = "" if kernel.gamma == 1 else rf"{given(kernel.gamma, GIVEN_DIGITS)}\,"
        return "RBF", rf"\exp\left(-{rate}\|\mathbf x - \mathbf z\|^2\right)"
    return None


def _kernel(worked: Worked) -> list[Block]:
    if worked.linear:
        return []
    name, value = kernel_formula(worked.kernel) or (
        "given",
        r"\operatorname{kernel}(\mathbf x, \mathbf z)",
    )
    return [
        text(
            r"The map $\varphi$ carries a row into a **feature space**, where the boundary is "
            f"flat. We will need only dot products there, and the {name} kernel gives them:"
        ),
        formula(
            r"K(\mathbf x, \mathbf z) = \varphi(\mathbf x) \cdot \varphi(\mathbf z)", f"= {value}."
        ),
    ]


def _data(worked: Worked) -> list[Block]:
    outcome, y = worked.outcome, worked.problem.y
    classes, columns = outcome.dataset.classes, outcome.columns
    negative, positive = (classes[code] for code in worked.problem.codes)
    runs: list[Run] = [f"There are {counted(len(y), 'row')}: {(y > 0).sum():,} "]
    if (negative, positive) == ("−1", "+1"):
        runs.append(f"with $y = +1$ and {(y < 0).sum():,} with $y = -1$. ")
    else:
        runs += ["of class “", Name(positive), f"”, which is $y = +1$, and {(y < 0).sum():,} "]
        runs += ["of class “", Name(negative), "”, which is $y = -1$. "]
    if len(classes) > 2:
        runs.append(f"Each other pair of the {len(classes)} classes has an SVM of its own. ")
    rows, runs = text(*runs), []
    if columns not in (["x"], ["x₁", "x₂"]):
        runs.append("The feature is " if len(columns) == 1 else "The features are ")
        for place, column in enumerate(columns[:MAX_COORDINATES]):
            runs += [
                ", " * bool(place),
                f"${worked.coordinate('x', place)}$ = “",
                Name(column),
                "”",
            ]
        hidden = len(columns) - MAX_COORDINATES
        runs.append(f" and {hidden:,} more. " if hidden > 0 else ". ")
    if outcome.settings.standardise:
        runs.append(
            "Numeric features are standardised: each has had its mean taken away and been divided "
            "by its standard deviation. All that follows is in those units."
        )
    return [rows, text(*runs)] if runs else [rows]


def _rows(worked: Worked) -> Table:
    names = worked.outcome.row_names(worked.problem.rows[worked.shown])
    columns: dict[str, Sequence[Run]] = {}
    if names is not None:
        columns["Identifier"] = [Name(name) for name in names]
    columns[r"$\mathbf x_i$"] = [f"${worked.point(place)}$" for place in range(len(worked.y))]
    columns["$y_i$"] = [f"${y:+d}$" for y in worked.y]
    return worked.table("The rows", columns)


def _remarks(worked: Worked) -> list[Block]:
    accuracy = "Decimals are rounded."
    if worked.exact:
        accuracy = (
            "Fractions are exact, and were checked without rounding. Decimals may be rounded."
        )
    if worked.in_full:
        return [text(accuracy)]
    if worked.alpha is None:
        return [text(f"The tables list {len(worked.shown)} of the rows. {accuracy}")]
    listed = int((worked.alpha > 0).sum())
    share = "the" if listed == worked.support else f"{listed} of the"
    which = f"{worked.support:,} rows that prove the overlap in step 6"
    if worked.optimum is not None:
        which = f"{worked.support:,} rows that turn out to matter (the support vectors)"
        which += " and the nearest of the other rows" * (listed < len(worked.shown))
    return [text(f"The tables list {share} {which}. {accuracy}")]
