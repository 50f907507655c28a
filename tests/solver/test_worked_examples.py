"""Answers from textbooks, and small cases on which SVM programs commonly go wrong."""

from math import inf

import numpy as np
import pytest

from svmcore.errors import DataError, NotSeparableError, PrecisionError
from svmcore.kernels import Linear, Polynomial
from tests.solver.checks import KERNELS, assert_optimal, named, two_classes

QUADRATIC = Polynomial(2, 1.0, 1.0)
XOR = two_classes([(-1, 1), (1, -1)], [(-1, -1), (1, 1)])
TWINS = np.array([(1, 2), (1, 2), (3, 3), (0, 0)]), np.array([1, -1, 1, -1])
ZAKI_POSITIVE = [
    (3.5, 4.25),
    (4, 3),
    (4, 4),
    (4.5, 1.75),
    (4.9, 4.5),
    (5, 4),
    (5.5, 2.5),
    (5.5, 3.5),
]
ZAKI_NEGATIVE = [(0.5, 1.5), (1, 2.5), (1.25, 0.5), (1.5, 1.5), (2, 2), (2.5, 0.75)]


def exactly(value):
    return pytest.approx(value, rel=1e-10, abs=0)


def column(*values):
    return np.array(values, dtype=float)[:, None]


@pytest.mark.parametrize(
    ("positive", "negative", "alpha", "w", "b"),
    [
        pytest.param([(3, 3), (4, 3)], [(1, 1)], [1 / 4, 0, 1 / 4], [0.5, 0.5], -2, id="Li Hang"),
        pytest.param(
            [(2, 0), (3, 0)], [(0, 0), (2, 2)], [1, 0, 0.5, 0.5], [1, -1], -1, id="Abu-Mostafa"
        ),
        pytest.param([(-2, 0)], [(0, 0), (0, -1)], [0.5, 0.5, 0], [-1, 0], -1, id="idle on margin"),
        pytest.param([(3, 0), (7, 1)], [(0, 0), (1, 0)], [0.5, 0, 0, 0.5], [1, 0], -2, id="zeros"),
        pytest.param([10000, 30000], [0], [2e-8, 0, 2e-8], [2e-4], -1, id="tiny alpha"),
        pytest.param([(2, 2), (3, 3)], [(0, 0), (-1, -1)], [0.25, 0, 0.25, 0], [0.5, 0.5], -1),
    ],
)
def test_linear_hard_margins(solve, positive, negative, alpha, w, b):
    solution = solve(*two_classes(positive, negative), Linear(), inf)
    assert solution.alpha == exactly(alpha)  # so every zero is exact
    assert solution.support.tolist() == np.flatnonzero(alpha).tolist()
    assert solution.w == pytest.approx(w, abs=1e-12)
    assert solution.b == exactly(b)
    assert solution.b_range == exactly((b, b))
    assert solution.margin == exactly(1 / np.linalg.norm(w))
    assert solution.alpha_is_unique is True


def test_haykins_xor(solve):
    solution = solve(*XOR, QUADRATIC, inf)
    assert solution.alpha == exactly([1 / 8] * 4)
    assert solution.b == pytest.approx(0, abs=1e-14)
    assert solution.decision_function([[2, 3], [0.5, -4]]) == exactly([-6, 2])
    assert solution.w is None


def test_one_feature_with_a_quadratic_kernel(solve):
    solution = solve(column(1, 2, 4, 5, 6), [1, 1, -1, -1, 1], QUADRATIC, inf)
    assert solution.alpha == exactly([0, 5 / 2, 0, 22 / 3, 29 / 6])
    assert solution.b == exactly(9)
    assert solution.alpha_is_unique is True


def test_zaki_and_meira_with_five_points_on_the_margin(solve):
    solution = solve(*two_classes(ZAKI_POSITIVE, ZAKI_NEGATIVE), Linear(), inf)
    assert [*solution.w, solution.b] == exactly([5 / 6, 1 / 3, -10 / 3])
    assert [solution.certificate.primal, solution.certificate.dual] == exactly([29 / 72] * 2)
    assert solution.alpha_is_unique is False


def test_zaki_and_meira_with_slack(solve):
    X, y = two_classes([*ZAKI_POSITIVE, (4, 2), (2, 3)], [*ZAKI_NEGATIVE, (3, 2), (5, 3)])
    solution = solve(X, y, Linear(), 1.0)
    assert [*solution.w, solution.b] == exactly([5 / 6, 1 / 3, -10 / 3])
    added = [8, 9, 16, 17]
    assert (1 - y * solution.decision)[added] == exactly([1 / 3, 5 / 3, 5 / 6, 17 / 6])
    assert (solution.alpha[added] == 1).all()
    assert solution.certificate.dual == exactly(437 / 72)


