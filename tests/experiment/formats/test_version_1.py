"""Version 1's samples must open, with the same answers, in every later release. Never edit them."""

from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from svmcore.experiment.formats.link import from_link
from svmcore.experiment.formats.saved import from_saved
from svmcore.experiment.result import fit

FOLDER = Path(__file__).with_name("version_1")
GENERATED, DRAWN, EXAMPLE, FILE, FILE_ELSEWHERE = (FOLDER / "links.txt").read_text().split()


def opened(link):
    experiment, intact = from_link(dict(parse_qsl(link)))
    assert intact
    return experiment


def pair(experiment):
    return fit(experiment.dataset(), experiment.settings).pair(experiment.view.pair)


@pytest.mark.parametrize(
    ("link", "classes", "support", "b", "dual"),
    [
        (GENERATED, ("−1", "+1"), 13, -0.04883826, 53.4340464),
        (DRAWN, ("−1", "+1"), 4, 0, 1 / 4),
        (EXAMPLE, ("versicolor", "virginica"), 26, -2.40111456, 16.7749125),
        (FILE, ("nein", "ja"), 2, -2, 1 / 4),
    ],
    ids=["generated", "drawn", "example", "file"],
)
def test_links(link, classes, support, b, dual):
    found = pair(opened(link))
    assert (found.classes, len(found.solution.support)) == (classes, support)
    assert (found.solution.b, found.solution.certificate.dual) == pytest.approx((b, dual), abs=1e-7)


def test_views():
    view = opened(EXAMPLE).view
    assert (view.plot, view.pair, view.up) == ("margin", 2, 1)
    assert opened(DRAWN).view.lesson == "haykin"


def test_the_saved_file_and_the_link_that_asks_for_its_data():
    saved = from_saved((FOLDER / "experiment.json").read_bytes())
    assert saved == opened(FILE)
    assert saved.roles.features == ("Größe", "Gewicht")
    assert opened(FILE_ELSEWHERE).with_file("größen.csv", saved.source.content) == saved
