import re
import runpy
import sys
from dataclasses import replace

import pytest

import svmcore
from svmcore import ReadOptions, TableModel, load_model
from svmcore.data.split import Split
from svmcore.evaluation.script import to_script
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.goal import Goal
from svmcore.experiment.held_out import hold_out
from svmcore.experiment.sources import Drawn, Example, Generated, Upload
from tests.samples import HOSTILE_FILE, customers, fitted, hostile, uploaded, visits

POINTS = tuple((x / 3, x % 4) for x in range(24))
GERMAN = b"Titel;zwei;drei\na;b;label\n1.200;007;ja\n2.400;012;ja\n5.100;031;nein\n6.000;044;nein\n"
CORRECTIONS = ReadOptions(decimal=",", header_line=2, types=((1, "number"),))
EXPERIMENTS = {
    "generated": lambda: Experiment(Generated(size=40)),
    "drawn": lambda: Experiment(Drawn(POINTS, (0,) * 12 + (1,) * 12)).with_settings(kernel="poly"),
    "example": lambda: Experiment.on_table(Example("iris")).with_settings(kernel="rbf", gamma=0.3),
    "upload": lambda: uploaded(customers(), balanced=True),
    "goal": lambda: replace(uploaded(visits()), goal=Goal(10, 3, 20, 100)),
    "ungrouped": lambda: replace(
        uploaded(visits()), roles=replace(uploaded(visits()).roles, split=Split())
    ),
    "hostile": lambda: uploaded(hostile(), HOSTILE_FILE),
    "corrected": lambda: Experiment.on_table(Upload.read("g.csv", GERMAN, CORRECTIONS)),
}


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_the_script_saves_the_apps_model_using_public_names_only(name, tmp_path, monkeypatch):
    experiment = EXPERIMENTS[name]()
    script, source = to_script(experiment), experiment.source
    (imported,) = re.findall(r"^from svmcore(.*)", script, re.MULTILINE)
    assert set(imported.removeprefix(" import ").split(", ")) <= set(svmcore.__all__)

    monkeypatch.setattr(sys, "argv", ["experiment.py"])
    monkeypatch.chdir(tmp_path)
    (tmp_path / "experiment.py").write_text(script, encoding="utf-8")
    if experiment.private:
        (tmp_path / source.title).write_bytes(source.content)
    scored = runpy.run_path("experiment.py")["scored"]

    result = fitted(experiment)
    rule = hold_out(result.dataset, result.settings).rule(experiment.goal)
    votes = TableModel.of(result, source.table, rule).vote(result.dataset.features)
    assert load_model("model.json").classes == result.dataset.classes
    assert scored["f(x)"].to_numpy() == pytest.approx(votes.decision)
    assert scored["Probability"].to_numpy() == pytest.approx(votes.probability)
    assert load_model("model.json").rule.threshold == pytest.approx(rule.threshold)