def test_a_vertical_boundary(solve):
    solution = solve(*two_classes([(2, 0), (2, 1)], [(0, 0), (0, 1)]), Linear(), inf)
    assert [*solution.w, solution.b] == pytest.approx([1, 0, -1], abs=1e-12)
    assert solution.alpha_is_unique is False


def test_overlap_is_refused_with_its_proof(solve):
    with pytest.raises(NotSeparableError, match="soft margin") as refusal:
        solve(column(0, 1, 2), [1, -1, 1], Linear(), inf)
    assert refusal.value.weights == exactly([0.5, 1, 0.5])


@pytest.mark.parametrize("kernel", KERNELS, ids=named)
def test_no_kernel_separates_identical_rows(solve, kernel):
    with pytest.raises(NotSeparableError, match="identical") as refusal:
        solve(*TWINS, kernel, inf)
    assert refusal.value.weights.tolist() == [1, 1, 0, 0]


def test_identical_rows_cancel_under_a_soft_margin(solve):
    solution = solve(*TWINS, Linear(), 1.0)
    assert solution.alpha == exactly([1, 1, 1 / 9, 1 / 9])
    assert solution.b == exactly(-1)


def test_a_thin_gap_is_solved(solve):
    solution = solve(*two_classes([(1.0001, 1), (2, 3)], [(0, 0), (1, 1)]), Linear(), inf)
    assert solution.w == pytest.approx([20000, 0], rel=1e-7, abs=1e-7)
    assert_optimal(solution)


def test_b_comes_from_free_vectors_and_not_those_at_the_bound(solve):
    solution = solve(column(0, 1, 3, 4, 5, 3.5), [-1, -1, 1, 1, 1, -1], Linear(), 1.0)
    assert [*solution.w, solution.b] == exactly([2 / 3, -5 / 3])


def test_without_a_free_vector_b_is_the_middle_of_its_range(solve):
    solution = solve(column(0, 1, 3, 6), [-1, -1, 1, 1], Linear(), 0.01)
    assert (solution.alpha == 0.01).all()
    assert [*solution.b_range, solution.b] == exactly([-1, 0.52, -0.24])


def test_six_rows_that_all_end_at_their_bound(solve):
    X = column(6.0, 5.8, 3.5, 5.3, 5.7, 3.5)
    solution = solve((X - X.mean()) / X.std(), [-1, -1, -1, 1, 1, 1], Linear(), 1.0)
    assert (solution.alpha == 1).all()
    expected = [-0.756304, -0.154916, -0.261172, -0.048659]
    assert [*solution.w, solution.b, *solution.b_range] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(3, 1.0, 0.0)], ids=named)
def test_when_the_best_w_is_zero_the_margin_is_infinite(solve, kernel):
    solution = solve(XOR[0] * 0.7, XOR[1], kernel, 1.0)
    assert (solution.norm, solution.margin) == (0, inf)
    assert np.ptp(solution.decision_function([[0, 0], [5, -9]])) == 0


def test_a_tiny_w_is_not_taken_for_zero(solve):
    solution = solve(column(0, 1), [-1, 1], Linear(), 1e-12)
    assert solution.margin == exactly(1e12)


def test_huge_kernel_values_are_certified_or_refused_with_the_remedy(solve):
    X, y = column(100, 200, 300, 400), [-1, 1, -1, 1]
    assert_optimal(solve(X, y, QUADRATIC, 1.0))
    for larger in (1e3, 1e200):
        with pytest.raises(PrecisionError, match="Standardise"):
            solve(X * larger, y, QUADRATIC, 1.0)


@pytest.mark.parametrize(
    ("X", "y", "C", "cause"),
    [
        ([[0], [np.nan]], [1, -1], 1, "missing"),
        ([[0], [1]], [1, 0], 1, "−1 or"),
        ([[0], [1]], [1, 1], 1, "one class"),
        ([[0], [1]], [1, -1], [1, 0], "one class"),
        ([[0], [1]], [1, -1], np.nan, "C must"),
        ([0, 1], [1, -1], 1, "shapes"),
    ],
)
def test_bad_arguments_are_named(solve, X, y, C, cause):
    with pytest.raises(DataError, match=cause):
        solve(X, y, Linear(), C)
