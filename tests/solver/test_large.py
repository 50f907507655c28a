"""The paths that only larger problems take."""

import itertools
import tracemalloc

import numpy as np
import pytest

from svmcore.errors import PrecisionError
from svmcore.kernels import RBF, Linear, Polynomial
from svmcore.progress import on_claim, unwatched
from svmcore.solver import conjugate, newton_route, solve
from svmcore.solver.factor import LowRank, System, cholesky, newton_step
from svmcore.solver.gram import Rows, matrix, product
from svmcore.solver.iterate import Iterate
from svmcore.solver.problem import reduce
from svmcore.solver.sketch import sketch
from tests.solver.checks import KERNELS, assert_optimal, named, noisy


@pytest.mark.parametrize("C", [1, 100])
@pytest.mark.parametrize("features", [2, 6, 25])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_thousands_of_rows_are_solved_in_few_rounds(kernel, features, C):
    gamma = 1 / features
    kernel = {"linear": Linear(), "poly": Polynomial(3, gamma, 1.0), "rbf": RBF(gamma)}[kernel]
    solution = solve(*noisy(2500, features), kernel, C)
    assert_optimal(solution)
    assert 1 <= solution.route.rounds <= 60


@pytest.mark.parametrize("C", [1, 100, 10_000])
def test_the_sketch_leaves_a_linear_problem_few_rounds(C):
    solution = solve(*noisy(20_000, 10), Linear(), C)
    assert solution.certificate.violation <= 1e-7
    assert solution.route.rounds <= 8


@pytest.mark.parametrize(("shift", "sketched"), [(0, True), (3, False)])
def test_classes_that_barely_overlap_go_without_a_sketch(shift, sketched):
    X, y = noisy(3000, 2)
    stages = []
    X[:, 0] += shift * y
    assert_optimal(solve(X, y, RBF(0.5), 1, progress=lambda state: stages.append(state.stage)))
    assert ("sketch" in stages) == sketched


def test_a_rare_class_with_no_signal_gives_w_zero():
    X, _ = noisy(5000, 4)
    solution = solve(X, np.where(np.arange(5000) % 20, -1.0, 1.0), Linear(), 1)
    assert_optimal(solution)
    assert (solution.norm, solution.b) == (0, pytest.approx(-1))


@pytest.mark.parametrize("memory", [conjugate.MOST_BYTES, 200_000], ids=["kept", "recomputed"])
@pytest.mark.parametrize(
    ("features", "kernel"), [(2, RBF(300.0)), (10, RBF(0.3)), (40, Polynomial(3, 0.03, 1.0))]
)
def test_free_sets_too_large_to_factor(features, kernel, memory, monkeypatch):
    monkeypatch.setattr(newton_route, "MOST_FREE", 200)
    monkeypatch.setattr(conjugate, "MOST_BYTES", memory)
    solution = solve(*noisy(700, features), kernel, 10, solver="newton")
    assert_optimal(solution)
    assert ((solution.alpha > 0) & (solution.alpha < 10)).sum() > 300


@pytest.mark.parametrize("kernel", [RBF(3.0), Polynomial(3, 0.3, 1.0)], ids=named)
def test_a_step_by_conjugate_gradients_equals_one_by_a_factor(kernel):
    X, y = noisy(900, 4)
    problem, rows, ridge = reduce(X, y, kernel, np.ones(900)), np.arange(900), np.full(900, 0.01)
    panels = conjugate.Panels(problem, rows, np.float64, unwatched)
    K = matrix(kernel, Rows(problem.points), unwatched)
    for is_free in (rows % 7 > 0, rows < 3):  # the second leaves whole groups empty
        d, b = conjugate.Conjugate(panels, ridge, 1e-9).step(is_free, problem.y, 0.5)
        exact_d, exact_b = System(K, ridge).step(is_free, problem.y, 0.5)
        np.testing.assert_allclose([*d, b], [*exact_d, exact_b], atol=1e-4)
        assert not d[~is_free].any()


def test_near_rows_under_a_large_gamma_take_few_iterations(monkeypatch):
    monkeypatch.setattr(conjugate, "MOST_ITERATIONS", 70)  # groups of strangers would need 130
    X, y = noisy(3000, 2)
    problem, ridge = reduce(X, y, RBF(300.0), np.ones(len(y))), np.full(len(y), 0.01)
    K = conjugate.Panels(problem, np.arange(len(y)), np.float64, unwatched)
    d, b = conjugate.Conjugate(K, ridge, 1e-3).step(y != 0, problem.y, 0.0)
    np.testing.assert_allclose(K @ d + ridge * d + b, problem.y, atol=1e-3)


