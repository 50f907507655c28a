import csv
import io

import pytest

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.link import to_link
from svmcore.experiment.gallery import open_lesson
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import Example, Generated
from svmcore.ui.widgets.text import ROW_HEIGHT
from tests.browser.driver import PLOT

RANGES = "[...plot._fullLayout.xaxis.range, ...plot._fullLayout.yaxis.range]"
FOUR_LINES_UP = 900 - 4 * ROW_HEIGHT  # the table's header and three rows
NAMES = "plot.data.map(trace => trace.name)"


def test_the_first_screen_has_the_verdict_the_plot_and_the_top_of_the_table(visit):
    visitor = visit()
    assert "Optimal: 3 support vectors, margin 1.25" in visitor.text()
    assert {"Boundary", "Margin", "Support vector"} <= set(visitor.plot(NAMES))
    assert visitor.page.get_by_test_id("stDataFrame").bounding_box()["y"] < FOUR_LINES_UP
    assert visitor.plot("plot._fullLayout.xaxis._length * plot._fullLayout.yaxis._length") > 350_000


@pytest.mark.parametrize("case", ["iris", "li-hang", "outlier", "zaki"])
def test_a_lesson_or_an_example_leaves_as_much_of_the_table_in_view(visit, case):
    experiment = Experiment.on_table(Example()) if case == "iris" else open_lesson(case)
    table = visit(f"?{to_link(experiment)}").page.get_by_test_id("stTabs").locator(".stDataFrame")
    assert table.bounding_box()["y"] < FOUR_LINES_UP


def test_alpha_is_read_off_the_page_after_an_upload(visit):
    visitor = visit().upload("li.csv", b"a;b;class\r\n3;3;yes\r\n4;3;yes\r\n1;1;no\r\n")
    alpha = {row["Row"]: float(row["α"]) for row in visitor.table()}
    assert alpha == pytest.approx({"1": 0.25, "2": 0, "3": 0.25})
    with visitor.page.expect_download() as download:
        visitor.click("Download CSV")
    rows = csv.DictReader(io.StringIO(download.value.path().read_text(encoding="utf-8-sig")))
    assert {row["Row"]: float(row["α"]) for row in rows} == alpha


def test_selecting_a_row_marks_its_point_and_hover_names_it(visit):
    visitor = visit(f"?{to_link(open_lesson('abu-mostafa').with_view(lesson=None))}")
    assert visitor.table()[0]["Row"] == "3"
    grid = visitor.page.get_by_test_id("stDataFrame").bounding_box()
    visitor.page.mouse.click(grid["x"] + 16, grid["y"] + 50)
    visitor.settle()
    marked = "plot._fullData.filter(t => t.name == 'Selected row').map(t => [t.x[0], t.y[0]])"
    assert visitor.plot(marked) == [[2, 0]]
    visitor.page.mouse.move(*visitor.pixel(2, 0))
    hover = visitor.page.locator(f"{PLOT} .hovertext").text_content()
    assert hover == "Row 3Class +1α = 1f(x) = 1"
    assert visitor.click("RBF").plot(marked) == []  # the table is in another order now


@pytest.mark.parametrize("view", ["Data view", "Margin view"])
def test_zoom_survives_a_change_of_settings(visit, view):
    visitor = visit().click(view)
    whole, mouse = visitor.plot(RANGES), visitor.page.mouse
    mouse.move(*visitor.pixel(-1, 0))
    mouse.down()
    mouse.move(*visitor.pixel(3, 2), steps=5)
    mouse.up()
    zoomed = visitor.settle().plot(RANGES)
    assert zoomed[1] - zoomed[0] < (whole[1] - whole[0]) / 2
    assert visitor.click("Soft").click("RBF").plot(RANGES) == pytest.approx(zoomed, abs=0.3)
    visitor.click("Linear").click("Hard")
    assert visitor.double_click(*visitor.pixel(1, 1)).plot(RANGES) == pytest.approx(whole, abs=0.3)


def test_users_text_stays_text(visit):
    first, second = "![a](http://127.0.0.1:9/a.png)", "<b>%{x}</b> *$a$* :smile: ->"
    content = f"**u** www.a.bc,=1+1,class\n0,0,{first}\n1,0,{first}\n3,3,{second}\n4,4,{second}\n"
    visitor = visit().upload("[x](y).csv", content.encode())
    assert first in visitor.text()
    assert second in visitor.text()
    visitor.plot("0")
    assert visitor.page.locator(f"{PLOT} .xtitle").text_content() == "**u** www.a.bc"
    legend = visitor.page.locator(f"{PLOT} .legendtext").all_text_contents()
    assert any(entry == "<b>%{x}</b> *$…ile: -> (+1)" for entry in legend)
    main = visitor.page.get_by_test_id("stMain")
    for look in (lambda: visitor.click("Edit points"), lambda: visitor.go("Data")):
        look()
        assert main.locator("img, .katex, a[href*='a.bc'], a[href='y']").count() == 0
    assert "[x](y).csv" in visitor.text()


def test_controls_show_the_experiment_after_page_switches_and_new_data(visit):
    visitor = (
        visit().click("Soft").go("Data").click("RBF").click("Hard").go("Margin").type("Seed", 1)
    )
    assert "kernel=rbf&C=1&margin=hard" in visitor.page.url
    for option in ("RBF", "Hard"):
        assert visitor.page.get_by_role("radio", name=option).is_checked()
    pair = visitor.page.get_by_role("combobox", name="Pair of classes")
    for a, b, c in ("abc", "def"):
        visitor.upload("three.csv", f"x,class\n0,{a}\n1,{a}\n4,{b}\n5,{b}\n8,{c}\n9,{c}\n".encode())
        assert pair.input_value() == f"{a} against {b}"


def test_an_emptied_box_keeps_its_value(visit):
    visitor = visit().type("Size", 30).type("Size", "")
    assert visitor.page.get_by_label("Size", exact=True).input_value() == "30"
    assert "size=30&" in visitor.page.url


def test_a_long_fit_leaves_the_page_still_and_can_be_cancelled(visit):
    noisy = Experiment(Generated("overlap"), Settings("rbf", hard=False, C=1e4, gamma=100.0))
    visitor, top = visit(f"?{to_link(noisy)}"), "plot.getBoundingClientRect().top"
    before = visitor.plot(top)
    visitor.page.get_by_label("Size", exact=True).fill("100000")
    visitor.page.keyboard.press("Enter")
    cancel = visitor.page.get_by_role("button", name="Cancel")
    cancel.wait_for()
    assert visitor.plot(top) == before
    cancel.click()
    visitor.page.get_by_text("Solving was cancelled.").wait_for()
    assert "Optimal" in visitor.type("Size", 100).text()


def test_the_margin_is_never_passed_off_as_w_or_its_length(visit):
    visitor = visit(f"?{to_link(open_lesson('li-hang'))}")
    assert "∝ <i>w</i>" in visitor.plot("plot.data.find(trace => trace.name == 'w').text")
    # In the narrowest of boxes, a line breaks wherever it can.
    lines = """name => {
        name.closest('p').style.cssText = 'width: 1px; overflow-wrap: normal; word-break: normal';
        return name.getClientRects().length;
    }"""
    assert visitor.page.locator("p span", has_text="Margin 1/").evaluate(lines) == 1
