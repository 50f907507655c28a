"""Experiments that the Theory tests share."""

from functools import cache

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.gallery import GALLERY, open_lesson
from svmcore.experiment.result import fit
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import Drawn, Example, Generated
from svmcore.theory.pair_problem import PairProblem

HOSTILE = r"\input{x} $a$ **b** ![i](u) 50% #_^~&"


def on_a_line(xs, labels, **settings):
    return Experiment(Drawn(tuple((float(x),) for x in xs), labels, ("x",)), Settings(**settings))


def in_the_plane(points, labels, **settings):
    return Experiment(
        Drawn(tuple((float(a), float(b)) for a, b in points), labels), Settings(**settings)
    )


def named():
    rows = [f"{name},{x},{x % 3},{label}" for name, x, label in [
        ("[a]", 1, "猫"), ("*b*", 2, "猫"), ("é--ß", 3, "猫"),
        ("$d$", 7, HOSTILE), ("😀\u202e", 8, HOSTILE), (r"\end{document}", 9, HOSTILE),
    ]]  # fmt: skip
    text = "\n".join([f"name,長さ,{HOSTILE},label", *rows])
    return Experiment().with_file("データ_$1%.csv", text.encode())


CASES = {name: open_lesson(name) for name in GALLERY} | {
    "overlap": on_a_line([0, 1, 2], (1, 0, 1)),
    "twins": in_the_plane([(1, 2), (1, 2), (3, 3), (0, 0)], (1, 0, 1, 0), kernel="rbf"),
    "flat": open_lesson("haykin").with_settings(kernel="linear", hard=False),
    "no-free": on_a_line([0, 1, 3, 6], (0, 0, 1, 1), hard=False, C=0.01),
    "tiny": on_a_line([0, 10000, 30000], (0, 1, 1)),
    "balanced": on_a_line([0, 1, 3, 4, 2], (0, 0, 0, 1, 1), hard=False, balanced=True),
    "overflow": on_a_line([1e17, 2e17, 3e17], (0, 1, 0), kernel="poly", degree=10, gamma=1.0),
    "cubic": Experiment(Generated("moons", size=40), Settings(kernel="poly", hard=False)),
    "iris": Experiment.on_table(Example("iris")).with_view(pair=2),
    "iris-hard": Experiment.on_table(Example("iris")).with_settings(hard=True).with_view(pair=2),
    "named": named(),
}


def solved(experiment):
    outcome = fit(experiment.dataset(), experiment.settings)
    return outcome, PairProblem.of(outcome, experiment.view.pair)


@cache
def case(name):
    return solved(CASES[name])


REFUSED = ("kernel", "overlap", "twins", "overflow", "iris-hard")
SOLVED = [name for name in CASES if name not in REFUSED]
