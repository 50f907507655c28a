import json

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.link import from_link, to_link
from svmcore.experiment.gallery import open_lesson
from tests.ui.visitor import LI_HANG, experiment_of, run, start, text, upload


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


def test_switching_the_source_and_back_loses_nothing():
    app = upload(start(), "li.csv", LI_HANG)
    before = experiment_of(run(app.segmented_control(key="kernel").set_value("rbf")))
    for kind in ("Example", "Draw", "Generate", "Upload"):
        run(app.segmented_control(key="source").set_value(kind))
    assert experiment_of(app) == before


def test_data_that_came_in_a_link_stays_in_the_address_and_no_other_does():
    app = start(query=to_link(Experiment().with_file("li.csv", LI_HANG), share_upload=True).query)
    run(app.segmented_control(key="kernel").set_value("rbf"))
    assert from_link(app.query_params)[0] == experiment_of(app)
    assert "content" not in upload(app, "mine.csv", LI_HANG + b"9,9,yes\n").query_params


def test_a_link_opens_its_tab():
    app = start(Experiment().with_view(tab="certificate"))
    assert "Worst KKT violation" in text(app)
