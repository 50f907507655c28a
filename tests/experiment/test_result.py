import numpy as np
import pandas as pd
import pytest

from svmcore.data.dataset import make_dataset
from svmcore.data.roles import Roles
from svmcore.data.table import Table
from svmcore.experiment import result
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.result import Refusal, Result, fit, fit_pair
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import Drawn, Example
from svmcore.experiment.table_model import TableModel
from svmcore.experiment.verdict import unsolved_note


def test_hidden_settings_are_not_in_force():
    hidden = Settings(hard=True, C=7.0, balanced=True, gamma=3.0, degree=5, coef0=9.0)
    assert fit(Experiment().dataset(), hidden).settings == Settings()
    assert hidden.estimator().class_weight is None
    shown = Settings("poly", False, C=7.0, balanced=True, gamma=3.0, degree=5, coef0=9.0)
    assert shown.in_force() == shown


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("classes", [2, 3])
def test_many_categories_give_the_same_model_as_sparse_rows(monkeypatch, kernel, classes):
    cells = np.random.RandomState(0).randint(40, size=(150, 4))
    frame = pd.DataFrame(cells, columns=list("abcd")).map("kind {}".format)
    table = Table.of(frame.assign(label=[f"c{code}" for code in cells[:, 0] % classes]))
    dataset = make_dataset(table, Roles("label", tuple("abcd")))
    settings = Settings(kernel, hard=False, standardise=True)
    dense = fit(dataset, settings)
    monkeypatch.setattr(result, "SPARSE_CELLS", 0)
    assert result.is_solved_sparse(dataset, dense.X.shape[1], settings)
    sparse = fit(dataset, settings)
    for ours, theirs in zip(sparse.pairs, dense.pairs, strict=True):
        assert ours.solution.margin == pytest.approx(theirs.solution.margin)
        assert ours.places.tolist() == theirs.places.tolist()
        assert np.array_equal(ours.solution.X, theirs.solution.X)
    f, expected = (TableModel.of(found, table).functions(dense.X) for found in (sparse, dense))
    assert f == pytest.approx(expected, abs=1e-7)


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
