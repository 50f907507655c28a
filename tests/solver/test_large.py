"""The paths that only larger problems take."""

import tracemalloc

import numpy as np
import pytest

from svmcore.kernels import RBF, Linear, Polynomial
from svmcore.solver import gram, panels, rounds, solve
from svmcore.solver.iterate import Exact
from svmcore.solver.newton import Newton
from svmcore.solver.problem import reduce
from svmcore.solver.sketch import sketch
from tests.solver.checks import KERNELS, assert_optimal, named, noisy


@pytest.mark.parametrize("C", [1, 100])
@pytest.mark.parametrize("features", [2, 6, 25])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_thousands_of_rows_are_solved_in_few_rounds(kernel, features, C):
    gamma = 1 / features
    kernel = {"linear": Linear(), "poly": Polynomial(3, gamma, 1.0), "rbf": RBF(gamma)}[kernel]
    stages = []
    solution = solve(*noisy(2500, features), kernel, C, progress=lambda r: stages.append(r.stage))
    assert_optimal(solution)
    assert 1 <= stages.count("osqp") <= 60


@pytest.mark.parametrize("C", [1, 100, 10_000])
def test_the_sketch_leaves_a_linear_problem_few_rounds(C):
    stages = []
    solution = solve(*noisy(20_000, 10), Linear(), C, progress=lambda r: stages.append(r.stage))
    assert solution.certificate.violation <= 1e-7
    assert stages.count("osqp") <= 8


@pytest.mark.parametrize(("shift", "first"), [(0, "sketch"), (3, "osqp")])
def test_classes_that_barely_overlap_go_without_a_sketch(shift, first):
    X, y = noisy(3000, 2)
    stages = []
    X[:, 0] += shift * y
    assert_optimal(solve(X, y, RBF(0.5), 1, progress=lambda state: stages.append(state.stage)))
    assert next(stage for stage in stages if stage != "working") == first


def test_a_rare_class_with_no_signal_gives_w_zero():
    X, _ = noisy(5000, 4)
    solution = solve(X, np.where(np.arange(5000) % 20, -1.0, 1.0), Linear(), 1)
    assert_optimal(solution)
    assert (solution.norm, solution.b) == (0, pytest.approx(-1))


@pytest.mark.parametrize("memory", [panels.MOST_BYTES, 200_000], ids=["kept", "recomputed"])
@pytest.mark.parametrize(
    ("features", "kernel"), [(2, RBF(300.0)), (10, RBF(0.3)), (40, Polynomial(3, 0.03, 1.0))]
)
def test_free_sets_too_large_to_factor(features, kernel, memory, monkeypatch):
    monkeypatch.setattr(rounds, "MOST_FREE", 200)
    monkeypatch.setattr(panels, "MOST_BYTES", memory)
    solution = solve(*noisy(700, features), kernel, 10)
    assert_optimal(solution)
    assert ((solution.alpha > 0) & (solution.alpha < 10)).sum() > 300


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
    beta, points = np.cos(np.arange(600.0)), gram.lift(kernel, X)
    expected = kernel(X, X[:600])
    np.testing.assert_allclose(gram.matrix(kernel, points, points[:600]), expected, atol=1e-11)
    product = gram.product(kernel, points, points[:600], beta)
    np.testing.assert_allclose(product, expected @ beta, atol=1e-10)


@pytest.mark.parametrize("features", [2, 30])
@pytest.mark.parametrize("how", ["float32", "sketch"])
def test_the_blur_bounds_the_error_of_every_cheap_gradient(how, features):
    X, y = noisy(1500, features)
    kernel = RBF(1 / features**2 if how == "sketch" else 2 / features)
    problem = reduce(X, y, kernel, np.ones(len(y)))
    iterate = Exact(problem, gram.idle)
    if how == "sketch":
        sketch(iterate)
    else:
        iterate.jump(problem.y * np.random.default_rng(0).random(len(y)))
    true = problem.y - gram.product(kernel, problem.points, problem.points, iterate.beta)
    assert iterate.blur.min() > 1e-9
    assert (np.abs(iterate.F - true) <= iterate.blur).all()


def test_an_updated_factor_gives_the_step_of_a_fresh_one():
    X, g = noisy(300, 8)
    K, ridge, is_free = RBF(0.3)(X, X), np.full(300, 1e-6), np.arange(300) < 250
    updated = Newton(K, ridge)
    updated.step(is_free, g, 0.0)
    is_free[[3, 77, 260, 299]] ^= True
    (d, b), (fresh_d, fresh_b) = (
        updated.step(is_free, g, 0.5),
        Newton(K, ridge).step(is_free, g, 0.5),
    )
    np.testing.assert_allclose([*d, b], [*fresh_d, fresh_b], atol=1e-8)
    assert d.sum() == pytest.approx(0.5)
