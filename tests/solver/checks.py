"""Data to solve, and checks that use only the definitions."""

from fractions import Fraction

import numpy as np

from svmcore.kernels import RBF, Linear, Polynomial

KERNELS = [Linear(), Polynomial(3, 0.3, 1.0), RBF(0.5)]
ROUTES = ["osqp", "newton"]


def named(kernel):
    return type(kernel).__name__


def two_classes(positive, negative):
    X = np.array([*positive, *negative], dtype=float).reshape(len(positive) + len(negative), -1)
    return X, np.repeat([1.0, -1.0], [len(positive), len(negative)])


def noisy(rows, features=3, seed=0, noise=0.5):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, features))
    score = X[:, 0] + np.sin(2 * X[:, -1]) + noise * random.normal(size=rows)
    return X, np.where(score > np.median(score), 1.0, -1.0)


def assert_optimal(solution):
    """Feasible, and within 1e-8 of the KKT conditions, or float64's floor where that is higher."""
    X, y, C, alpha, kernel = solution.X, solution.y, solution.C, solution.alpha, solution.kernel
    assert ((alpha >= 0) & (alpha <= C)).all()
    assert abs(alpha @ y) <= 1e-13 * alpha.sum()
    points = X - X.mean(axis=0) if isinstance(kernel, Linear) else X
    support = alpha > 0
    wanted_b = y - kernel(points, points[support]) @ (alpha * y)[support]
    can_rise, can_fall = np.where(y > 0, alpha < C, support), np.where(y > 0, support, alpha < C)
    limit = max(1e-8, 1e-15 * alpha.sum() * kernel.diagonal(points).mean())
    assert wanted_b[can_rise].max() - wanted_b[can_fall].min() <= limit
    certificate = solution.certificate
    assert certificate.violation <= min(limit, 1e-3)
    assert certificate.gap <= 10 * limit * alpha.sum()


def exact_violation(solution):
    """The KKT violation of α on the user's own rows, in rational arithmetic."""
    exact = np.vectorize(Fraction, otypes=[object])
    y, C, alpha, kernel = solution.y, solution.C, solution.alpha, solution.kernel
    X, support = exact(solution.X), alpha > 0
    beta = exact(alpha * y)[support]
    if isinstance(kernel, Linear):
        g = X @ (beta @ X[support])
    else:
        inner = Fraction(kernel.gamma) * (X @ X[support].T) + Fraction(kernel.coef0)
        g = inner**kernel.degree @ beta
    wanted_b = exact(y) - g
    can_rise, can_fall = np.where(y > 0, alpha < C, support), np.where(y > 0, support, alpha < C)
    return max(wanted_b[can_rise].max() - wanted_b[can_fall].min(), 0)


def assert_proves_overlap(u, X, y, kernel):
    assert u.shape == y.shape
    assert u.min() >= 0
    np.testing.assert_allclose([u[y > 0].sum(), u[y < 0].sum()], 1, rtol=1e-14)
    signed, points = (u * y)[u > 0], X[u > 0]
    if isinstance(kernel, Linear):
        assert (np.abs(signed @ points) <= 1e-13 * np.abs(X).max(axis=0)).all()
    assert abs(signed @ kernel(points, points) @ signed) <= 1e-14 * kernel.diagonal(points).max()
