import json
from dataclasses import replace
from html.parser import HTMLParser

import pytest

from svmcore.evaluation.comparison import compare
from svmcore.evaluation.cross_validation import cross_validate
from svmcore.evaluation.importance import measure_importance
from svmcore.evaluation.report import Findings, to_report
from svmcore.evaluation.tuning import tune, tuned_values
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.goal import Goal
from svmcore.experiment.sources import Drawn, Example, Generated
from svmcore.plots.style import escape
from tests import samples
from tests.samples import customers, fitted, hostile, uploaded

POINTS = tuple((x / 3, x % 4) for x in range(24))
EXPERIMENTS = {
    "generated": lambda: Experiment(Generated(size=40)),
    "drawn": lambda: Experiment(Drawn(POINTS, (0,) * 12 + (1,) * 12)).with_settings(kernel="poly"),
    "example": lambda: Experiment.on_table(Example("iris")).with_settings(kernel="rbf", gamma=0.3),
    "upload": lambda: uploaded(customers(), balanced=True),
    "hostile": lambda: uploaded(hostile(), samples.HOSTILE_FILE),
}


class Document(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.figures, self.addresses, self.text = [], [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.figures += [json.loads(value) for name, value in attributes if name == "data-figure"]
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        if self.cdata_elem not in ("script", "style"):
            self.text += data


@pytest.mark.parametrize("name", ["generated", "drawn", "example", "upload"])
def test_the_report_holds_the_scores_and_refers_to_nothing_outside(name):
    experiment = EXPERIMENTS[name]()
    result = fitted(experiment)
    evaluation = cross_validate(result)
    report = Document(to_report(experiment, result, Findings(evaluation)))
    assert f"Cross-validated accuracy{evaluation.scores.accuracy:.1%}" in report.text
    assert len(report.figures) == 7
    assert report.addresses == ["data:,"]


def test_the_report_opens_with_the_gain_and_ends_with_the_mathematics():
    experiment = replace(uploaded(customers()), goal=Goal(10, 5))
    result = fitted(experiment)
    report = Document(to_report(experiment, result, Findings(cross_validate(result))))
    opening = report.text.partition("Which rows to act on")[0]
    assert "whose “class” is likely to be “yes”. Acting on one costs 5" in opening
    assert "for acting on everyone and 0 for no one" in opening
    assert not {"α", "f(x)", "kernel"} & set(opening.split())
    assert report.figures[0]["layout"]["yaxis"]["title"]["text"] == "Held-out profit"
    assert report.text.index("Rows to review") < report.text.index("The mathematics")
    assert "mislabelled" not in report.text


def test_hostile_names_stay_literal_beside_a_goal():
    experiment = replace(uploaded(hostile(classes=2)), goal=Goal(recall=0.8))
    result = fitted(experiment)
    report = Document(to_report(experiment, result, Findings(cross_validate(result))))
    assert not {"img", "i", "a"} & set(report.tags)
    assert "<img" not in json.dumps(report.figures)
    assert "</script>" not in json.dumps(report.figures)


def test_a_report_without_cross_validation_says_so():
    experiment = EXPERIMENTS["generated"]()
    assert "not been cross-validated" in to_report(experiment, fitted(experiment), Findings())


def test_hostile_names_stay_literal_in_a_full_report():
    experiment = EXPERIMENTS["hostile"]()
    search = tune(experiment.dataset(), experiment.settings)
    experiment = experiment.with_settings(**tuned_values(search.winner))
    experiment = replace(experiment, tuned_on=experiment.source_mark)
    result = fitted(experiment)
    importance = measure_importance(result.dataset, result.settings)
    findings = Findings(cross_validate(result), importance, search, compare(result.dataset, False))
    report = Document(to_report(experiment, result, findings))
    assert f"Quote the held-out accuracy under Tuning: {search.test.accuracy:.1%}" in report.text
    assert report.tags.count("script") == 2
    assert not {"img", "i", "a"} & set(report.tags)
    for text in (*samples.HOSTILE_CLASSES, *hostile().columns, samples.HOSTILE_FILE):
        assert text in report.text
    figures = json.dumps(report.figures, ensure_ascii=False)
    assert escape(samples.HOSTILE_CLASSES[1]) in figures
    for markup in ("</script>", "<img", "**%{x}", "%{y}</b>", "$a$"):
        assert markup not in figures
