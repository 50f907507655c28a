"""Version 2's samples must open, with the same answers, in every later release. Never edit them."""

from pathlib import Path

import pytest

from svmcore.data.roles import Roles
from svmcore.data.split import Split
from svmcore.experiment.experiment import View
from svmcore.experiment.formats.saved import from_saved
from svmcore.experiment.goal import Goal
from tests.experiment.formats.test_version_1 import opened, pair

FOLDER = Path(__file__).with_name("version_2")
GENERATED, FILE, FILE_ELSEWHERE = (FOLDER / "links.txt").read_text().split()


def test_the_solver_the_view_the_goal_and_that_it_was_tuned():
    experiment = opened(GENERATED)
    assert (experiment.settings.solver, experiment.tuned) == ("newton", True)
    assert experiment.goal == Goal(recall=0.8)
    assert experiment.view == View(
        "margin", tab="sweep", exercise=True, compact=True, hidden=("shading", "w"), numbered=True
    )


def test_a_corrected_file_held_out_by_group():
    experiment = opened(FILE)
    assert experiment.roles == Roles(
        "Kauf", ("Umsatz", "Zone"), "Kunde", "ja", Split("group", "Kunde")
    )
    assert (experiment.goal, experiment.tuned) == (Goal(gain=100, cost=5), False)
    assert experiment.source.table.header_line == 2
    assert experiment.dataset().features.iloc[0].tolist() == [39_125, "1"]
    solution = pair(experiment).solution
    assert (solution.b, solution.certificate.dual) == pytest.approx(
        (0.01788694, 20.81147991), abs=1e-7
    )


def test_the_saved_file_and_the_link_that_asks_for_its_data():
    saved = from_saved((FOLDER / "experiment.json").read_bytes())
    assert saved.source == opened(FILE).source
    assert (saved.roles.split, saved.goal) == (Split("time", "Woche"), Goal(capacity=6, out_of=24))
    assert opened(FILE_ELSEWHERE).with_file("käufe.csv", saved.source.content) == saved
