from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from svmcore import fit_table
from svmcore.data.split import Split
from svmcore.errors import DataError, FormatError
from svmcore.estimator.calibration import Calibration
from svmcore.experiment.corrections import with_label, with_roles
from svmcore.experiment.formats.link import from_link, to_link
from svmcore.experiment.formats.saved import from_saved, to_saved
from svmcore.experiment.goal import Goal
from svmcore.experiment.table_model import TableModel
from tests.samples import csv, customers, hostile, uploaded, visits

F = np.array([3.0, 2, 1, 1 + 1e-12, 0, -1])
POSITIVE = np.array([1, 0, 1, 0, 1, 0], dtype=bool)
LATER = customers(2000, seed=1)
GOALS = [{"gain": 100, "cost": 5}, {"capacity": 60}, {"recall": 0.9}, {"gain": 1, "cost": 2}]


@pytest.mark.parametrize(
    ("goal", "threshold"),
    [
        (Goal(10, 5), 0.5),
        (Goal(10, 0), -np.inf),
        (Goal(10, 10), np.inf),
        (Goal(capacity=2, out_of=6), 1.5),
        (Goal(capacity=3, out_of=6), 1.5),  # the next two rows tie, and four are too many
        (Goal(capacity=200, out_of=300), 0.5),
        (Goal(capacity=7, out_of=6), -np.inf),
        (Goal(capacity=1, out_of=7), np.inf),
        (Goal(recall=1 / 3), 2.5),
        (Goal(recall=0.5), 0.5),
        (Goal(10, 5, recall=1), -0.5),
    ],
)
def test_thresholds_by_hand(goal, threshold):
    assert goal.threshold(F, POSITIVE, Calibration((2.0,), (-1.0,))) == pytest.approx(threshold)


@pytest.mark.parametrize(
    "given",
    [
        {"gain": 5},
        {"gain": 0, "cost": 1},
        {"gain": 1, "cost": -1},
        {"gain": np.nan, "cost": 1},
        {"capacity": 0.2},
        {"out_of": 10},
        {"recall": 80},
        {"recall": 0.8, "capacity": 5},
        {"group": "id", "time": "noise"},
        {"time": "plan"},
        {"group": "absent"},
    ],
)
def test_a_goal_or_split_that_makes_no_sense_is_refused(given):
    with pytest.raises(DataError):
        fit_table(customers(), **given)


def test_a_goal_needs_two_classes():
    with pytest.raises(DataError, match="needs two classes"):
        fit_table(hostile(), hostile().columns[-1], gain=2, cost=1)


def test_without_a_goal_the_boundary_decides_and_probabilities_follow_the_real_shares():
    def rare(frame):
        return frame[(frame["class"] == "no") | (frame.index % 5 == 0)]

    model = fit_table(rare(customers(1200)))
    scored = model.predict(rare(LATER))
    assert model.settings.balanced
    assert "Rank" not in scored
    assert (scored["Predicted class"] == "yes").equals(scored["f(x)"] >= 0)
    assert scored["Probability"].mean() == pytest.approx(
        (scored["class"] == "yes").mean(), abs=0.02
    )


def test_with_many_classes_the_probability_is_the_predicted_classes():
    frame = hostile(rows=900)
    scored = fit_table(frame[:450], frame.columns[-1]).predict(frame[450:])
    right = (scored["Correct"] == "yes").mean()
    assert scored["Probability"].mean() == pytest.approx(right, abs=0.05)


def test_each_goal_does_what_it_says_on_a_later_file():
    paying, few, most, none = (fit_table(customers(600), **goal).predict(LATER) for goal in GOALS)
    assert (paying["Predicted class"] == "yes").equals(paying["Probability"] * 100 > 5)
    assert (few["Predicted class"] == "yes").mean() == pytest.approx(0.1, abs=0.04)
    assert (most.query("`class` == 'yes'")["Correct"] == "yes").mean() == pytest.approx(
        0.9, abs=0.04
    )
    assert set(none["Predicted class"]) == {"no"}


@pytest.mark.parametrize("goal", GOALS)
def test_only_the_rank_depends_on_the_other_rows_and_the_saved_model_agrees(goal):
    model = fit_table(customers(), **goal)
    whole = model.predict(LATER)
    assert TableModel.from_json(model.to_json()).predict(LATER).equals(whole)
    assert whole.sort_values("Rank")["Rank"].tolist() == list(range(1, len(LATER) + 1))
    assert whole.sort_values("Rank")["f(x)"].round(7).is_monotonic_decreasing
    for part in (whole.nsmallest(5, "Rank").index, [7]):
        alone = model.predict(LATER.loc[part])
        pd.testing.assert_frame_equal(
            alone.drop(columns="Rank"), whole.loc[part].drop(columns="Rank")
        )


def test_a_table_too_small_to_hold_rows_out_has_classes_but_no_probabilities():
    tiny = pd.DataFrame({"a": [3, 4, 1], "b": [3, 3, 1], "class": ["yes", "yes", "no"]})
    model = fit_table(tiny)
    assert model.predict(tiny)["Probability"].isna().all()
    assert any("no probabilities" in note for note in model.notes)
    with pytest.raises(DataError, match="Add rows"):
        fit_table(tiny, gain=2, cost=1)


@pytest.mark.parametrize("split", [None, Split(), Split("time", "day"), Split("group", "a")])
def test_the_goal_the_split_and_the_tuning_travel(split):
    experiment = uploaded(visits())
    experiment = replace(
        experiment,
        roles=replace(experiment.roles, split=split),
        goal=Goal(99.5, 0, 10, 400),
        tuned_on=experiment.source_mark,
    )
    link = to_link(experiment)
    assert "day" not in str(link)
    waiting, _ = from_link(link.query)
    assert to_link(waiting) == link
    assert waiting.with_file("data.csv", csv(visits())) == experiment
    assert from_saved(to_saved(experiment)) == experiment
    assert not waiting.with_file("data.csv", csv(visits(patients=30))).tuned


@pytest.mark.parametrize("field", [{"gain": "nan"}, {"recall": "2"}, {"split": "time"}])
def test_a_link_with_a_bad_goal_or_split_is_refused(field):
    query = to_link(replace(uploaded(customers()), goal=Goal(2, 1))).query
    with pytest.raises(FormatError):
        from_link(query | field)


def test_a_goal_does_not_outlive_its_label():
    experiment = replace(uploaded(customers()), goal=Goal(2, 1))
    assert with_roles(experiment, replace(experiment.roles, features=("income",))).goal
    other = with_label(experiment.source.table, experiment.roles, "plan")
    assert with_roles(experiment, other).goal is None
