"""Payoffs, comparisons and the noise that both must exceed."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from svmcore.data.generators import generate
from svmcore.data.preprocess import Preprocessor
from svmcore.evaluation.comparison import BASELINE, LOGISTIC, compare
from svmcore.evaluation.comparison_words import comparison_verdict
from svmcore.evaluation.cross_validation import cross_validate
from svmcore.evaluation.gain_figures import payoff_figure, reliability_figure
from svmcore.evaluation.gain_words import NO_GAIN, gain_in_short, policy_table
from svmcore.evaluation.noise import Difference
from svmcore.evaluation.payoff import measure_payoff
from svmcore.experiment.goal import Goal
from tests.samples import customers, fitted, uploaded

GOALS = [None, Goal(10, 4), Goal(100, 5), Goal(10, 4, 50, 300), Goal(recall=0.5)]


@pytest.fixture(scope="module")
def evaluation():
    return cross_validate(fitted(uploaded(customers(300))))


def test_the_noise_is_mcnemars_and_a_group_counts_once():
    terms = np.array([1.0] * 20 + [-1] * 5 + [0] * 75)
    assert Difference.of(terms, np.arange(100)) == Difference(15, 3 * 5)
    assert Difference.of(np.ones(40), np.arange(40)).is_gain
    assert not Difference.of(np.ones(40), np.arange(40) // 10).is_gain


def test_the_table_and_the_chart_give_the_profit_that_the_rows_add_up_to(evaluation):
    payoff = measure_payoff(evaluation, Goal(10, 4))
    worth = 10 * evaluation.y - 4
    acted = evaluation.votes.probability * 10 > 4
    profits = policy_table(payoff).set_index("Act on")["Profit"].str.replace("−", "-").astype(float)
    assert profits["This rule"] == worth[acted].sum()
    assert profits["The boundary's choice"] == worth[evaluation.votes.winner == 1].sum()
    assert (profits["Everyone"], profits["No one"]) == (worth.sum(), 0)
    curve, _, rule = payoff_figure(payoff)["data"]
    assert (rule["x"], rule["y"]) == ([acted.sum()], [worth[acted].sum()])
    assert np.interp(acted.sum(), curve["x"], curve["y"]) == worth[acted].sum()


def test_cents_are_not_shown_beside_thousands(evaluation):
    profits = policy_table(measure_payoff(evaluation, Goal(101.3, 50.7)))["Profit"]
    assert profits.str.contains(",").any()
    assert not profits.str.contains(".", regex=False).any()


def test_a_capacity_and_a_recall_are_met_on_the_held_out_rows(evaluation):
    assert measure_payoff(evaluation, Goal(capacity=1, out_of=6)).acted == 50
    payoff = measure_payoff(evaluation, Goal(recall=0.8))
    assert payoff.found == np.ceil(0.8 * evaluation.y.sum())


def test_the_reliability_plot_lies_near_its_diagonal(evaluation):
    points = reliability_figure(evaluation.held)["data"][0]
    assert np.abs(points["x"] - points["y"]).mean() < 0.05


@pytest.mark.parametrize("goal", [None, Goal(10, 4), Goal(10, 4, 50, 300), Goal(recall=0.5)])
def test_a_real_gain_is_claimed(evaluation, goal):
    assert NO_GAIN not in gain_in_short(evaluation, measure_payoff(evaluation, goal), True)


@pytest.mark.parametrize("seed", range(5))
def test_on_shuffled_labels_no_gain_is_claimed(seed):
    frame = customers(300)
    frame["class"] = np.random.RandomState(seed).permutation(frame["class"])
    result = fitted(uploaded(frame))
    evaluation = cross_validate(result)
    for goal in GOALS:
        assert gain_in_short(evaluation, measure_payoff(evaluation, goal), True).startswith(NO_GAIN)
    assert comparison_verdict(compare(result.dataset, True)).startswith("No model")


def test_all_are_compared_on_the_scores_own_folds(evaluation):
    experiment = uploaded(customers(300))
    dataset = experiment.dataset()
    found = compare(dataset, True)
    own = found.using(replace(experiment.settings, solver="osqp"))
    assert found.score(own) == pytest.approx(evaluation.scores.balanced_accuracy)
    assert found.score(found.named(BASELINE)) == pytest.approx(0.5)
    peer = make_pipeline(Preprocessor(), LogisticRegression(class_weight="balanced"))
    theirs = cross_val_score(peer, dataset.features, dataset.y, cv=found.folds.splits())
    assert found.named(LOGISTIC).right.mean() == pytest.approx(theirs.mean())
    assert "beats logistic" not in comparison_verdict(found)


def test_a_curve_that_logistic_regression_cannot_follow_is_called_a_real_difference():
    X, y = generate("circles", 200, 1.0, 2.5, 0)
    dataset = uploaded(pd.DataFrame(X, columns=["a", "b"]).assign(y=y)).dataset()
    assert "It beats logistic regression" in comparison_verdict(compare(dataset, False))
