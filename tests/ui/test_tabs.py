import pytest

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.sources import Drawn, Example, Generated
from tests import samples
from tests.samples import csv, customers, hostile
from tests.ui.visitor import press, run, start, upload, visit

TABS = {
    "evaluate": ["Scores", "Decision", "Compare", "Tuning", "Features", "Rows to review"],
    "predict": ["Type a row", "Score a file", "Training rows"],
}


@pytest.fixture
def app():
    return upload(start(), "customers.csv", csv(customers()))


@pytest.mark.parametrize(
    "experiment",
    [
        Experiment(),
        Experiment(Drawn(((0,), (2,)), (0, 1), ("x",))),
        Experiment(Drawn(((1, 1), (-1, -1), (1, -1), (-1, 1)), (0, 0, 1, 1))).with_settings(
            hard=False
        ),
        Experiment.on_table(Example("iris")).with_settings(kernel="poly"),
        Experiment.on_table(Example("breast_cancer")).with_settings(kernel="rbf"),
    ],
    ids=["generated", "two points", "w is zero", "three classes", "many features"],
)
def test_every_tab_shows_a_result_or_a_reason(experiment):
    app = start(experiment)
    for page, tabs in TABS.items():
        for tab in tabs:
            shown = visit(app, page, tab).tabs[tabs.index(tab)]
            assert shown.subheader or shown.warning or shown.button or shown.file_uploader


@pytest.mark.parametrize("page", TABS)
def test_without_a_model_the_page_offers_the_remedy(page):
    app = visit(start(Experiment(Generated("moons"))), page, TABS[page][0])
    assert not app.tabs
    assert press(app, "Use a soft margin").tabs


def test_hostile_names_are_escaped_wherever_markdown_is_read():
    app = upload(start(), samples.HOSTILE_FILE, csv(hostile()))
    run(app.button(key="candidate 0").click())
    for page, tabs in TABS.items():
        for tab in tabs:
            main = visit(app, page, tab).main
            shown = [e.value for kind in (main.markdown, main.caption, main.header) for e in kind]
            shown += [e.value for e in main.subheader] + [e.proto.delta for e in main.metric]
            shown += [e.label for kind in (main.number_input, main.selectbox) for e in kind]
            for markup in ("![a]", "</script>", "**%", "[label](", ":red[x]", "<b>", "<i>"):
                assert markup not in "\n".join(shown)
