import numpy as np
import plotly.graph_objects as go
import pytest

from svmcore.progress import unwatched
from svmcore.theory import figures
from svmcore.theory.replay import replay
from svmcore.theory.sweep import sweep
from tests.theory.cases import CASES, case, solved


@pytest.mark.parametrize("name", ["li-hang", "zaki-soft", "one-feature", "overfit", "iris"])
def test_a_replay_runs_from_zero_to_the_model_on_show(name):
    outcome, problem = case(name)
    record, solution = replay(problem), problem.solution
    first, *middle, last = record.frames
    assert len(first.support) == 0
    assert "osqp" in {frame.stage for frame in middle}
    assert last.alpha == pytest.approx(solution.alpha[solution.support])
    for frame in (frame for frame in middle if frame.stage in ("osqp", "polish")):
        g = problem.expand(frame.support, frame.alpha, problem.X[frame.support])
        dual = frame.alpha.sum() - (frame.alpha * problem.y[frame.support]) @ g / 2
        assert frame.objective == pytest.approx(dual)
        assert dual <= last.objective + 1e-9
    f = problem.expand(middle[-1].support, middle[-1].alpha, problem.X) + middle[-1].b
    assert f == pytest.approx(solution.decision, abs=1e-5)
    for frame in (first, last):
        go.Figure(figures.round_figure(outcome, problem, frame, unwatched))
        go.Figure(figures.objective_figure(record, frame))


def test_a_long_replay_keeps_evenly_spaced_rounds(monkeypatch):
    monkeypatch.setattr("svmcore.theory.replay.MAX_FRAMES", 2)
    record = replay(case("overfit")[1])
    assert record.rounds > 2
    assert [frame.stage for frame in record.frames[:: len(record.frames) - 1]] == ["start", "end"]
    assert len(record.frames) <= 3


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
