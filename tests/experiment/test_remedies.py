from dataclasses import replace

import pytest

from svmcore.experiment import remedies as module
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.gallery import GALLERY
from svmcore.experiment.held_out import FoldError, hold_out
from svmcore.experiment.remedies import fold_remedies, remedies
from svmcore.experiment.result import Result, fit
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import Drawn, Generated, Upload

XOR = GALLERY["haykin"].source


def offered(source, settings):
    return remedies(fit(source.dataset, settings), settings)


@pytest.mark.parametrize(
    ("source", "settings"),
    [
        (Generated("overlap", size=400), Settings()),
        (Generated("overlap", size=400), Settings("rbf", standardise=True, gamma=1e-3)),
        (Generated("moons"), Settings()),
        (XOR, Settings()),
        (XOR, Settings(hard=False)),
        (
            Drawn(((1e8,), (2e8,), (3e8,), (4e8,)), (0, 1, 0, 1), ("x",)),
            Settings("poly", gamma=1.0),
        ),
    ],
)
def test_every_remedy_on_offer_gives_a_boundary(source, settings):
    found = offered(source, settings)
    assert found
    for changes in found.values():
        outcome = fit(source.dataset, replace(settings, **changes))
        assert isinstance(outcome, Result)
        assert outcome.pair(0).solution.norm > 0


def test_only_what_mends_a_refused_fold_is_offered():
    # The gap is filled with the median: 5 for all the rows, but 8 without one of the first three.
    file = Upload.read("gap.csv", b"x,class\n0,a\n1,a\n2,a\nNA,a\n8,b\n9.5,b\n11,b\n")
    dataset = Experiment.on_table(file).dataset()
    with pytest.raises(FoldError):
        hold_out(dataset, Settings(standardise=True))
    assert list(fold_remedies(dataset, Settings())) == ["Use a soft margin"]


def test_a_soft_margin_is_not_offered_where_it_gives_no_boundary():
    assert list(offered(XOR, Settings())) == ["Use the RBF kernel"]


def test_balancing_is_offered_where_a_rare_class_is_outvoted():
    rare = Drawn(((0,), (1,), (2,), (3,), (4,), (5,), (3.5,)), (0, 0, 0, 0, 0, 0, 1), ("x",))
    assert "Balance the classes" in offered(rare, Settings(hard=False))


def test_a_sample_cannot_vouch_for_a_hard_margin(monkeypatch):
    assert "Use the RBF kernel" in offered(Generated("moons"), Settings())
    monkeypatch.setattr(module, "TRIAL_ROWS", 40)
    assert list(offered(Generated("moons"), Settings())) == ["Use a soft margin"]
