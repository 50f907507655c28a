import threading
from dataclasses import replace

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.sources import Generated
from svmcore.ui.host import work
from svmcore.ui.shell import fitted
from svmcore.ui.shell.frame import PAGES
from tests.ui.visitor import LI_HANG, alphas, press, run, start, text, upload


def test_pages_and_views_never_refit(monkeypatch):
    app = start(Experiment(Generated(seed=11)))
    work._cache.clear()
    monkeypatch.setattr(fitted, "fit", None)
    for plot in ("margin", "landscape"):
        run(app.segmented_control(key="plot").set_value(plot))
    for page in [*PAGES.values(), "app.py"]:
        run(app.switch_page(page))
    assert "Optimal" in text(app)


def test_a_one_cell_edit_is_another_dataset():
    first = alphas(upload(start(), "li.csv", LI_HANG))
    second = alphas(upload(start(), "li.csv", LI_HANG.replace(b"1,1,no", b"1,2,no")))
    assert first["α"].tolist() != second["α"].tolist()


def test_the_time_limit_gives_advice_and_another_try(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(work, "MAX_SECONDS", 0)
        patch.setattr(work, "QUIET_SECONDS", 0)
        app = start(Experiment(Generated(seed=12)))
    assert "was stopped after" in app.warning[0].value
    assert "Optimal" in text(press(app, "Try again"))


def test_heavy_work_takes_turns_while_light_work_goes_on():
    waited, order = threading.Event(), []

    def second():
        with work.in_turn(True, waited.set):
            order.append("second")

    thread = threading.Thread(target=second)
    with work.in_turn(True):
        thread.start()
        assert waited.wait(30)
        assert "Optimal" in text(start(Experiment(replace(Generated(), seed=13))))
        order.append("first")
    thread.join()
    assert order == ["first", "second"]
