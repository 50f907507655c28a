"""Figures to take away, and the compact view for a course page."""

import math
import re
import struct
from xml.etree import ElementTree

import numpy as np
import pytest

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.link import to_link
from svmcore.experiment.gallery import open_lesson
from svmcore.experiment.sources import Drawn, Generated
from tests.browser.driver import PLOT

LI_HANG = to_link(open_lesson("li-hang"))


def downloaded(visitor, label):
    with visitor.page.expect_download() as download:
        visitor.click(label)
    return download.value.path().read_bytes()


def test_downloads_have_large_type_and_the_chosen_layers(visit):
    visitor = visit(f"?{LI_HANG}").click("Figure").click("Row labels").click("Margins")
    assert "hidden=margins&numbered=yes" in visitor.page.url
    svg = ElementTree.fromstring(downloaded(visitor, "Download SVG"))
    texts = [text for text in svg.findall(".//{*}text") if text.text]
    assert {"Boundary", "Support vector"} <= {text.text for text in texts}
    assert "Margin" not in {text.text for text in texts}
    labels = svg.findall(".//{*}g[@class='textpoint']/{*}text")
    assert {"1", "2", "3"} <= {label.text for label in labels}
    sizes = [float(re.search(r"font-size: ([\d.]+)", text.get("style"))[1]) for text in texts]
    assert min(sizes) > float(svg.get("height")) / 32
    assert struct.unpack(">II", downloaded(visitor, "Download PNG")[16:24]) == (2880, 1800)


def overlapping(labels):
    boxes = labels.evaluate_all(
        "all => all.filter(one => one.textContent).map(one => one.getBoundingClientRect().toJSON())"
    )
    spans = np.array([[box["x"], box["y"], box["width"], box["height"]] for box in boxes])
    low, size = spans[:, :2], spans[:, 2:]
    ink = size * [1, 0.7]  # a line of text is taller than its digits
    middle = low + size / 2
    near = np.abs(middle[:, None] - middle) < (ink[:, None] + ink) / 2
    return len(boxes), int(np.triu(near.all(axis=2), 1).sum())


def test_crowded_labels_keep_clear_of_each_other_on_screen_and_on_a_slide(visit, tmp_path):
    visitor = visit(f"?{to_link(Experiment(Generated(size=60)).with_view(numbered=True))}")
    visitor.plot("0")
    shown, clashes = overlapping(visitor.settle().page.locator(f"{PLOT} .textpoint text"))
    assert clashes == 0
    assert shown >= 50
    (tmp_path / "slide.svg").write_bytes(downloaded(visitor.click("Figure"), "Download SVG"))
    visitor.page.goto((tmp_path / "slide.svg").as_uri())
    shown, clashes = overlapping(visitor.page.locator(".textpoint text"))
    assert clashes == 0
    assert shown >= 40


def test_a_label_keeps_clear_of_the_name_of_the_arrow(visit):
    points = ((0, 1), (1, 3), (-1, 2), (2, 0), (3, 1), (1, -1), (0.5, 1.5))  # the last is on it
    drawn = Experiment(Drawn(points, (1, 1, 1, 0, 0, 0, 0))).with_settings(hard=False)
    visitor = visit(f"?{to_link(drawn.with_view(numbered=True))}", width=390)
    assert overlapping(visitor.page.locator(f"{PLOT} .textpoint text")) == (8, 0)


def test_labels_in_3d_keep_clear_after_a_turn_and_on_a_slide(visit, tmp_path):
    def assert_clear(labels):
        labels.first.wait_for()
        shown, clashes = overlapping(labels)
        assert clashes == 0
        assert shown >= 20

    moons = Experiment(Generated("moons", size=50)).with_settings(kernel="rbf", hard=False)
    visitor = visit(f"?{to_link(moons.with_view(numbered=True, plot='landscape'))}")
    page, camera = visitor.page, "plot._fullLayout.scene._scene.getCamera().eye"
    assert_clear(page.locator(f"{PLOT} .annotation-text"))

    before, box = visitor.plot(camera), page.locator(PLOT).bounding_box()
    page.mouse.move(box["x"] + 100, box["y"] + 200)
    page.mouse.down()
    page.mouse.move(box["x"] + 250, box["y"] + 240, steps=3)
    page.mouse.up()
    turned = visitor.settle().plot(camera)
    assert turned != pytest.approx(before, abs=0.1)
    assert_clear(page.locator(f"{PLOT} .annotation-text"))
    # Plotly scales a notch of the wheel by the time since its last frame, and so may ignore one.
    visitor.plot(f"plot.addEventListener('wheel', () => (plot.wheeled = {camera}))")
    for _ in range(20):
        page.mouse.wheel(0, -120)
        nearer = visitor.settle().plot("plot.wheeled")
        if nearer != pytest.approx(turned, abs=0.05):
            break
    assert visitor.plot(camera) == pytest.approx(nearer, abs=0.01)  # new labels leave it there
    assert math.hypot(*nearer.values()) < math.hypot(*turned.values()) - 0.01
    assert visitor.type("Exact C", 3).plot(camera) == pytest.approx(nearer, abs=0.01)

    (tmp_path / "slide.svg").write_bytes(downloaded(visitor.click("Figure"), "Download SVG"))
    page.goto((tmp_path / "slide.svg").as_uri())
    assert_clear(page.locator(".annotation-text"))


def test_the_copied_iframe_shows_a_plot_that_can_be_dragged(visit, server):
    visitor = visit(f"data?{LI_HANG}", permissions=["clipboard-read", "clipboard-write"])
    page = visitor.click("Share").click("Embed in a web page").click("Copy").page
    snippet = page.evaluate("navigator.clipboard.readText()")
    course = f'<link rel="icon" href="data:,"><body style="margin: 0">{snippet}'
    page.route("**/course", lambda route: route.fulfill(body=course, content_type="text/html"))
    page.goto(f"{server.url}/course")
    frame = page.frame_locator("iframe")
    frame.get_by_text("margin 1.414").wait_for()
    visitor.settle(frame)
    point = frame.locator(f"{PLOT} .point").first.bounding_box()
    assert page.locator("iframe").bounding_box()["width"] == 700
    assert frame.get_by_test_id("stSidebar").count() == 0
    assert frame.get_by_test_id("stMain").evaluate("main => main.scrollHeight <= main.clientHeight")

    x, y = point["x"] + point["width"] / 2, point["y"] + point["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 60, y - 60, steps=3)
    page.mouse.up()
    frame.get_by_text(re.compile(r"margin 1\.[01]")).wait_for()
    visitor.settle(frame)
    frame.get_by_role("button", name="Undo").click()
    frame.get_by_text("margin 1.414").wait_for()
