"""The certificate bounds the truth, on any kernel and where float64 is at its limit."""

from dataclasses import dataclass, replace
from math import inf

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_breast_cancer, make_moons

from svmcore.errors import NotSeparableError
from svmcore.kernels import RBF, Linear, Polynomial
from svmcore.solver.kkt import Conditions
from tests.solver.checks import assert_optimal, exact_violation, named, noisy

CANCER = load_breast_cancer().data, 2.0 * load_breast_cancer().target - 1


class Laplacian:
    def __call__(self, X, Z):
        return np.exp(-cdist(X, Z, "cityblock"))

    def diagonal(self, X):
        return np.ones(len(X))


class Intersection:
    """A kernel that a shift of the rows would change."""

    def __call__(self, X, Z):
        return np.minimum(np.abs(X)[:, None], np.abs(Z)).sum(axis=2)

    def diagonal(self, X):
        return np.abs(X).sum(axis=1)


@dataclass(frozen=True)
class Cauchy(RBF):
    def __call__(self, X, Z):
        return 1 / (1 + self.gamma * cdist(X, Z, "sqeuclidean"))


@pytest.mark.parametrize("kernel", [Laplacian(), Intersection(), Cauchy(2.0)], ids=named)
@pytest.mark.parametrize("rows", [20, 400])
def test_a_kernel_that_gives_only_a_block_and_a_diagonal(solve, kernel, rows):
    X, y = noisy(rows)
    solution = solve(X + 1, y, kernel, 3.0)
    assert_optimal(solution)
    by_definition = kernel(X, X + 1) @ (solution.alpha * y) + solution.b
    np.testing.assert_allclose(solution.decision_function(X), by_definition, atol=1e-10)
    assert solution.alpha_is_unique
    with pytest.raises(NotSeparableError, match="identical"):
        solve(X[[0, 0]], [1, -1], kernel, inf)


def test_the_conditions_name_the_b_that_each_row_allows():
    y, alpha = np.array([1, 1, 1, -1, -1]), np.array([0, 0.5, 1, 0, 1])
    conditions, F = Conditions.of_alpha(y, alpha == 0, alpha == 1), np.array([-1, 0, 2, 3, 0.5])
    assert conditions.free.tolist() == [False, True, False, False, False]
    assert (conditions.limits(F), conditions.limits(F).violation) == ((0.5, 0), 0.5)
    assert conditions.breaches(F, 0.0).tolist() == [-1, 0, -2, -3, 0.5]


def test_unstandardised_breast_cancer_has_a_hard_margin(solve):
    solution = solve(*CANCER, Linear(), inf)
    assert (solution.margin, len(solution.support)) == (pytest.approx(4.137e-5, rel=1e-4), 31)
    assert exact_violation(solution) <= solution.certificate.violation <= 1e-4


@pytest.mark.parametrize("C", [1, 1e4, 7e6])
def test_the_violation_is_bounded_on_unstandardised_rows(solve, C):
    solution = solve(*CANCER, Linear(), C)
    assert exact_violation(solution) <= solution.certificate.violation <= 1e-4


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(2, 0.5, 1.0)], ids=named)
@pytest.mark.parametrize("C", [1.0, 1e8])
@pytest.mark.parametrize("shift", [0.0, 5.0])
def test_the_violation_is_bounded_when_w_is_zero(solve, kernel, C, shift):
    X, _ = noisy(120, 2)
    X, y = X + shift, np.where(np.arange(120) % 10, -1.0, 1.0)
    solution = solve(X, y, kernel, C)
    assert solution.norm == 0
    assert exact_violation(solution) <= solution.certificate.violation <= 1e-3


def test_the_violation_is_bounded_far_from_the_origin(solve):
    X, y = noisy(80)
    solution = solve(X * 100 + 1.7e9, y, Linear(), 0.7)
    assert exact_violation(solution) <= solution.certificate.violation <= 1e-8


def test_the_violation_is_bounded_on_a_thin_curved_margin(solve):
    X, y = make_moons(100, noise=0.3, random_state=0)
    solution = solve(X, 2 * y - 1, RBF(0.5), inf)
    wide = X.astype(np.longdouble)
    K = np.exp(-0.5 * ((wide[:, None] - wide) ** 2).sum(axis=2))
    F = solution.y - K @ (solution.alpha * solution.y)
    true = Conditions.of_alpha(solution.y, solution.alpha == 0, np.zeros(100, bool)).limits(F)
    assert solution.alpha.sum() > 1e6
    assert true.violation <= solution.certificate.violation <= 1e-3


def test_a_wrong_alpha_is_not_certified(solve):
    solution = solve(*noisy(50), RBF(0.5), 1.0)
    assert replace(solution, alpha=solution.alpha / 2).certificate.violation > 0.1
