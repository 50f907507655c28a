import numpy as np
import pytest

from svmcore.experiment.gallery import GALLERY
from svmcore.experiment.result import fit
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import Drawn, Generated
from svmcore.experiment.verdict import boundary_equation, model_facts


def equation(source, settings):
    result = fit(source.dataset, settings)
    return boundary_equation(result, result.pair(0))


@pytest.mark.parametrize(
    ("lesson", "expected"),
    [
        ("li-hang", "0.5 x₁ + 0.5 x₂ − 2 = 0"),
        ("abu-mostafa", "x₁ − x₂ − 1 = 0"),
        ("idle", "−x₁ − 1 = 0"),
        ("one-feature", "Σ αᵢyᵢK(xᵢ, x) + 9 = 0"),
    ],
)
def test_textbook_equations(lesson, expected):
    assert equation(GALLERY[lesson].source, GALLERY[lesson].settings) == expected


def test_no_equation_is_written_for_no_boundary():
    assert equation(GALLERY["haykin"].source, Settings(hard=False)) is None


@pytest.mark.parametrize("standardise", [False, True])
def test_the_printed_equation_holds_far_from_the_origin(standardise):
    source = Drawn(((20260101,), (20260108,)), (0, 1), ("day",))
    w, _, _, b, *_ = equation(source, Settings(standardise=standardise)).replace(",", "").split()
    assert float(w) * source.X[:, 0] - float(b) == pytest.approx([-1, 1], abs=0.05)


def test_one_wrong_row_in_thousands_is_not_called_100_per_cent():
    dataset = Generated(size=5000).dataset
    dataset.y[0] = 1 - dataset.y[0]
    result = fit(dataset, Settings(hard=False))
    assert np.count_nonzero(result.model.predict(result.X) != dataset.y) == 1
    assert model_facts(result, result.pair(0))["Training accuracy"] == "99.9%"
