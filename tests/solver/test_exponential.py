"""The tabled exp against NumPy's."""

import numpy as np

from svmcore.solver.exponential import LOWEST, STEPS, from_table


def tabled(values):
    x = np.array(values, dtype=float)
    from_table(x)
    return x


def test_it_is_good_to_a_few_units_in_the_last_place():
    between_entries = -(np.arange(-LOWEST * STEPS) + 0.5) / STEPS
    anywhere = np.random.default_rng(0).uniform(LOWEST, 0, 100_000)
    x = np.concatenate([between_entries, anywhere, -np.logspace(-300, 0), [1e-9]])
    np.testing.assert_allclose(tabled(x), np.exp(x), rtol=1e-15, atol=0)


def test_a_row_is_exactly_as_alike_as_itself():
    assert tabled([0.0, -0.0]).tolist() == [1.0, 1.0]


def test_far_rows_count_for_nothing():
    far = tabled([LOWEST - 1e-3, -700, -1e12])
    assert ((far >= 0) & (far < 1e-20)).all()
