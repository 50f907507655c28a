"""What must hold on any data: the KKT conditions, the right outcome, and the invariances."""

from math import inf

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer, make_moons
from sklearn.preprocessing import scale

from svmcore.errors import NotSeparableError, PrecisionError
from svmcore.kernels import RBF, Linear, Polynomial
from tests.solver import fuzz
from tests.solver.checks import (
    KERNELS,
    assert_optimal,
    assert_proves_overlap,
    exact_violation,
    named,
    noisy,
)

DISTORTIONS = {
    "plain": lambda X, random: X,
    "duplicated": lambda X, random: X[random.integers(len(X) // 2, size=len(X))],
    "nearly duplicated": lambda X, random: X.round() + 1e-4 * random.normal(size=X.shape),
    "collinear": lambda X, random: X[:, :1] * random.normal(size=X.shape[1]),
    "tied": lambda X, random: X.round(),
    "binary": lambda X, random: (X > 0.5) * 1.0,
    "constant columns": lambda X, random: X * (np.arange(X.shape[1]) % 2) + 1,
    "badly scaled": lambda X, random: X * np.geomspace(1e-4, 10, X.shape[1]),
}


def cases(distortion, count):
    for seed in range(count):
        random = np.random.default_rng(seed)
        rows, features = [4, 12, 40, 90, 250][seed % 5], random.choice([1, 2, 5, 15])
        X, y = noisy(rows, features, seed, noise=random.choice([0, 0.5, 10]))
        yield DISTORTIONS[distortion](X, random), y, random


@pytest.mark.parametrize("distortion", DISTORTIONS)
@pytest.mark.parametrize("kernel", KERNELS, ids=named)
def test_both_routes_always_solve_a_soft_margin_and_agree(kernel, distortion):
    for X, y, random in cases(distortion, 15):
        weights = random.choice([0.0, 0.3, 1.0, 4.0], len(y)) if random.random() < 0.3 else y**2
        weights[[y.argmin(), y.argmax()]] = 1.0
        fuzz.assert_routes_agree(X, y, kernel, weights * 10.0 ** random.integers(-4, 4))


def test_no_small_problem_is_refused():
    for seed in range(300):
        fuzz.assert_routes_agree(*fuzz.small_problem(seed))


@pytest.mark.parametrize("distortion", [name for name in DISTORTIONS if name != "badly scaled"])
def test_a_linear_hard_margin_is_found_exactly_when_a_linear_program_finds_one(solve, distortion):
    for X, y, _ in cases(distortion, 25):
        sides = -y[:, None] * np.column_stack([X, np.ones(len(y))])
        if linprog(np.zeros(sides.shape[1]), sides, -np.ones(len(y)), bounds=(None, None)).success:
            assert_optimal(solve(X, y, Linear(), inf))
        else:
            with pytest.raises(NotSeparableError) as refusal:
                solve(X, y, Linear(), inf)
            assert_proves_overlap(refusal.value.weights, X, y, Linear())


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(2, 1.0, 0.0), Polynomial(3, 1.0, 1.0)])
@pytest.mark.parametrize("scales", [(1, 1, 1), (1e-5, 1, 1e5)])
def test_overlap_is_proved_on_many_rows_at_any_scale(solve, kernel, scales):
    X, y = noisy(1500)
    with pytest.raises(NotSeparableError) as refusal:
        solve(X * scales, y, kernel, inf)
    assert_proves_overlap(refusal.value.weights, X, y, kernel)


@pytest.mark.parametrize("seed", range(5))
def test_a_far_outlier_leaves_no_rounding_in_the_other_rows(solve, seed):
    X, y = noisy(300, 50, seed, noise=0)
    X[0] *= 1e5
    assert solve(X, y, Polynomial(3, 0.03, 1.0), 1e-6).certificate.violation <= 1e-8


def test_only_hard_rows_can_prove_overlap(solve):
    X, y = np.array([[0.0], [1], [2], [3]]), np.array([1.0, -1, 1, -1])
    assert_optimal(solve(X, y, Linear(), [inf, 1, inf, inf]))
    with pytest.raises(NotSeparableError) as refusal:
        solve(X, y, Linear(), [0, inf, inf, inf])
    assert refusal.value.weights == pytest.approx([0, 0.5, 1, 0.5])


