"""The dual as OSQP receives it, and a ten-line program that solves it."""

import math

import numpy as np

from svmcore.kernels import RBF, Ints, Kernel, Polynomial
from svmcore.solver import qp
from svmcore.theory.derivation.document import Block, Code, Detail, Table, formula, text
from svmcore.theory.derivation.notation import given
from svmcore.theory.derivation.worked import Worked
from svmcore.theory.pair_problem import PairProblem

MAX_MATRIX_ROWS = 10  # larger matrices are left to the program
MAX_PRINTED = 500  # values of X in a program that is meant to be read
MAX_ROWS = 1_000  # of a program to download: one call to OSQP on more takes minutes
MAX_VALUES = 100_000
DIGITS = 6  # of the largest α, in what the program prints

_PROGRAM = """\
import numpy as np, osqp, scipy.sparse as sparse
X = np.array({X}, dtype=float)
y, C = np.array({y}), {C}
K = {K}
P, q = sparse.csc_matrix(np.triu(np.outer(y, y) * K)), -np.ones(len(y))
A = sparse.csc_matrix(np.vstack([np.eye(len(y)), y]))
l, u = np.zeros(len(y) + 1), np.append(C * np.ones(len(y)), 0)
solver = osqp.OSQP()
solver.setup(P, q, A, l, u, eps_abs={eps:.0e}, eps_rel=1e-9, eps_dual_inf=1e-12, max_iter=10**6, polishing=True, verbose=False)
print(solver.solve(raise_error=True).x.clip(0, C).round({decimals}).tolist())
"""  # noqa: E501


def as_osqp_receives_it(worked: Worked) -> Detail:
    problem, bound = worked.problem, r"\infty" if worked.hard else worked.bound
    blocks: list[Block] = [
        text(
            r"OSQP minimises $\tfrac12 \alpha^\top P \alpha + q^\top \alpha$ subject to "
            r"$l \le A \alpha \le u$. That is $-D$, with one row of $A$ for each bound and one for "
            "the balance:"
        ),
        formula(r"P_{ij} = y_i y_j K_{ij},\quad", r"q_i = -1,\quad", r"A = (I,\, y)^\top,"),
        formula(r"l = (0, \dots, 0, 0),\quad", rf"u = ({bound}, \dots, {bound}, 0)."),
    ]
    if len(problem.y) <= MAX_MATRIX_ROWS:
        blocks += _matrices(worked)
    rows, scope = np.arange(len(problem.y)), "for each row, in order"
    if problem.X.size > MAX_PRINTED:
        rows = problem.solution.support
        scope = r"for each support vector, in order. It leaves out the rows whose $\alpha$ is 0"
    if len(rows) * problem.X.shape[1] > MAX_PRINTED:
        blocks.append(text("A program with these rows in it would be too long to print."))
    else:
        prints = r"this $\alpha$"
        if not problem.solution.alpha_is_unique:
            prints = r"an optimal $\alpha$, which need not be this one,"
        blocks += [
            text(f"This program needs only NumPy, SciPy and osqp. It prints {prints} {scope}."),
            Code(program(problem, rows)),
        ]
    remark = (
        "Margin Lab's own calls to OSQP pass this rescaled, and for many rows a part at a time."
    )
    return Detail("osqp", "The same dual as OSQP receives it", [*blocks, text(remark)])


def fits_a_file(problem: PairProblem) -> bool:
    return len(problem.y) <= MAX_ROWS and problem.X.size <= MAX_VALUES


def program(problem: PairProblem, rows: Ints) -> str:
    """Python that solves the dual on these rows of a solved problem, and prints their α."""
    y, C, largest = problem.y[rows], problem.C[rows], problem.solution.alpha.max()
    positive, negative = (_plain(C[y == sign][0]) for sign in (1, -1))
    return _PROGRAM.format(
        X=f"[{', '.join(map(_listed, problem.X[rows]))}]",
        y=_listed(y),
        C=positive if positive == negative else f"np.array({_listed(C)})",
        K=_gram(problem.kernel),
        eps=1e-9 * min(largest, 1),
        decimals=max(DIGITS - 1 - math.floor(math.log10(largest)), 0),
    )


def _matrices(worked: Worked) -> list[Block]:
    dual, ids = qp.Program.of_dual(worked.K, worked.y, worked.C), worked.ids
    unknowns = [rf"$\alpha_{{{row}}}$" for row in ids]

    def column(values: np.ndarray) -> list[str]:
        return [f"${given(value)}$" for value in values]

    P = {"$P$": unknowns} | dict(zip(unknowns, map(column, dual.P.T), strict=True))
    A = {"$A$": [f"Bound {row}" for row in ids] + ["Balance"]}
    columns = np.column_stack([np.eye(len(ids)), dual.balance])
    A |= dict(zip(unknowns, map(column, columns), strict=True))
    return [
        Table("P and q", P | {"$q$": column(dual.q)}),
        Table("A, l and u", A | {"$l$": column(dual.l), "$u$": column(dual.u)}),
    ]


def _gram(kernel: Kernel) -> str:
    if isinstance(kernel, Polynomial):
        return f"({_plain(kernel.gamma)} * X @ X.T + {_plain(kernel.coef0)}) ** {kernel.degree}"
    if isinstance(kernel, RBF):
        return f"np.exp(-{_plain(kernel.gamma)} * np.array([((X - x) ** 2).sum(1) for x in X]))"
    return "X @ X.T"


def _listed(values: np.ndarray) -> str:
    return f"[{', '.join(map(_plain, values))}]"


def _plain(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0").replace("inf", "np.inf")
