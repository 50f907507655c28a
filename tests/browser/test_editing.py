from urllib.parse import parse_qsl, urlsplit

import pytest

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.link import from_link, to_link
from svmcore.experiment.gallery import open_lesson
from svmcore.experiment.sources import Drawn
from tests.browser.driver import PLOT, Visitor, free_port, serve

LI_HANG = f"?{to_link(open_lesson('li-hang').with_view(lesson=None))}"
BLANK = f"?{to_link(Experiment(Drawn()))}"
NAMES = "plot.data.map(trace => trace.name)"


def points(visitor):
    """The drawing, as the address bar has it."""
    query = dict(parse_qsl(urlsplit(visitor.settle().page.url).query))
    return from_link(query)[0].source


def alpha(visitor):
    rows = sorted(visitor.settle().table("α"), key=lambda row: int(row["Row"]))
    return [float(row["α"]) for row in rows]


def pair_alpha(first, second):
    """α of two lone support vectors: 2 over their squared distance."""
    return 2 / sum((a - b) ** 2 for a, b in zip(first, second, strict=True))


def test_add_drag_flip_delete_and_undo(visit):
    visitor = visit(LI_HANG).click("Edit points")
    mouse, corner = visitor.page.mouse, visitor.pixel(1, 1)

    mouse.click(*visitor.pixel(2, 2))
    added = points(visitor).points[3]
    assert added == pytest.approx((2, 2), abs=0.02)
    value = pair_alpha(added, (1, 1))
    assert alpha(visitor) == pytest.approx([0, 0, value, value])
    assert "Previous boundary" in visitor.plot(NAMES)

    mouse.move(*visitor.pixel(*added))
    mouse.down()
    mouse.move(*visitor.pixel(2.5, 1.5), steps=8)
    mouse.up()
    moved = points(visitor).points[3]
    assert moved == pytest.approx((2.5, 1.5), abs=0.02)
    value = pair_alpha(moved, (1, 1))
    assert alpha(visitor) == pytest.approx([0, 0, value, value])

    visitor.click("Flip")
    mouse.click(*visitor.pixel(*moved))
    assert points(visitor).labels == (1, 1, 0, 0)

    visitor.click("Delete")
    mouse.click(*visitor.pixel(*moved))
    assert alpha(visitor) == pytest.approx([0.25, 0, 0.25])

    assert points(visitor.click("Clear")).points == ()
    assert visitor.pixel(1, 1) == pytest.approx(corner, abs=0.5)
    for _ in range(4):
        visitor.click("Undo")
    assert points(visitor).points[3] == added


def test_the_boundary_follows_a_drag_into_overlap_and_back(visit):
    visitor = visit(f"?{to_link(open_lesson('outlier'))}")  # it opens with editing on
    mouse, corner = visitor.page.mouse, visitor.pixel(0, 0)
    mouse.move(*visitor.pixel(1.5, 2))
    mouse.down()
    mouse.move(*visitor.pixel(0.3, 1.5), steps=6)
    visitor.page.get_by_text("No hard margin exists").first.wait_for()
    assert "In both hulls" in visitor.settle().plot(NAMES)
    assert visitor.pixel(0, 0) == pytest.approx(corner, abs=0.5)
    mouse.move(*visitor.pixel(3, 2), steps=6)
    visitor.page.get_by_text("Optimal").wait_for()
    mouse.up()
    assert points(visitor).points[10] == pytest.approx((3, 2), abs=0.03)


def test_quick_clicks_lose_no_point(visit):
    visitor = visit(BLANK)
    places = [visitor.pixel(x, y) for x in range(-4, 5, 2) for y in (-3, 0, 3)]
    for index, place in enumerate(places):
        visitor.page.mouse.click(*place)
        visitor.page.wait_for_timeout(15 * (index % 5))
    assert len(points(visitor).points) == len(places)
    assert len(points(visitor.click("Undo")).points) == len(places) - 1


def test_touch_on_a_phone(visit):
    visitor = visit(BLANK, width=390, height=844, has_touch=True, is_mobile=True)
    visitor.page.locator(PLOT).scroll_into_view_if_needed()
    visitor.page.touchscreen.tap(*visitor.pixel(2, 2))
    visitor.settle().click("Add −1")
    visitor.page.touchscreen.tap(*visitor.pixel(-2, -2))
    assert points(visitor).labels == (1, 0)

    touch = visitor.context.new_cdp_session(visitor.page)

    def swipe(x, *heights):
        places = [dict(zip("xy", visitor.pixel(x, y), strict=True)) for y in heights]
        for index, place in enumerate(places):
            kind = "touchMove" if index else "touchStart"
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [place]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe(2, 2, 0, -2)
    assert points(visitor).points[0] == pytest.approx((2, -2), abs=0.06)
    assert "Optimal: 2 support vectors" in visitor.text()

    top = visitor.pixel(0, 0)[1]
    swipe(-4, 0, 2, 4)  # on no point, so the page scrolls
    assert len(points(visitor).points) == 2
    assert visitor.pixel(0, 0)[1] < top - 30


def test_snapped_clicks_and_a_double_click_that_only_fits_the_view(visit):
    visitor = visit(BLANK).click("Snap to grid")
    mouse = visitor.page.mouse
    mouse.click(*visitor.pixel(3.2, 2.7))
    mouse.click(*visitor.settle().click("Add −1").pixel(0.9, 1.3))
    assert points(visitor).points == ((3, 3), (1, 1))
    visitor.double_click(*visitor.pixel(-2, 0))
    assert points(visitor).points == ((3, 3), (1, 1))
    assert visitor.plot("plot._fullLayout.yaxis.range") == pytest.approx([0.76, 3.24], abs=0.01)
    assert points(visitor.click("Undo")).points == ((3, 3),)


def test_the_editor_outlives_a_restart_with_the_clicks_made_meanwhile(browser):
    port, visitor = free_port(), Visitor(browser)
    with serve(port=port) as first:
        visitor.open(f"{first.url}/{LI_HANG}").click("Edit points").click("Add −1")
        places = visitor.pixel(1, 2), visitor.pixel(2, 1)
    visitor.page.mouse.click(*places[0])
    visitor.page.get_by_text("Waiting for the server").wait_for()
    with serve(port=port):
        visitor.page.get_by_text("4 points").wait_for()
        visitor.settle().page.mouse.click(*places[1])
        assert points(visitor).labels == (1, 1, 0, 0, 0)
    visitor.close()


def test_the_table_takes_exact_coordinates_by_keyboard(visit):
    visitor = visit(LI_HANG).click("Edit points")
    grid = visitor.page.get_by_test_id("stDataFrame").first.bounding_box()
    visitor.page.mouse.click(grid["x"] + 125, grid["y"] + 50)
    for value in ("2.125", "5"):  # Enter moves down to the next point
        visitor.settle().page.keyboard.press("Enter")
        visitor.page.locator(".gdg-input").fill(value)
        visitor.settle().page.keyboard.press("Enter")
    assert points(visitor).points == ((2.125, 3), (5, 3), (1, 1))