def test_a_margin_too_thin_to_compute_is_not_called_overlap(solve):
    X, y = load_breast_cancer(return_X_y=True)
    with pytest.raises(PrecisionError, match=r"too thin.*at most.*Standardise"):
        solve(X * np.geomspace(1e-5, 1e5, 30), 2 * y - 1, Linear(), inf)
    solution = solve(scale(X), 2 * y - 1, Linear(), inf)
    assert_optimal(solution)
    assert len(solution.support) == 29

    X, y = make_moons(300, noise=0.4, random_state=0)
    with pytest.raises(PrecisionError, match="larger γ"):
        solve(X, 2 * y - 1, RBF(0.01), inf)
    thin = solve([[0, 0], [1, 1], [1 + 1e-10, 1], [2, 3]], [-1, -1, 1, 1], Linear(), inf)
    assert exact_violation(thin) <= thin.certificate.violation <= 1e-3
    assert thin.margin == pytest.approx(5e-11, rel=1e-4)


@pytest.mark.parametrize("kernel", KERNELS, ids=named)
class TestInvariances:
    X, y = noisy(150)

    def test_the_order_of_rows_has_no_effect(self, solve, kernel):
        order = np.random.default_rng(0).permutation(len(self.y))
        first, second = (
            solve(self.X, self.y, kernel, 2),
            solve(self.X[order], self.y[order], kernel, 2),
        )
        assert np.array_equal(first.alpha[order], second.alpha)
        assert first.b == second.b

    def test_repeated_rows_share_the_alpha_of_one_with_their_summed_bound(self, solve, kernel):
        once = solve(self.X, self.y, kernel, 3)
        thrice = solve(np.tile(self.X, (3, 1)), np.tile(self.y, 3), kernel, 1)
        assert thrice.alpha == pytest.approx(np.tile(once.alpha / 3, 3), rel=1e-12, abs=0)
        assert ((thrice.alpha == 1) == np.tile(once.alpha == 3, 3)).all()
        assert thrice.certificate.dual == pytest.approx(once.certificate.dual, rel=1e-12)
        assert (once.alpha_is_unique, thrice.alpha_is_unique) == (True, False)

    def test_swapping_the_classes_negates_f(self, solve, kernel):
        first, second = solve(self.X, self.y, kernel, 2), solve(self.X, -self.y, kernel, 2)
        assert second.decision == pytest.approx(-first.decision, abs=1e-7)

    def test_any_start_leads_to_the_same_optimum(self, solve, kernel):
        cold = solve(self.X, self.y, kernel, 5)
        earlier = solve(self.X, self.y, kernel, 0.5)
        wild = np.random.default_rng(0).exponential(1e6, len(self.y))
        for start in (cold.alpha, earlier.start_for(cold.C), wild, self.y > 0):
            warm = solve(self.X, self.y, kernel, 5, start=start)
            assert warm.decision == pytest.approx(cold.decision, abs=1e-7)


@pytest.mark.parametrize("kernel", [Linear(), RBF(0.5)], ids=named)
def test_a_shift_far_from_the_origin_moves_f_with_it(solve, kernel):
    X, y = noisy(150)
    X = (X * 1024).round() / 1024  # so that the shift itself is exact
    near, far = solve(X, y, kernel, 2), solve(X + 2.0**30, y, kernel, 2)
    assert far.alpha == pytest.approx(near.alpha, abs=1e-6)
    assert far.decision == pytest.approx(near.decision, abs=1e-7)


@pytest.mark.parametrize("factor", [1e-20, 1e-3, 1e3, 1e20])
def test_rescaling_rescales_the_hard_margin(solve, factor):
    X, _ = noisy(100)
    y = np.sign(X @ [1, 2, 3])
    unit, scaled = solve(X, y, Linear(), inf), solve(X * factor, y, Linear(), inf)
    assert scaled.margin / factor == pytest.approx(unit.margin, rel=1e-8)
    assert scaled.alpha * factor**2 == pytest.approx(unit.alpha, rel=1e-6, abs=0)


def test_uniqueness_agrees_with_each_alphas_range_by_linear_programming(solve):
    answers = set()
    for X, y, random in cases("tied", 60):
        if len(y) > 12:
            continue
        C = random.choice([0.1, 1.0])
        solution = solve(X, y, Linear(), C)
        sums = np.vstack([X.T * y, y, np.ones(len(y))])  # the same w, balance and objective
        ends = [
            linprog(direction, A_eq=sums, b_eq=sums @ solution.alpha, bounds=(0, C)).x
            for direction in np.vstack([np.eye(len(y)), -np.eye(len(y))])
        ]
        unique = bool(np.ptp(ends, axis=0).max() < 1e-6)
        assert solution.alpha_is_unique is unique
        answers.add(unique)
    assert answers == {True, False}
