from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from svmcore import fit_table
from svmcore.experiment import opening
from svmcore.experiment.corrections import with_label, with_roles
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.link import from_link, to_link
from svmcore.experiment.settings import TABLE_SETTINGS, Settings
from tests.samples import csv, customers, uploaded

SEVEN = pd.DataFrame(
    {"a": [3, 2, 4, 1, 2, 4, 4], "b": [4, 2, 4, 4, 1, 3, 1], "class": ["red"] * 4 + ["blue"] * 3}
)
RBF = replace(TABLE_SETTINGS, kernel="rbf")


def noise(rows, columns):
    frame = pd.DataFrame(np.random.RandomState(0).normal(size=(rows, columns))).add_prefix("x")
    return frame.assign(**{"class": np.arange(rows) % 2})


def test_a_small_table_that_a_line_separates_opens_on_its_hard_margin():
    assert uploaded(SEVEN).settings == fit_table(SEVEN).settings == Settings()


def test_a_small_table_that_no_line_separates_opens_curved():
    xor = pd.DataFrame({"a": [0, 1, 0, 1], "b": [0, 1, 1, 0], "class": list("nnyy")})
    assert uploaded(xor).settings == RBF


def test_separating_by_sheer_width_is_no_exercise():
    assert uploaded(noise(20, 15)).settings == RBF
    assert uploaded(noise(20, 60)).settings == TABLE_SETTINGS


def test_uneven_classes_are_balanced_and_the_line_says_why():
    experiment = uploaded(customers())
    assert experiment.settings == replace(RBF, balanced=True)
    most, fewest = customers()["class"].value_counts()
    assert f"have {fewest} to {most} rows" in experiment.opening.reason


def test_a_table_too_long_for_a_curve_opens_linear(monkeypatch):
    monkeypatch.setattr(opening, "MOST_CURVED_WORK", 1000)
    assert uploaded(noise(200, 2)).settings == TABLE_SETTINGS


def test_the_choice_does_not_depend_on_how_well_the_labels_can_be_predicted():
    frame = customers()
    shuffled = frame.assign(**{"class": np.random.RandomState(0).permutation(frame["class"])})
    assert uploaded(shuffled).opening == uploaded(frame).opening


@pytest.mark.parametrize("touched", [False, True])
def test_only_untouched_settings_follow_a_new_label(touched):
    frame = SEVEN.assign(other=list("xyzxyzx"))[["other", "a", "b", "class"]]
    experiment = uploaded(frame)
    experiment = with_roles(experiment, replace(experiment.roles, features=("a", "b")))
    assert experiment.settings.hard
    experiment = experiment.with_settings(standardise=touched)
    roles = with_label(experiment.source.table, experiment.roles, "other")
    assert with_roles(experiment, roles).settings.hard == touched


@pytest.mark.parametrize("seed", [0, 1])
def test_a_link_keeps_its_own_settings_for_its_file_or_another(seed):
    waiting, _ = from_link(to_link(uploaded(customers(), kernel="linear", balanced=False)).query)
    experiment = Experiment.with_file(waiting, "data.csv", csv(customers(seed=seed)))
    assert with_roles(experiment, experiment.roles).settings == TABLE_SETTINGS
