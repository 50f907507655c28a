import numpy as np
import pytest

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.result import Refusal, Result, fit, fit_pair
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import Drawn, Example
from svmcore.experiment.verdict import unsolved_note


def test_hidden_settings_are_not_in_force():
    hidden = Settings(hard=True, C=7.0, balanced=True, gamma=3.0, degree=5, coef0=9.0)
    assert fit(Experiment().dataset(), hidden).settings == Settings()
    assert hidden.estimator().class_weight is None
    shown = Settings("poly", False, C=7.0, balanced=True, gamma=3.0, degree=5, coef0=9.0)
    assert shown.in_force() == shown


def test_one_overlapping_pair_does_not_hide_the_others():
    refusal = fit(Experiment.on_table(Example("iris")).dataset(), Settings())
    first, second, third = (fit_pair(refusal, index) for index in range(3))
    assert (type(first), type(second), third) == (Result, Result, refusal)
    assert second.pair(1).classes == ("setosa", "virginica")
    assert second.pair(1).rows.tolist() == [*range(50), *range(100, 150)]
    assert first.pair(0).solution.margin == pytest.approx(0.81756, abs=1e-5)
    assert "between “versicolor” and “virginica”" in unsolved_note(first)


def test_each_refused_pair_gets_a_proof_of_its_own():
    line = Drawn(((0,), (4,), (1,), (2,), (3,)), (0, 0, 1, 2, 2), ("x",), ("a", "b", "c"))
    other = fit_pair(fit(line.dataset, Settings()), 1)
    assert isinstance(other, Refusal)
    assert (other.codes, other.witness[2]) == ((0, 2), 0)
    assert (other.witness * [1, 1, 0, -1, -1]) @ other.X == pytest.approx(0, abs=1e-9)


def test_a_pair_keeps_the_automatic_gamma_of_the_whole_table():
    twins = Drawn(((0,), (1,), (9,), (9,)), (0, 1, 1, 2), ("x",), ("a", "b", "c"))
    pair = fit_pair(fit(twins.dataset, Settings("rbf")), 0).pair(0)
    assert pair.solution.kernel.gamma == pytest.approx(1 / np.var([0, 1, 9, 9]))
