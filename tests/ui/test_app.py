import json
import threading
from dataclasses import replace

import pytest

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.gallery import GALLERY, open_lesson
from svmcore.experiment.link import from_link, to_link
from svmcore.experiment.saved import to_saved
from svmcore.experiment.sources import Drawn, Generated
from svmcore.ui import fitted, work
from svmcore.ui.shell import PAGES
from tests.ui.visitor import alphas, experiment_of, press, run, start, text, upload

LI_HANG = b"a,b,class\n3,3,yes\n4,3,yes\n1,1,no\n0,0,no\n"


def test_the_first_visit_is_solved_blobs():
    app = start()
    assert "Optimal: 3 support vectors, margin 1.25" in text(app)
    assert (alphas(app)["α"] > 0).sum() == 3
    assert not app.query_params


def test_an_upload_starts_standardised_and_soft_and_can_match_the_book():
    app = upload(start(), "li.csv", LI_HANG)
    assert (app.toggle(key="standardise").value, experiment_of(app).settings.hard) == (True, False)
    app.toggle(key="standardise").set_value(False)
    run(app.segmented_control(key="hard").set_value(True))
    table = alphas(app).sort_values("Row")
    assert table["α"].tolist() == pytest.approx([0.25, 0, 0.25, 0])
    assert table["y"].tolist() == [1, 1, -1, -1]
    run(app.selectbox(key="positive").set_value("no"))
    assert alphas(app).sort_values("Row")["y"].tolist() == [-1, -1, 1, 1]


def test_both_alphas_are_positive_and_the_page_names_the_positive_class():
    app = upload(start(), "two.csv", b"x,answer\n0,yes\n2,no\n")
    run(app.toggle(key="standardise").set_value(False))
    assert alphas(app)["α"].tolist() == pytest.approx([0.5, 0.5])
    assert "Class +1 yes" in text(app)


def test_the_users_columns_may_be_named_like_ours():
    content = "α,x,y,Row,class\n1,2,3,4.5,a\n2,1,3.5,1.5,a\n7,8,9,2.5,b\n8,6,9,3.5,b\n".encode()
    table = alphas(upload(start(), "clash.csv", content))
    assert sorted(table["α"]) == [1, 2, 7, 8]
    assert sorted(table["y (model)"]) == [-1, -1, 1, 1]
    assert {"α (model)", "x", "y", "Row (model)"} <= set(table)


def test_a_stray_label_is_named_with_its_line():
    app = upload(start(), "stray.csv", LI_HANG + b"2,2,yse\n")
    assert "“yse” has only one row (line 6)" in text(app)
    assert len(alphas(app)) == 4


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"\n\n", "empty"), (b"a,class\n1,x\n2,x\n", "single class"), (bytes(range(256)) * 9, "")],
    ids=["empty", "one class", "binary"],
)
def test_a_failed_upload_leaves_the_experiment(content, cause):
    app = upload(start(), "li.csv", LI_HANG)
    before = experiment_of(app)
    upload(app, "bad.csv", content)
    assert cause in app.error[0].value
    assert experiment_of(app) == before
    assert len(alphas(app)) == 4


def test_a_rejected_file_can_be_opened_to_choose_another_label():
    app = upload(start(), "odd.csv", b"a,group,label\n1,u,x\n2,u,x\n5,v,x\n7,v,x\n")
    press(app, "Open it and choose the columns")
    run(app.selectbox(key="label").set_value("group"))
    assert "Optimal" in text(app)


def test_the_reading_can_be_corrected():
    app = upload(start(), "n.csv", b"10,20,1\n1,2,0\n2,1,0\n5,6,1\n6,5,1\n")
    run(app.switch_page(PAGES["Data"]))
    assert "5 rows" in text(app)
    run(app.selectbox(key="reading header").set_value(True))
    assert list(experiment_of(app).source.table.frame) == ["10", "20", "1"]
    assert "4 rows" in text(app)


@pytest.mark.parametrize("remedy", ["Use a soft margin", "Use the RBF kernel"])
def test_no_hard_margin_offers_a_way_out(remedy):
    app = start(open_lesson("kernel"))
    assert "No hard margin exists" in text(app)
    assert "Optimal" in text(press(app, remedy))


