import numpy as np
import pytest
from sklearn.metrics.pairwise import pairwise_kernels

from svmcore.errors import MarginLabError
from svmcore.kernels import RBF, Linear, Polynomial

KERNELS = [("linear", Linear()), ("poly", Polynomial(3, 0.5, 2.0)), ("rbf", RBF(0.3))]


def test_values_that_can_be_checked_by_hand():
    x, z = np.array([[1.0, 2.0]]), np.array([[3.0, 1.0]])
    assert Linear()(x, z) == 5
    assert Polynomial(2, 1.0, 1.0)(x, z) == 36
    assert RBF(0.2)(x, z) == pytest.approx(np.exp(-1))


@pytest.mark.parametrize(("name", "kernel"), KERNELS)
def test_matrix_and_diagonal_agree_with_scikit_learn(name, kernel):
    X, Z = np.split(np.random.default_rng(0).normal(size=(12, 3)), [7])
    np.testing.assert_allclose(kernel(X, Z), pairwise_kernels(X, Z, name, **vars(kernel)))
    np.testing.assert_allclose(kernel.diagonal(X), kernel(X, X).diagonal())


def test_rbf_keeps_its_digits_far_from_the_origin():
    X = np.array([[1e9], [1e9 + 1]])
    assert RBF(1.0)(X, X)[0, 1] == np.exp(-1)


def test_a_kernel_that_is_not_positive_semidefinite_is_refused():
    with pytest.raises(MarginLabError, match="positive semidefinite"):
        Polynomial(2, 1.0, -1.0)


@pytest.mark.parametrize("gamma", [0.0, -1.0, np.inf, np.nan])
def test_gamma_must_be_positive_and_finite(gamma):
    with pytest.raises(MarginLabError, match="gamma"):
        RBF(gamma)


@pytest.mark.parametrize("degree", [-1, 2.5])
def test_degree_must_be_a_whole_number(degree):
    with pytest.raises(MarginLabError, match="degree"):
        Polynomial(degree, 1.0, 1.0)
