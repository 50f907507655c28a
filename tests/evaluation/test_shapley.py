import numpy as np
import pytest

from svmcore.evaluation import shapley
from svmcore.evaluation.explanation import explain
from svmcore.evaluation.shapley import shapley_values
from tests.samples import customers, fitted, uploaded

STARTS = np.random.RandomState(0).normal(size=(20, 5))


def test_a_joint_effect_is_halved_and_an_unused_feature_gets_nothing():
    def f(X):
        return X[:, 0] * X[:, 1] + 3 * X[:, 2] + X[:, 3]

    shares = shapley_values(f, np.full(5, 2.0), np.zeros((1, 5)), np.array([0, 1, 2, 2, 3]))
    assert shares == pytest.approx([2, 2, 8, 0])


@pytest.mark.parametrize("players", [2, 200])
def test_the_shares_add_up_however_many_features_get_a_turn(players, monkeypatch):
    def f(X):
        return np.exp(-(X**2).sum(axis=1))

    monkeypatch.setattr(shapley, "MOST_PLAYERS", players)
    shares = shapley_values(f, np.zeros(5), STARTS, np.arange(5))
    assert shares.sum() == pytest.approx(1 - f(STARTS).mean())


def test_a_curved_model_is_explained_by_the_feature_that_decides():
    result = fitted(uploaded(customers(300), kernel="rbf"))
    row = result.dataset.features.iloc[[0]].assign(income=68.0, noise=0.0, plan="a")
    breakdown = explain(result, row).by_feature
    assert breakdown.names[1] == "income"
    assert breakdown.terms[1] > 1
    assert breakdown.terms[0] == pytest.approx(result.pairs[0].solution.decision.mean(), abs=0.02)
