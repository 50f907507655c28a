from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from svmcore.data.split import Split
from svmcore.errors import DataError
from svmcore.evaluation.cross_validation import cross_validate
from svmcore.evaluation.importance import measure_importance
from svmcore.evaluation.tuning import tune
from svmcore.experiment import splitters
from svmcore.experiment.folds import make_folds
from svmcore.experiment.settings import TABLE_SETTINGS
from tests.samples import customers, fitted, uploaded, visits

pytestmark = pytest.mark.filterwarnings("error")


def split(frame, *fields):
    experiment = uploaded(frame)
    return replace(experiment, roles=replace(experiment.roles, split=Split(*fields)))


@pytest.mark.parametrize("name", ["patient_id", "CustomerID", "Subject", "patient_nbr", "id"])
@pytest.mark.parametrize("as_text", [False, True])
def test_an_identifier_that_repeats_is_a_group_and_no_feature(name, as_text):
    frame = visits().rename(columns={"patient_id": name})
    frame[name] = frame[name].map("P{}".format) if as_text else frame[name]
    frame.insert(0, "row id", range(len(frame)))
    dataset = uploaded(frame).dataset()
    assert dataset.split == Split("group", name)
    assert list(dataset.features) == list("abcdefgh")


def test_an_identifier_that_never_repeats_changes_nothing():
    assert uploaded(customers()).dataset().split == Split()


def test_a_few_kinds_under_an_identifiers_name_stay_a_feature():
    assert "plan_id" in uploaded(customers().rename(columns={"plan": "plan_id"})).roles.features


@pytest.mark.parametrize("most_balanced", [0, 1000])
def test_no_group_is_on_both_sides_of_a_split(most_balanced, monkeypatch):
    monkeypatch.setattr(splitters, "MOST_BALANCED_GROUPS", most_balanced)
    frame = visits()
    folds = make_folds(uploaded(frame).dataset())
    assert np.bincount(folds.fold).tolist() == [48] * 5
    assert (pd.Series(folds.fold).groupby(frame["patient_id"]).nunique() == 1).all()


def test_memory_of_patients_earns_nothing_and_the_interval_counts_patients():
    grouped = cross_validate(fitted(uploaded(visits()))).scores
    assert cross_validate(fitted(split(visits()))).scores.accuracy > 0.95
    assert grouped.interval[0] < 0.5 < grouped.interval[1]
    assert np.ptp(grouped.interval) > 0.25


def test_copies_under_another_name_still_stay_together():
    frame = visits()
    frame.loc[len(frame)] = frame.iloc[0].to_dict() | {"patient_id": 1}
    groups = make_folds(uploaded(frame).dataset()).groups
    assert groups[0] == groups[-1]


def test_too_few_groups_are_refused_by_name():
    frame = customers()
    frame.insert(0, "class copy", frame["class"])
    with pytest.raises(DataError, match="two “class copy” groups"):
        make_folds(split(frame, "group", "class copy").dataset())


def test_later_rows_are_tested_only_on_earlier_ones():
    frame = customers()
    frame.insert(0, "week", np.random.RandomState(0).permutation(120) // 4 * 1.0)
    frame.loc[:2, "week"] = np.nan
    experiment = split(frame, "time", "week")
    folds = make_folds(experiment.dataset())
    week = frame["week"].to_numpy()[folds.rows]
    assert len(folds) == 5
    assert all(week[kept].max() < week[held].min() for kept, held in folds.splits())
    assert "3 rows with no “week”" in folds.notes[1]
    result = fitted(experiment)
    assert cross_validate(result).scores.rows == (week >= 5).sum()
    assert measure_importance(result.dataset, result.settings).features[0] == "income"


def test_a_search_by_time_is_tested_on_the_latest_rows():
    found = tune(split(visits(), "time", "day").dataset(), TABLE_SETTINGS)
    assert found.folds.rows.max() + 1 == found.refitted == 240 - found.test.rows


@pytest.mark.parametrize(("times", "folds"), [(2, 1), (3, 2)])
def test_a_few_periods_make_a_few_folds(times, folds):
    frame = customers()
    frame.insert(0, "year", 2020 + frame.index % times)
    result = fitted(split(frame, "time", "year"))
    assert len(cross_validate(result).folds) == folds
    assert np.isfinite(measure_importance(result.dataset, result.settings).loss).all()


def test_a_time_that_sorts_the_classes_is_refused():
    frame = customers()
    frame.insert(0, "year", 2020 + (frame["class"] == "yes"))
    with pytest.raises(DataError, match="both early and late"):
        make_folds(split(frame, "time", "year").dataset())


def test_a_row_has_the_same_fingerprint_in_a_table_of_any_length(monkeypatch):
    monkeypatch.setattr(splitters, "HASHED_CELLS", 100)
    frame = pd.DataFrame(np.random.RandomState(0).randint(99, size=(50, 6)), columns=list("abcdef"))
    frame = frame.astype({"a": "str", "d": "str"})
    whole = splitters.fingerprints(frame)
    assert len(set(whole)) == len(frame)
    for rows in (1, 25):
        assert splitters.fingerprints(frame[:rows]).tolist() == whole[:rows].tolist()
