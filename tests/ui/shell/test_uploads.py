import pytest

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.saved import to_saved
from svmcore.ui.shell.frame import PAGES
from tests.samples import csv, customers
from tests.ui.visitor import LI_HANG, alphas, experiment_of, press, run, start, text, upload


def test_a_small_table_that_a_line_separates_opens_as_in_the_book():
    app = upload(start(), "li.csv", LI_HANG)
    assert "A line separates this small table" in text(app)
    table = alphas(app).sort_values("Row")
    assert table["α"].tolist() == pytest.approx([0.25, 0, 0.25, 0])
    assert table["y"].tolist() == [1, 1, -1, -1]
    run(app.selectbox(key="positive").set_value("no"))
    assert alphas(app).sort_values("Row")["y"].tolist() == [-1, -1, 1, 1]


def test_a_stray_label_is_named_with_its_line():
    app = upload(start(), "stray.csv", LI_HANG + b"2,2,yse\n")
    assert "“yse” has only one row (line 6)" in text(app)
    assert len(alphas(app)) == 4


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"\n\n", "empty"), (b"id,class\n1,x\n2,y\n", "no features"), (bytes(range(256)) * 9, "")],
    ids=["empty", "labels only", "binary"],
)
def test_a_failed_upload_leaves_the_experiment(content, cause):
    app = upload(start(), "li.csv", LI_HANG)
    before = experiment_of(app)
    upload(app, "bad.csv", content)
    assert cause in app.sidebar.error[0].value
    assert experiment_of(app) == before
    assert len(alphas(app)) == 4


def test_a_rejected_file_can_be_opened_to_choose_the_columns():
    app = upload(start(), "odd.csv", b"id,class\n1,u\n2,u\n5,v\n7,v\n")
    press(app, "Open it and choose the columns")
    run(app.multiselect(key="features").set_value(["id"]))
    assert "Optimal" in text(app)


def test_nothing_is_fitted_until_the_label_is_chosen():
    app = upload(start(), "li.csv", LI_HANG)
    before = experiment_of(app)
    upload(app, "odd.csv", b"a,group,label\n1.5,u,x\n2,u,x\n5,v,x\n7,v,x\n")
    assert "Which column do you want to predict?" in text(app)
    assert "The last column, “label”, has one value, “x”." in text(app)
    assert experiment_of(app) == before
    run(app.sidebar.button(key="candidate 0").click())
    assert experiment_of(app).roles.label == "group"
    assert "Optimal" in text(app)
    assert "Which column" not in text(app)


@pytest.mark.parametrize(("mark", "pay"), [(",", 19125), (".", 19.125)])
def test_a_point_that_could_part_thousands_is_asked_about_and_the_label_is_kept(mark, pay):
    app = upload(start(), "pay.csv", b"won;pay;shop\nja;19.125;a\nja;23.481;b\nnein;94.017;a\n")
    run(app.sidebar.button(key="candidate 1").click())
    assert "“19.125”, in “pay”, could mark decimals or thousands" in text(app)
    experiment = experiment_of(run(app.sidebar.button(key=f"decimal {mark}").click()))
    assert (experiment.roles.label, experiment.dataset().features["pay"][0]) == ("won", pay)


def test_another_label_and_back_restores_the_features():
    app = upload(start(), "c.csv", csv(customers()))
    run(app.multiselect(key="features").set_value(["income", "plan"]))
    before = experiment_of(app).roles
    run(app.selectbox(key="label").set_value("plan"))
    assert experiment_of(app).roles.features == ("income",)
    assert experiment_of(run(app.selectbox(key="label").set_value("class"))).roles == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b'[{"a": 1, "class": "x"}]', "JSON data"), (b'{"format": "margin-lab model"}', "Predict")],
)
def test_other_json_is_refused_as_what_it_is(content, cause):
    assert cause in upload(start(), "some.json", content).sidebar.error[0].value


def test_the_reading_can_be_corrected():
    app = upload(start(), "n.csv", b"10,20,1\n1,2,0\n2,1,0\n5,6,1\n6,5,1\n")
    run(app.switch_page(PAGES["Data"]))
    assert "5 rows" in text(app)
    run(app.selectbox(key="reading header").set_value(1))
    assert list(experiment_of(app).source.table.frame) == ["10", "20", "1"]
    assert "4 rows" in text(app)


def test_a_saved_experiment_reopens():
    experiment = Experiment().with_file("li.csv", LI_HANG).with_settings(kernel="poly", degree=2)
    assert experiment_of(upload(start(), "experiment.json", to_saved(experiment))) == experiment


def test_a_links_settings_wait_for_the_right_file():
    wanted = Experiment().with_file("li.csv", LI_HANG).with_settings(kernel="rbf", C=10.0)
    app = upload(start(wanted), "other.csv", b"x,answer\n0,yes\n2,no\n")
    assert "not the data that the link was made with" in text(app)
    assert experiment_of(upload(app, "li.csv", LI_HANG)) == wanted