def test_identical_rows_are_named_and_no_kernel_is_offered():
    app = start(Experiment(Drawn(((1, 2), (1, 2), (3, 3), (0, 0)), (1, 0, 1, 0))))
    assert "Rows 1 and 2 have the same features" in text(app)
    assert "Use the RBF kernel" not in [button.label for button in app.button]


def test_a_zero_w_is_explained():
    xor = GALLERY["haykin"].source
    lopsided = Drawn((*xor.points, (0.0, 0.0)), (*xor.labels, 0))
    app = start(Experiment(lopsided).with_settings(hard=False))
    assert "w = 0, so there is no boundary" in text(app)
    assert {"Use the RBF kernel", "Balance the classes"} <= {button.label for button in app.button}


def test_the_page_says_when_alpha_is_not_unique():
    assert "α is not unique" in text(start(open_lesson("zaki")))
    assert "α is not unique" not in text(start(open_lesson("li-hang")))


def test_the_address_mirrors_the_experiment_without_the_upload():
    app = start()
    run(app.segmented_control(key="kernel").set_value("rbf"))
    assert from_link(app.query_params) == (experiment_of(app), True)
    upload(app, "li.csv", LI_HANG.replace(b"a,b", b"height,weight"))
    assert "height" not in json.dumps(dict(app.query_params))
    other = start(query=dict(app.query_params))
    assert "Upload the file “li.csv”" in text(other)
    upload(other, "li.csv", experiment_of(app).source.content)
    assert experiment_of(other) == experiment_of(app)


def test_a_damaged_link_gets_a_message_and_a_working_app():
    query = to_link(open_lesson("zaki")).query
    app = start(query=query | {"points": query["points"][:-9]})
    assert "could not be opened" in app.warning[0].value
    assert "Optimal" in text(app)
    app = start(query=query | {"kernel": "rbf"})
    assert "altered" in app.warning[0].value
    assert experiment_of(app).settings.kernel == "rbf"


def test_a_saved_experiment_reopens():
    experiment = Experiment().with_file("li.csv", LI_HANG).with_settings(kernel="poly", degree=2)
    assert experiment_of(upload(start(), "experiment.json", to_saved(experiment))) == experiment


def test_switching_the_source_and_back_loses_nothing():
    app = upload(start(), "li.csv", LI_HANG)
    before = experiment_of(run(app.segmented_control(key="kernel").set_value("rbf")))
    for kind in ("Example", "Draw", "Generate", "Upload"):
        run(app.segmented_control(key="source").set_value(kind))
    assert experiment_of(app) == before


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


def test_a_links_settings_wait_for_the_right_file():
    wanted = Experiment().with_file("li.csv", LI_HANG).with_settings(kernel="rbf", C=10.0)
    app = upload(start(wanted), "other.csv", b"x,answer\n0,yes\n2,no\n")
    assert "not the data that the link was made with" in text(app)
    assert experiment_of(upload(app, "li.csv", LI_HANG)) == wanted


def test_data_that_came_in_a_link_stays_in_the_address_and_no_other_does():
    app = start(query=to_link(Experiment().with_file("li.csv", LI_HANG), share_upload=True).query)
    run(app.segmented_control(key="kernel").set_value("rbf"))
    assert from_link(app.query_params)[0] == experiment_of(app)
    assert "content" not in upload(app, "mine.csv", LI_HANG + b"9,9,yes\n").query_params


def test_undoing_an_edit_gives_back_the_earlier_drawing():
    app = start(open_lesson("li-hang"))
    run(app.segmented_control(key="source").set_value("Generate"))
    run(app.toggle(key="edit").set_value(True))
    press(press(app, "Clear"), "Undo")
    run(app.segmented_control(key="source").set_value("Draw"))
    assert experiment_of(app) == open_lesson("li-hang")


def test_a_link_opens_its_tab():
    app = start(Experiment().with_view(tab="certificate"))
    assert "Worst KKT violation" in text(app)
