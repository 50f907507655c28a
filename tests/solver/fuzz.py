"""Seeded small soft-margin problems, none of which may be refused.

`python -m tests.solver.fuzz 0 100000` runs that range of seeds through both routes.
"""

import sys

import numpy as np

from svmcore.kernels import RBF, Linear, Polynomial
from svmcore.solver import solve
from tests.solver.checks import assert_optimal


def small_problem(seed):
    """Short decimals, ties and noise, with C often so small that no support vector is free."""
    random = np.random.default_rng(seed)
    rows, features = random.integers(2, [9, 9, 17, 41][seed % 4]), random.integers(1, 4)
    X = (random.normal(size=(rows, features)) * 2).round(random.integers(0, 3))
    y = np.sign(X[:, 0] * random.choice([0, 1]) + random.normal(size=rows))
    y[:2] = 1, -1
    if random.random() < 0.5:
        X = (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
    kernel = [Linear(), Linear(), Polynomial(random.integers(2, 4), 0.3, 1.0), RBF(0.5)]
    C = random.choice([0.001, 0.01, 0.1, 0.3, 1, 1, 10, 100])
    if random.random() < 0.2:
        C = C * rows / (2 * np.where(y > 0, (y > 0).sum(), (y < 0).sum()))
    return X, y, kernel[random.integers(4)], C


def assert_routes_agree(*problem):
    first, second = (solve(*problem, solver=name) for name in ("osqp", "newton"))
    assert_optimal(first)
    assert_optimal(second)
    # An error of v in every f moves the dual by at most v Σα.
    one, other = first.certificate, second.certificate
    doubt = (one.violation + other.violation) * first.alpha.sum()
    np.testing.assert_allclose(one.dual, other.dual, rtol=1e-12, atol=doubt)
    return first.route


if __name__ == "__main__":
    seeds, failed, stalled = range(int(sys.argv[1]), int(sys.argv[2])), 0, 0
    for seed in seeds:
        try:
            stalled += assert_routes_agree(*small_problem(seed)).polish_took_over
        except (AssertionError, ValueError) as error:
            failed += 1
            print(f"seed {seed}: {error!r}", flush=True)
    print(f"{len(seeds):,} problems: {failed} failed, and OSQP stalled on {stalled}")
