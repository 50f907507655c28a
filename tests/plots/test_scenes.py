import json
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest

from svmcore.experiment.experiment import LAYERS, Experiment, View
from svmcore.experiment.gallery import GALLERY, open_lesson
from svmcore.experiment.result import Refusal, fit
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import Drawn, Example, Generated
from svmcore.plots import points
from svmcore.plots.decisions import decision_figure
from svmcore.plots.layers import TITLES, layered
from svmcore.plots.style import to_json
from svmcore.plots.views import plots_for, scene_of


def solved(source, **settings):
    experiment = Experiment(source, Settings(**settings))
    return fit(experiment.dataset(), experiment.settings)


def drawn(rows, **settings):
    return solved(
        Drawn(tuple(row[:-1] for row in rows), tuple(row[-1] for row in rows)), **settings
    )


def traces(scene, name):
    return [trace for trace in scene.figure["data"] if trace.get("name") == name]


def level(scene, value):
    (trace,) = (trace for trace in scene.figure["data"] if trace.get("meta") == value)
    vertices = np.column_stack([trace["x"], trace["y"]])
    return vertices[~np.isnan(vertices[:, 0])]


def test_margin_lines_pass_through_the_support_vectors_square_to_w():
    scene = scene_of(drawn([(0, 0, 0), (-1, -1, 0), (2, 2, 1), (3, 3, 1)]), View())
    for value, total in ((-1, 0), (0, 2), (1, 4)):
        assert len(level(scene, value)) >= 2
        assert level(scene, value).sum(axis=1) == pytest.approx(total, abs=1e-9)
    y = scene.figure["layout"]["yaxis"]
    assert (y["scaleanchor"], y["scaleratio"]) == ("x", 1)


def test_a_vertical_boundary_is_drawn():
    boundary = level(scene_of(drawn([(0, 0, 0), (0, 1, 0), (2, 0, 1), (2, 1, 1)]), View()), 0)
    assert boundary[:, 0] == pytest.approx(1)
    assert boundary[:, 1].min() < 0 < 1 < boundary[:, 1].max()


def test_standardised_axes_are_equal_in_the_models_space_with_the_users_ticks():
    rows = [(0, 0, 0), (1, 100, 0), (3, 400, 1), (4, 300, 1)]
    scene, X = scene_of(drawn(rows, standardise=True), View()), np.array(rows)[:, :2]
    assert scene.positions == pytest.approx(X)
    assert scene.figure["layout"]["yaxis"]["scaleratio"] == pytest.approx(np.divide(*X.std(axis=0)))


@pytest.mark.parametrize("kernel", ["poly", "rbf"])
def test_curved_lines_are_level_sets_of_the_reported_model(kernel):
    result = solved(Generated("circles"), kernel=kernel, degree=2, standardise=True)
    scene, solution = scene_of(result, View()), result.pair(0).solution
    for value in (-1, 0, 1):
        vertices = level(scene, value)
        vertices = vertices[(np.abs(vertices) < 3).all(axis=1)]
        assert solution.decision_function(result.to_model(vertices)) == pytest.approx(
            value, abs=0.01
        )
    for row in solution.support:
        offsets = level(scene, solution.y[row]) - scene.positions[row]
        assert np.linalg.norm(offsets, axis=1).min() < 1e-5


def test_no_boundary_is_drawn_when_w_is_zero():
    result = solved(GALLERY["haykin"].source, hard=False)
    for plot in plots_for(result):
        scene = scene_of(result, View(plot))
        assert not traces(scene, "Boundary")
        assert not scene.figure["layout"].get("shapes")
        assert np.isfinite(scene.positions).all()


def test_a_refusal_shows_the_data_the_proof_and_the_hulls():
    refusal = solved(Generated("xor"))
    scene = scene_of(refusal, View())
    assert isinstance(refusal, Refusal)
    assert len(traces(scene, "Convex hull")) == 2
    assert len(traces(scene, "Proof of overlap")[0]["x"]) == np.count_nonzero(refusal.witness)
    (star,) = traces(scene, "In both hulls")
    one_class = refusal.witness * refusal.dataset.y
    assert [*star["x"], *star["y"]] == pytest.approx(one_class @ refusal.X)


def test_hulls_of_points_on_one_line():
    scene = scene_of(drawn([(0, 0, 1), (1, 1, 0), (2, 2, 1), (3, 3, 1)]), View())
    assert len(traces(scene, "Convex hull")) == 2


def test_the_margin_view_of_two_features_is_a_rigid_motion():
    result = solved(Generated(size=40))
    scene = scene_of(result, View("margin"))
    distances = [np.linalg.norm(P[:, None] - P, axis=2) for P in (scene.positions, result.X)]
    assert distances[0] == pytest.approx(distances[1], abs=1e-8)
    lines = [shape["x0"] for shape in scene.figure["layout"]["shapes"] if shape["type"] == "line"]
    assert lines == pytest.approx([-1.25, 0, 1.25], abs=1e-4)


def test_the_margin_view_never_stretches_feature_space():
    result = solved(Generated("moons", size=60), kernel="rbf")
    P, K = scene_of(result, View("margin")).positions, result.model.kernel_(result.X, result.X)
    assert (((P[:, None] - P) ** 2).sum(axis=2) <= 2 - 2 * K + 1e-8).all()


def test_thinning_keeps_support_vectors_and_says_so(monkeypatch):
    monkeypatch.setattr(points, "MAX_DRAWN", 20)
    scene = scene_of(solved(Generated(size=200)), View())
    assert len(traces(scene, "Support vector")[0]["x"]) == 3
    assert scene.notes == ("Drawing 20 of 200 rows, support vectors first.",)


