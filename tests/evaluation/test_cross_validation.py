import numpy as np
import pandas as pd
import pytest
from sklearn import metrics, svm
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from svmcore.errors import DataError, FitError
from svmcore.evaluation import importance
from svmcore.evaluation.cross_validation import cross_validate
from svmcore.evaluation.importance import measure_importance
from svmcore.evaluation.summaries import evaluation_method
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.folds import make_folds
from svmcore.experiment.result import Result
from svmcore.experiment.sources import Drawn, Example, Generated
from svmcore.experiment.votes import vote
from tests.samples import customers, fitted, uploaded


def drawn(xs, labels, **settings):
    source = Drawn(tuple((x,) for x in xs), tuple(labels), ("x",), ("a", "b", "c"))
    return Experiment(source).with_settings(**settings)


def test_folds_are_stratified_and_hold_each_row_out_once():
    dataset = uploaded(customers()).dataset()
    folds = make_folds(dataset)
    assert sorted(np.concatenate([held for _, held in folds.splits()])) == list(range(120))
    sizes = pd.crosstab(folds.fold, dataset.y)
    assert sizes.shape == (5, 2)
    assert (sizes.max() - sizes.min() <= 1).all()


def test_folds_that_score_alike_are_not_given_as_a_range():
    evaluation = cross_validate(fitted(Experiment(Generated())))
    assert "Their accuracy was 100.0% in each." in evaluation_method(evaluation, False)


def test_copies_stay_in_one_fold_so_memorising_earns_nothing():
    random = np.random.RandomState(0)
    frame = pd.DataFrame(random.normal(size=(80, 2)), columns=["a", "b"])
    frame["class"] = random.choice(["no", "yes"], 80)
    evaluation = cross_validate(fitted(uploaded(pd.concat([frame] * 3), kernel="rbf", gamma=100.0)))
    assert (np.ptp(evaluation.folds.fold.reshape(3, 80), axis=0) == 0).all()
    assert evaluation.training_accuracy > 0.95
    assert evaluation.scores.accuracy < 0.65
    assert "160 repeats" in evaluation.folds.notes[0]


def test_features_with_few_values_are_split_like_any_others():
    frame = pd.DataFrame({"sex": ["f", "m"] * 30, "class": ["yes", "no"] * 30})
    evaluation = cross_validate(fitted(uploaded(frame)))
    assert evaluation.scores.accuracy == 1
    assert "only 2 combinations" in evaluation.folds.notes[0]


def test_a_sample_keeps_the_rarest_class_and_says_so():
    frame = customers(600)
    frame.loc[:5, "class"] = "rare"
    dataset = uploaded(frame).dataset()
    folds = make_folds(dataset, max_rows=100)
    assert len(folds.rows) == pytest.approx(100, abs=5)
    assert np.bincount(dataset.y[folds.rows]).min() == 5
    assert "of the 600 rows" in folds.notes[0]


def test_preprocessing_never_sees_the_held_out_rows():
    frame = customers()
    frame.loc[7, ["noise", "plan"]] = 1e9, "only here"
    dataset = uploaded(frame).dataset()
    for fold in make_folds(dataset).encoded(dataset, standardise=True):
        unseen = 7 in fold.held_out
        assert ("only here" not in fold.preprocessor.categories_["plan"]) == unseen
        assert (fold.preprocessor.scale_.max() < 1e4) == unseen


