from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from svmcore.data.preprocess import Preprocessor
from svmcore.errors import DataError, FitError, PrecisionError
from svmcore.estimator import training
from svmcore.evaluation import tuning
from svmcore.evaluation.score_figures import search_figure
from svmcore.evaluation.summaries import tuning_method
from svmcore.evaluation.tuning import make_grid, search, search_base, tune, tuned_values
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.folds import make_folds
from svmcore.experiment.settings import TABLE_SETTINGS, Settings
from svmcore.experiment.sources import Drawn, Generated
from svmcore.solver import solve
from tests.samples import customers, uploaded


@pytest.mark.parametrize(("sizes", "balanced"), [((25, 25), False), ((30, 15, 10), True)])
def test_warm_starts_and_shortcuts_give_the_scores_of_cold_fits(sizes, balanced):
    # Five folds of equal make-up, so that the mean of their scores is the pooled score.
    y = np.repeat(np.arange(len(sizes)), sizes)
    points = np.random.RandomState(0).normal(size=(len(y), 2)) + 1.5 * y[:, None]
    dataset = Drawn(tuple(map(tuple, points)), tuple(y), classes=("a", "b", "c")).dataset
    folds = make_folds(dataset)
    base = Settings("rbf", False, gamma=1.0, standardise=True, balanced=balanced)
    line = tuple(replace(base, C=C) for C in (0.1, 1.0, 100.0, 1e4, 1e5))
    cold = [
        cross_val_score(
            make_pipeline(Preprocessor(), settings.estimator()),
            dataset.features,
            dataset.y,
            cv=folds.splits(),
            scoring="balanced_accuracy" if balanced else "accuracy",
        ).mean()
        for settings in line
    ]
    assert search(dataset, folds, (line,))[0] == pytest.approx(cold)


def test_the_tuned_score_stays_at_chance_on_shuffled_labels(monkeypatch):
    monkeypatch.setattr(tuning, "MANY_CLASSES", 2)  # the coarse grid, for speed
    chosen, held_out = [], []
    for seed in range(12):
        random = np.random.RandomState(seed)
        frame = pd.DataFrame(random.normal(size=(60, 8))).add_prefix("x")
        frame["class"] = random.permutation(["no", "yes"] * 30)
        found = tune(uploaded(frame).dataset(), replace(TABLE_SETTINGS, kernel="rbf"))
        chosen.append(np.nanmax(found.validation))
        held_out.append(found.test.accuracy)
    assert np.mean(held_out) == pytest.approx(0.5, abs=0.075)  # two standard errors
    assert np.mean(chosen) > np.mean(held_out) + 0.05


def test_the_held_out_rows_have_no_say_in_the_choice():
    dataset = uploaded(customers()).dataset()
    first = tune(dataset, TABLE_SETTINGS)
    held_out = np.setdiff1d(np.arange(120), first.folds.rows)
    assert first.test.rows == len(held_out) == 30
    spoilt = dataset.features.copy()
    spoilt.loc[held_out, "income"] *= -50
    second = tune(replace(dataset, features=spoilt), TABLE_SETTINGS)
    assert second.grid == first.grid
    assert (second.validation == first.validation).all()
    assert second.test.accuracy < first.test.accuracy


def test_a_sample_chooses_and_the_whole_quarter_tests(monkeypatch):
    monkeypatch.setattr(tuning, "MAX_ROWS", 40)
    found = tune(uploaded(customers()).dataset(), TABLE_SETTINGS)
    assert "a sample of 40 out of 90 rows" in tuning_method(found)
    assert found.test.rows == 30


def test_tuning_finds_a_polynomial_that_parts_circles():
    experiment = Experiment(Generated("circles", 60, 0.5)).with_settings(kernel="poly")
    found = tune(experiment.dataset(), experiment.settings)
    assert found.test.accuracy > 0.9
    assert not found.chose(experiment.settings)
    adopted = experiment.with_settings(**tuned_values(found.winner)).settings
    assert found.chose(adopted)
    assert search_base(adopted) == search_base(experiment.settings)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("scale", [1e-30, 1.0, 1e30])
def test_the_grid_stays_within_the_controls_ranges(kernel, scale):
    dataset = Generated(size=20).dataset
    dataset = replace(dataset, features=dataset.features * scale)
    grid = make_grid(dataset, make_folds(dataset), Settings(kernel, False))
    assert len(grid[0]) >= 5
    assert [s.C for s in grid[0]] == sorted({s.C for s in grid[0]})


def refuse(*args, **options):
    raise PrecisionError("too thin")


def test_refused_settings_are_marked_and_cannot_win(monkeypatch):
    def solve_up_to_one(X, y, kernel, C, **options):
        return (solve if C.max() <= 1 else refuse)(X, y, kernel, C, **options)

    monkeypatch.setattr(training, "solve", solve_up_to_one)
    found = tune(uploaded(customers()).dataset(), TABLE_SETTINGS)
    assert np.isnan(found.validation[0]).tolist() == [s.C > 1 for s in found.grid[0]]
    assert found.winner.C <= 1
    assert "A dash marks" in tuning_method(found)
    assert search_figure(found)["data"][0]["text"][-1] == ["–"]


def test_a_grid_that_is_refused_whole_says_what_to_do(monkeypatch):
    monkeypatch.setattr(training, "solve", refuse)
    with pytest.raises(FitError, match="Standardise"):
        tune(uploaded(customers()).dataset(), TABLE_SETTINGS)


def test_too_few_rows_to_tune():
    source = Drawn(((0, 0), (0, 1), (2, 0), (2, 1)), (0, 0, 1, 1))
    with pytest.raises(DataError, match="too few rows"):
        tune(source.dataset, Settings())


def test_progress_only_advances_and_can_stop_the_search():
    shares = []

    def stop_half_way(update):
        shares.append(update.done)
        if update.done > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tune(uploaded(customers()).dataset(), TABLE_SETTINGS, stop_half_way)
    assert shares == sorted(shares)
    assert shares[0] == 0