def test_the_histogram_counts_every_row_on_its_own_side_of_the_margin():
    result = solved(Generated())
    negative, positive = decision_figure(result, result.pair(0))["data"]
    assert (negative["y"].sum(), positive["y"].sum()) == (50, 50)
    assert negative["x"].max() < -1 < 1 < positive["x"].min()


def shaded_with(scene, points):
    """The hues under each point, by the even-odd rule that SVG fills with.

    A support vector lies on the edge between two shades of one hue, where the last bit would decide
    whether it is in one, both or neither. So each point is taken a millionth of a pixel aside.
    """
    found = [set() for _ in points]
    x, y = points.T[:, :, None] + 1e-8
    for region in traces(scene, "Region"):
        x0, y0, x1, y1 = region["x"][:-1], region["y"][:-1], region["x"][1:], region["y"][1:]
        with np.errstate(all="ignore"):
            crossed = ((y0 > y) != (y1 > y)) & (x0 + (y - y0) / (y1 - y0) * (x1 - x0) > x)
        for inside in np.flatnonzero(crossed.sum(axis=1) % 2):
            found[inside].add(hue(region["fillcolor"]))
    return found


def hue(colour):
    return colour.rpartition(",")[0]


@pytest.mark.parametrize(
    ("size", "classes", "settings"),
    [
        (140, 2, {"kernel": "rbf"}),
        (300, 2, {"kernel": "rbf", "hard": False, "C": 100.0, "gamma": 300.0}),
        (200, 2, {"kernel": "poly", "degree": 6, "hard": False, "standardise": True}),
        (120, 4, {"kernel": "rbf", "hard": False, "C": 1e4, "gamma": 5.0}),
        (200, 5, {"kernel": "linear", "hard": False}),
    ],
)
def test_every_point_lies_in_the_region_of_its_prediction(size, classes, settings):
    rows = Generated("overlap", size).dataset
    y = rows.y if classes == 2 else np.arange(size) % classes
    X, names = rows.features.to_numpy(), tuple("abcde"[:classes])
    result = solved(Drawn(tuple(map(tuple, X)), tuple(y.tolist()), classes=names), **settings)
    scene = scene_of(result, View())
    hues = [
        hue(trace["marker"]["color"]) for trace in scene.figure["data"] if "customdata" in trace
    ]
    assert shaded_with(scene, X) == [{hues[code]} for code in result.model.predict(result.X)]


def test_the_legend_names_the_margin_only_where_one_is_drawn():
    for C, entries in ((0.01, 0), (1.0, 1)):
        scene = scene_of(solved(Generated("moons"), kernel="rbf", hard=False, C=C), View())
        assert sum(trace["showlegend"] for trace in traces(scene, "Margin")) == entries


def marker_of(name, classes, labels):
    corners = ((0, 0), (4, 0), (0, 4))[: len(labels)]
    scene = scene_of(solved(Drawn(corners, labels, classes=classes)), View())
    (marker,) = (t["marker"] for t in scene.figure["data"] if t["name"].split()[0] == name)
    return marker["color"], marker["symbol"]


def test_a_class_keeps_its_look_when_another_is_absent():
    assert marker_of("c", tuple("abc"), (0, 1, 2)) == marker_of("c", tuple("abc"), (1, 2))


def test_a_class_named_after_a_colour_has_it_alone():
    classes = ("Blue", "other", "RED")
    blue, other, red = (marker_of(name, classes, (0, 1, 2))[0] for name in classes)
    assert (blue, red) == ("rgba(37,133,208,1.0)", "rgba(214,52,44,1.0)")
    assert other not in (blue, red)


@pytest.mark.parametrize("plot", ["data", "margin", "landscape"])
def test_with_every_layer_hidden_only_the_rows_remain(plot):
    result, view = solved(Generated("overlap"), hard=False), View(plot, hidden=LAYERS)
    figure = layered(scene_of(result, view), result, view).figure
    assert [trace["name"] for trace in figure["data"]] == ["−1", "+1"]
    assert not figure["layout"].get("shapes")
    assert tuple(TITLES) == LAYERS


def test_in_a_crowd_only_support_vectors_are_labelled():
    result = solved(Generated(size=200))
    scene = layered(scene_of(result, View()), result, View(numbered=True))
    (labels,) = traces(scene, "Row")
    assert sorted(map(int, labels["text"])) == sorted(result.pair(0).solution.support + 1)
    assert "labelled" in scene.notes[0]


def test_users_text_is_escaped():
    names = ("<b>%{x}</b>", "$a$&"), ("<a href='x'>", "%{y}")
    result = solved(Drawn(((0, 0), (1, 1)), (0, 1), *names))
    for plot in plots_for(result):
        text = to_json(scene_of(result, View(plot)).figure)
        assert not any(name in text for group in names for name in group)


def iris(features):
    dataset = Experiment.on_table(Example()).dataset()
    return replace(dataset, features=dataset.features.iloc[:, :features]), Settings(
        "rbf", hard=False
    )


def lesson(name):
    return open_lesson(name).dataset(), GALLERY[name].settings


@pytest.mark.parametrize(
    ("make", "case"), [(lesson, name) for name in GALLERY] + [(iris, n) for n in (1, 2, 3, 4)]
)
def test_every_view_is_a_valid_plotly_figure(make, case):
    outcome = fit(*make(case))
    for plot in plots_for(outcome):
        figure = scene_of(outcome, View(plot, pair=2)).marking(len(outcome.X) - 1)
        # Theme variables are not colours until the browser fills them in.
        plain = to_json(figure).replace("var(--st-text-color)", "black")
        assert go.Figure(json.loads(plain.replace("var(--st-background-color)", "white"))).data
