"""What is drawn is true: judged on the SVG, since a figure's data can be right while it is not."""

import random

import pytest

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.link import to_link
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import Example, Generated
from tests.browser.driver import PLOT

MOONS = Experiment(Generated("moons", size=40), Settings("rbf", hard=False))
STEPS = 2  # on each page, after the change that takes the margin lines away and back

# Every mark and word of each plot. A page load costs seconds, so each step is compared with its
# figures drawn on blank elements, and the end of each walk with a real load.
PICTURES = """async (anew) => {
    const marks = (plot) => [...plot.querySelectorAll(".main-svg :is(path, text, image)")]
        .filter((mark) => !mark.closest(".hoverlayer, defs"))
        .filter((mark) => mark.getBBox().width + mark.getBBox().height > 0)
        .map((mark) => ["d", "transform", "x", "y", "href"].map((name) => mark.getAttribute(name))
            + [mark.style.fill, mark.style.stroke, mark.style.strokeDasharray, mark.textContent])
        .map((mark) => mark.replace(/url\\(.*?\\)/, "pattern"))  // whose name is random
        .sort();
    const pictures = [];
    for (const plot of document.querySelectorAll(".margin-lab .plot")) {
        await plot.queue;
        const twin = document.body.appendChild(document.createElement("div"));
        const figure = () => structuredClone({ data: plot.data, layout: plot.layout });
        // Twice, as the chart does for equal scales: the first drawing only finds the margins.
        if (anew) await Plotly.newPlot(twin, figure()).then(() => Plotly.react(twin, figure()));
        pictures.push(marks(anew ? twin : plot));
        Plotly.purge(twin);
        twin.remove();
    }
    return pictures;
}"""


def pictures(visitor, anew=False):
    visitor.page.locator(".js-plotly-plot .main-svg").first.wait_for()
    return visitor.settle().page.evaluate(PICTURES, anew)


def assert_same(walked, fresh):
    for first, second in zip(walked, fresh, strict=True):
        assert first == second, [mark[:150] for mark in sorted({*first} ^ {*second})[:8]]


def change(visitor, chance):
    match chance.randrange(4):
        case 0:
            visitor.click(chance.choice(["Linear", "Polynomial", "RBF"]))
        case 1:
            visitor.click("Standardise")
        case 2:
            visitor.type("Spread", chance.choice([0.3, 2, 4]))
        case 3:
            visitor.type("Exact C", chance.choice([0.02, 0.5, 300]))


@pytest.mark.parametrize(
    ("page", "view"),
    [
        ("", {"tab": "decisions"}),
        ("", {"plot": "margin"}),
        ("theory", {"tab": "answer"}),
        ("theory", {"tab": "rounds"}),
        ("theory", {"tab": "sweep"}),
        ("evaluate", {}),
        ("predict", {}),
    ],
    ids=str,
)
def test_the_picture_after_a_walk_equals_a_fresh_load(visit, page, view):
    visitor = visit(f"{page}?{to_link(MOONS.with_view(**view))}")
    chance = random.Random(f"{page}{view}")
    assert all(pictures(visitor))
    for C in (0.01, 1):  # the margin lines vanish, and come back
        assert_same(pictures(visitor.type("Exact C", C)), pictures(visitor, anew=True))
    for _ in range(STEPS):
        change(visitor, chance)
        assert_same(pictures(visitor), pictures(visitor, anew=True))
    walked = pictures(visitor)
    assert_same(walked, pictures(visitor.open(visitor.page.url)))


def test_the_axes_follow_the_solvers_rounds(visit):
    iris = Experiment.on_table(Example()).with_view(tab="rounds")
    visitor = visit(f"theory?{to_link(iris)}")
    pictures(visitor)
    visitor.page.get_by_test_id("stMain").get_by_role("slider").press("End")
    assert_same(pictures(visitor), pictures(visitor, anew=True))
    assert visitor.page.locator(".js-plotly-plot").first.evaluate(
        """plot => {
            const [low, high] = plot._fullLayout.yaxis.range;
            return high > 2 && plot._fullData.every(t => t.y.every(y => low < y && y < high));
        }"""
    )


def test_each_point_is_drawn_on_its_own_sides_shading(visit):
    visitor = visit(f"?{to_link(Experiment(Generated('overlap', size=140), Settings('rbf')))}")
    strays = visitor.plot(
        """{
            const hue = (mark) => mark.style.fill;
            const regions = [...plot.querySelectorAll(".scatterlayer .js-fill")];
            const points = [...plot.querySelectorAll(".scatterlayer .point")]
                .filter((point) => regions.some((region) => hue(region) === hue(point)));
            const strays = points.filter((point) => {
                const { e: x, f: y } = point.transform.baseVal[0].matrix;
                const under = regions.filter((region) => region.isPointInFill({ x, y }));
                return !under.length || under.some((region) => hue(region) !== hue(point));
            });
            return [strays.length, points.length];
        }"""
    )
    assert strays == [0, 140]


def test_a_crowd_is_drawn_without_webgl_and_after_a_failed_load(visit):
    def hinder(page):
        page.add_init_script(
            """const real = HTMLCanvasElement.prototype.getContext;
            HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
                return kind.includes("webgl") ? null : real.call(this, kind, ...rest);
            };"""
        )
        page.route("**/plotly.min.js", lambda route: route.abort(), times=1)

    visitor = visit(f"?{to_link(Experiment(Generated(size=1200)))}", prepare=hinder)
    assert visitor.plot("plot.querySelectorAll('.scatterlayer .point').length") > 1200
    assert "ERR_FAILED" in visitor.problems.pop()
    assert "needs WebGL" in visitor.click("Landscape").text()
    visitor.click("Data view").page.locator(f"{PLOT} .scatterlayer .point").first.wait_for()
