import numpy as np
import plotly.graph_objects as go
import pytest

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import Generated
from svmcore.progress import unwatched
from svmcore.solver import qp
from svmcore.theory.figures import sweep as figures
from svmcore.theory.figures.replay import (
    bars_figure,
    objective_figure,
    residuals_figure,
    step_figure,
)
from svmcore.theory.optima import rounded_up
from svmcore.theory.replay import replay
from svmcore.theory.sweep import sweep
from tests.theory.cases import CASES, case, solved

LARGE = Experiment(Generated("moons", size=400), Settings(kernel="rbf", hard=False))


@pytest.mark.parametrize("name", ["li-hang", "zaki-soft", "one-feature", "overfit", "iris", "tiny"])
def test_osqps_iterations_run_from_zero_to_the_model_on_show(name):
    outcome, problem = case(name)
    record, solution = replay(problem), problem.solution
    first, *middle, last = record.frames
    assert len(first.support) == 0
    assert record.converged
    assert len(middle) > 5
    assert middle[-1].residuals[1] < middle[0].residuals[1] / 100
    assert last.alpha == pytest.approx(solution.alpha[solution.support])
    f = problem.expand(middle[-1].support, middle[-1].alpha, problem.X) + middle[-1].b
    assert f == pytest.approx(solution.decision, abs=0.02)
    for frame in (first, middle[0], last):
        go.Figure(bars_figure(outcome, problem, frame))
        go.Figure(residuals_figure(record, frame))
        drawn = go.Figure(step_figure(outcome, problem, frame, unwatched))
        low, high = drawn.layout.yaxis.range
        assert all(low < y < high for t in drawn.data if t.mode == "markers" for y in t.y)


def test_a_step_is_where_osqp_stands_after_that_many_iterations():
    problem = case("li-hang")[1]
    record, unit = replay(problem), problem.alpha.max()
    program = qp.Program.of_dual(unit * problem.X @ problem.X.T, problem.y, problem.C)
    answer = qp.run(program, rho=record.rho, adaptive_rho=False, max_iter=4)
    assert record.frames[4].alpha == pytest.approx(unit * answer.x)


def test_many_rows_get_the_solvers_rounds_evenly_spaced(monkeypatch):
    outcome, problem = solved(LARGE)
    record = replay(problem)
    assert record.step == "Step"
    assert record.frames[-2].objective == pytest.approx(record.frames[-1].objective)
    go.Figure(objective_figure(record, record.frames[1]))
    go.Figure(bars_figure(outcome, problem, record.frames[1]))
    monkeypatch.setattr("svmcore.theory.replay.MAX_FRAMES", 1)
    assert len(replay(problem).frames) <= 3 < len(record.frames)


@pytest.mark.parametrize("name", ["one-feature", "zaki", "support"])
def test_the_printed_c_is_the_least_that_gives_the_hard_margin(name):
    least, margin = rounded_up(sweep(*case(name)).hard.C), case(name)[1].solution.margin
    for C, reached in ((least, True), (0.995 * least, False)):
        soft = solved(CASES[name].with_settings(hard=False, C=C))[1]
        assert (soft.solution.margin == pytest.approx(margin, rel=1e-7)) == reached
        assert soft.pair.slack.any() != reached
    assert (rounded_up(22 / 3), rounded_up(0.25 + 1e-12)) == (7.334, 0.25)


def test_a_sweep_reaches_the_hard_margin_and_stays():
    for experiment in (CASES["li-hang"], CASES["li-hang"].with_settings(hard=False, C=0.123)):
        swept = sweep(*solved(experiment))
        assert (swept.hard.C, swept.hard.margin) == pytest.approx((1 / 4, np.sqrt(2)))
        for stop in swept.stops:
            assert (stop.margin == pytest.approx(np.sqrt(2))) == (stop.C >= 1 / 4)
        assert swept.alpha[-1] == pytest.approx([1 / 4, 0, 1 / 4])
    assert 0.123 in [stop.C for stop in swept.stops]


@pytest.mark.parametrize("name", ["zaki-soft", "balanced", "iris", "iris-hard", "twins"])
def test_each_stop_is_the_model_that_the_sidebar_would_give(name):
    outcome, problem = case(name)
    swept = sweep(outcome, problem)
    assert swept.overlap
    assert swept.hard is None
    assert (np.diff([stop.margin for stop in swept.stops]) < 1e-6).all()
    pair = 2 if name.startswith("iris") else 0
    for stop in swept.stops[3::6]:
        experiment = CASES[name].with_settings(hard=False, C=stop.C).with_view(pair=pair)
        assert stop.margin == pytest.approx(solved(experiment)[1].solution.margin)
    go.Figure(figures.margin_figure(swept, 1.0))
    go.Figure(figures.support_figure(swept, 1.0))
    go.Figure(figures.alpha_figure(swept, outcome, problem, 1.0))


def test_a_sweep_that_cannot_finish_says_so():
    assert "limit of 0 seconds" in sweep(*case("zaki-soft"), seconds=0).cut_short
    assert "ill-scaled" in sweep(*case("overflow")).cut_short