@pytest.mark.parametrize("memory", [conjugate.MOST_BYTES, 200_000], ids=["kept", "recomputed"])
def test_free_rows_that_float32_cannot_tell_apart_settle_without_a_factor(memory, monkeypatch):
    monkeypatch.setattr(newton_route, "MOST_FREE", 200)
    monkeypatch.setattr(newton_route, "MOST_FACTORED", 0)
    monkeypatch.setattr(conjugate, "MOST_BYTES", memory)
    X, y = noisy(300, 10)
    twins = X[:100] + 1e-5 * np.random.default_rng(0).normal(size=(100, 10))
    assert_optimal(
        solve(np.vstack([X, twins]), np.append(y, y[:100]), RBF(1.0), 10, solver="newton")
    )


def test_panels_are_not_in_float32_where_alpha_is_too_large_for_it(monkeypatch):
    monkeypatch.setattr(newton_route, "MOST_FREE", 100)
    X, y = noisy(500, 10)
    X[:125] = X[125:250] + 1e-3 * np.random.default_rng(0).normal(size=(125, 10))
    solution = solve(X, y, RBF(2.0), 1e5, solver="newton")
    assert solution.certificate.violation < 1e-6  # with α this large, float64's floor is near 1e-8


def test_panels_stay_within_the_memory_that_they_claim(monkeypatch):
    monkeypatch.setattr(conjugate, "MOST_BYTES", 10**7)
    X, y = noisy(4000, 20)
    problem, claims = reduce(X, y, RBF(0.1), np.ones(len(y))), []
    token = on_claim.set(claims.append)
    tracemalloc.start()
    try:
        panels = conjugate.Panels(problem, np.arange(len(y)), np.float32, unwatched)
        conjugate.Conjugate(panels, np.ones(len(y)), 1.0).step(y != 0, y, 0.0)
        assert 10**7 < tracemalloc.get_traced_memory()[1] < max(claims)
    finally:
        tracemalloc.stop()
        on_claim.reset(token)


def every_combination(*sizes):
    """One-hot rows, standardised, and each row's categories."""
    codes = np.array(list(itertools.product(*map(range, sizes))))
    X = np.hstack([np.eye(size)[column] for size, column in zip(sizes, codes.T, strict=True)])
    return (X - X.mean(axis=0)) / X.std(axis=0), codes


def claims_of(*problem):
    claims = []
    token = on_claim.set(claims.append)
    try:
        return solve(*problem, solver="newton"), claims
    finally:
        on_claim.reset(token)


def test_a_table_of_every_combination_of_categories_frees_every_row_at_once(monkeypatch):
    monkeypatch.setattr(newton_route, "MOST_FREE", 500)
    monkeypatch.setattr(conjugate, "MOST_ITERATIONS", 1)  # the rounds alone could not do it
    monkeypatch.setattr(newton_route, "MOST_FACTORED", 0)
    X, codes = every_combination(3, 5, 4, 4, 3, 2)
    solution = solve(X, np.where(codes[:, 0] == 0, 1.0, -1.0), RBF(1 / 21), 1, solver="newton")
    assert_optimal(solution)
    assert len(solution.support) == len(X)


def test_a_factor_is_the_last_resort_where_conjugate_gradients_make_no_headway(monkeypatch):
    monkeypatch.setattr(newton_route, "MOST_FREE", 200)
    monkeypatch.setattr(conjugate, "MOST_ITERATIONS", 0)
    monkeypatch.setattr(conjugate, "MOST_BYTES", 1000)
    monkeypatch.setattr(conjugate, "BYTES_BESIDE", 0)
    problem = *noisy(700, 10), RBF(0.1), 100
    solution, claims = claims_of(*problem)
    assert_optimal(solution)
    assert max(claims) > 16 * ((solution.alpha > 0) & (solution.alpha < 100)).sum() ** 2
    monkeypatch.setattr(newton_route, "MOST_FACTORED", 0)
    with pytest.raises(PrecisionError):
        solve(*problem, solver="newton")


