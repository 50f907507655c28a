"""What the Gallery's advice claims, tried as a visitor would."""

import re
from dataclasses import replace

import pytest

from svmcore.experiment.gallery import GALLERY
from svmcore.plots.views import shown_plot
from tests.theory.cases import CASES, case, solved


def moved(name, row, point):
    source = CASES[name].source
    points = (*source.points[: row - 1], point, *source.points[row:])
    return solved(replace(CASES[name], source=replace(source, points=points)))[1]


@pytest.mark.parametrize("name", GALLERY)
def test_a_lesson_opens_ready_for_its_advice(name):
    lesson = GALLERY[name]
    assert lesson.editing == bool(re.search("Drag (a|it)|Delete", lesson.advice))
    assert shown_plot(case(name)[0], lesson.view) == lesson.view.plot
    for row, point in re.findall(r"[Rr]ow (\d+), at \((.*?)\)", lesson.advice):
        named = tuple(map(float, point.replace("−", "-").split(",")))
        assert lesson.source.points[int(row) - 1] == named


def test_dragging_does_what_the_advice_says():
    assert moved("outlier", 11, (0.5, 2)).pair is None
    assert case("idle")[1].alpha[1] == 0 < moved("idle", 2, (-0.2, -1)).alpha[1]


def test_the_kernels_do_what_the_advice_says():
    assert case("kernel")[1].pair is None
    for changes in ({"kernel": "poly", "degree": 2}, {"kernel": "rbf"}):
        assert solved(CASES["kernel"].with_settings(**changes))[1].pair
    assert solved(CASES["one-feature"].with_settings(degree=1))[1].pair is None
    assert (case("overfit")[1].alpha > 0).mean() > 0.95
    xor = case("xor-lifted")[1]
    assert (xor.y * xor.X.prod(axis=1) < 0).all()


def test_zaki_and_meiras_cases_are_as_described():
    assert (case("zaki")[1].pair.agreement == 1).sum() == 5
    assert case("zaki-soft")[1].alpha[-4:].tolist() == [1, 1, 1, 1]
    softer = solved(CASES["zaki-soft"].with_settings(C=0.5))[1]
    assert softer.solution.margin > case("zaki-soft")[1].solution.margin