def test_scores_match_a_pipeline_made_of_scikit_learn_alone():
    result = fitted(uploaded(customers(), kernel="rbf", balanced=True))
    evaluation, X, y = cross_validate(result), result.dataset.features, result.dataset.y
    encoder = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), ["income", "noise"]),
        (OneHotEncoder(sparse_output=False), ["plan"]),
    )
    peer = make_pipeline(encoder, svm.SVC(class_weight="balanced", tol=1e-9))
    f = cross_val_predict(peer, X, y, cv=evaluation.folds.splits(), method="decision_function")
    scores = evaluation.scores
    assert evaluation.votes.decision == pytest.approx(f, abs=1e-5)
    assert scores.accuracy == pytest.approx(metrics.accuracy_score(y, f > 0))
    assert scores.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(y, f > 0))
    assert scores.precision == pytest.approx(metrics.precision_score(y, f > 0, average=None))
    assert scores.recall == pytest.approx(metrics.recall_score(y, f > 0, average=None))
    assert scores.curves[1].area == pytest.approx(metrics.roc_auc_score(y, f))
    assert scores.curves[0].average_precision == pytest.approx(
        metrics.average_precision_score(1 - y, -f)
    )
    assert scores.baseline == np.bincount(y).max() / len(y)
    assert scores.interval[0] < scores.accuracy < scores.interval[1]


def test_votes_hold_the_estimators_votes_and_the_pairs_own_values():
    result = fitted(Experiment.on_table(Example("wine")))
    X = np.random.RandomState(0).normal(size=(300, 13))
    votes, f = vote(result.model, X, 3), result.model.pair_decisions(X)
    assert (votes.winner == result.model.predict(X)).all()
    assert (votes.counts == result.model.votes(X)).all()
    pair = votes.winner + votes.runner_up - 1  # of (0, 1), (0, 2) and (1, 2)
    assert votes.decision == pytest.approx(f[np.arange(300), pair])
    assert votes.leads[:, 1] == pytest.approx(np.minimum(f[:, 0], -f[:, 2]))


def test_a_class_of_one_row_among_two_cannot_be_cross_validated():
    with pytest.raises(DataError, match="too few of “b”"):
        cross_validate(fitted(drawn([0, 1, 2, 9], [0, 0, 0, 1])))


def test_a_third_class_of_one_row_counts_as_wrong_and_is_named():
    evaluation = cross_validate(fitted(drawn([0, 1, 2, 20, 8, 9, 10], [0, 0, 0, 1, 2, 2, 2])))
    assert evaluation.scores.recall.tolist() == [1, 0, 1]
    assert "“b”" in evaluation.folds.notes[0]
    assert len(evaluation.surprises()) == 0


def test_a_hard_margin_that_only_a_fold_lacks_gets_a_plain_message():
    # The gap is filled with the median: 5 for all the rows, but 8 without one of the first three.
    frame = pd.DataFrame({"x": [0.0, 1, 2, None, 8, 9.5], "class": list("aaaabb")})
    result = fitted(uploaded(pd.concat([frame, frame.tail(1).assign(x=11)]), hard=True))
    assert isinstance(result, Result)
    with pytest.raises(FitError, match=r"No hard margin exists in fold \d.*soft margin"):
        cross_validate(result)


def test_a_flipped_label_heads_the_review_list():
    frame = Generated(size=80).table.frame.copy()
    row = int(frame["x₁"].abs().argmax())
    frame.loc[row, "class"] = frame.loc[row ^ 1, "class"]
    frame["class"] = frame["class"].map({"−1": "no", "+1": "yes"})
    evaluation = cross_validate(fitted(uploaded(frame, kernel="linear")))
    assert evaluation.surprises().tolist() == [row]
    assert (np.abs(evaluation.agreement[evaluation.borderline()]) < 0.25).all()


def test_importance_ranks_the_users_columns_and_finds_noise_useless():
    experiment = uploaded(customers(300))
    found = measure_importance(experiment.dataset(), experiment.settings)
    assert found.features == ("income", "plan", "noise")
    assert found.loss[0] > 0.15
    assert abs(found.loss[2]) < 0.02


def test_importance_tries_only_the_likeliest_of_very_many_features(monkeypatch):
    monkeypatch.setattr(importance, "MAX_FEATURES", 2)
    experiment = uploaded(customers(300))
    found = measure_importance(experiment.dataset(), experiment.settings)
    assert found.features == ("income", "plan")
    assert "Of the 3 features" in found.notes[0]