def test_memory_stays_far_below_the_gram_matrix():
    X, y = noisy(20_000, 2)
    tracemalloc.start()
    try:
        solution = solve(X, y, RBF(0.5), 1)
        assert solution.certificate.violation <= 1e-8
        assert tracemalloc.get_traced_memory()[1] < 8 * len(y) ** 2 / 40
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("kernel", [*KERNELS, Polynomial(5, 0.2, 0.0), RBF(1e5)], ids=named)
def test_tiled_products_equal_the_definition(kernel):
    X, _ = noisy(900)
    beta, points = np.cos(np.arange(600.0)), kernel.prepare(X)
    expected = kernel(X, X)
    np.testing.assert_allclose(matrix(kernel, Rows(points), unwatched), expected, atol=1e-11)
    sums = product(kernel, Rows(points), Rows(points[:600]), beta, unwatched)
    np.testing.assert_allclose(sums, expected[:, :600] @ beta, atol=1e-10)


@pytest.mark.parametrize("features", [2, 30])
@pytest.mark.parametrize("how", ["float32", "sketch"])
def test_every_cheap_gradient_is_within_its_stated_error(how, features):
    X, y = noisy(1500, features)
    kernel = RBF(1 / features**2 if how == "sketch" else 2 / features)
    problem = reduce(X, y, kernel, np.ones(len(y)))
    iterate = Iterate(problem, unwatched)
    if how == "sketch":
        sketch(iterate, False)
    else:
        iterate.move(np.arange(len(y)), problem.y * np.random.default_rng(0).random(len(y)))
    true = problem.y - kernel(X[problem.rows], X[problem.rows]) @ iterate.beta
    assert iterate.error.min() > 1e-9
    assert (np.abs(iterate.F - true) <= iterate.error).all()


@pytest.mark.parametrize("ridge", [1e-3, 1e-11], ids=["normal equations", "decomposition"])
@pytest.mark.parametrize("free", [4, 60])
def test_a_step_among_the_features_solves_the_free_rows_system(ridge, free):
    X, _ = noisy(80, 5)
    K, g, is_free = LowRank(X, 2.0), X @ np.arange(5.0) + 1, np.arange(80) < free
    d, b = newton_step(K, np.full(80, ridge), is_free, g, 0.5)
    np.testing.assert_allclose((K @ d + ridge * d + b)[is_free], g[is_free], atol=1e-8)
    assert (d.sum(), d[~is_free].any()) == (pytest.approx(0.5), False)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("size", [5, 700])
@pytest.mark.parametrize("ridge", [1e-2, 0.0], ids=["definite", "singular"])
def test_a_factor_made_in_strips_gives_back_its_matrix(ridge, size, dtype):
    X = noisy(size, 3)[0][np.arange(size) % (size - 2)]  # two rows are repeated
    K, ridges = RBF(1.0)(X, X).astype(dtype), np.full(size, ridge, dtype)
    L = np.tril(cholesky(K, np.arange(size), ridges))
    np.testing.assert_allclose(L @ L.T, K + np.diag(ridges), atol=100 * np.finfo(dtype).eps)
    assert ridges.max() <= max(ridge, 1e4 * np.finfo(dtype).eps)


def test_a_factor_that_is_kept_gives_the_steps_of_fresh_ones():
    X, _ = noisy(400, 5)
    K, ridge, random = RBF(1.0)(X, X), np.full(400, 1e-6), np.random.default_rng(0)
    system, is_free = System(K, ridge), np.arange(400) < 300
    for changes in (0, 10, 20, 200):
        is_free[random.choice(400, changes, replace=False)] ^= True
        g = random.normal(size=400)
        kept, fresh = system.step(is_free, g, 0.5), newton_step(K, ridge, is_free, g, 0.5)
        np.testing.assert_allclose(np.append(*kept), np.append(*fresh), rtol=1e-6, atol=1e-6)


def test_a_linear_margin_that_holds_most_rows_needs_no_gram_matrix():
    X = np.random.default_rng(0).integers(2, size=(4000, 20)).astype(float)
    solution, claims = claims_of(X, 2 * X[:, 0] - 1, Linear(), np.inf)
    assert_optimal(solution)
    assert solution.margin == pytest.approx(0.5)
    assert 0 < max(claims) < 8 * len(X) ** 2 / 20


def test_a_hard_margin_that_needs_more_free_rows_than_can_settle_is_refused_early(monkeypatch):
    monkeypatch.setattr(newton_route, "MOST_FREE", 300)
    rounds = []
    with pytest.raises(PrecisionError, match="soft margin"):
        solve(*noisy(1500, 6, noise=2), RBF(0.1), np.inf, progress=rounds.append)
    assert sum(state.stage != "working" for state in rounds) <= 9
