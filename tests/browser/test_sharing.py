import functools
import http.server
import threading

import pytest
from playwright.sync_api import expect

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.link import Link, to_link
from svmcore.experiment.gallery import open_lesson
from tests.browser.driver import PLOT, ROOT, Visitor, serve

CSV = b"height,weight,class\n3,3,yes\n4,3,yes\n1,1,no\n0,1,no\n"


def shared_link(visitor):
    return visitor.page.get_by_test_id("stPopoverBody").locator("code").inner_text()


@pytest.mark.parametrize("page", ["", *sorted(path.stem for path in ROOT.glob("pages/*.py"))])
def test_a_link_to_any_page_can_be_a_servers_first_request(visit, page):
    with serve() as cold:
        visitor = visit(f"{cold.url}/{page}?{to_link(open_lesson('li-hang'))}")
        assert visitor.page.title() == f"{page.capitalize() or 'Margin'} · Margin Lab"
        assert visitor.page.get_by_test_id("stException").count() == 0
        assert "2 support vectors, margin 1.414" in visitor.go("Margin").text()
        assert cold.log().strip().endswith(cold.url)  # nothing was logged after the greeting
        visitor.close()


def test_a_link_round_trips_into_a_second_browser(visit):
    first = visit().click("RBF").click("Soft").type("Exact C", 12.5).click("Edit points")
    first.page.mouse.click(*first.pixel(2, -1))
    table = first.settle().table("α")
    link = shared_link(first.go("Data").click("Share"))
    assert link == first.page.url
    assert "/data?" in link
    assert "kernel=rbf&C=12.5" in link
    second = visit(link)
    assert "101 rows" in second.text()
    assert second.go("Margin").table("α")[:3] == table[:3]


def test_reload_back_and_forward(visit):
    visitor = visit().click("RBF").type("Seed", 3)
    verdict = visitor.page.get_by_text("Optimal").inner_text()
    visitor.open(visitor.page.url)
    assert visitor.page.get_by_text("Optimal").inner_text() == verdict
    linear = visitor.click("Linear").page.get_by_text("Optimal").inner_text()
    assert linear != verdict
    visitor.page.go_back()
    assert visitor.settle().page.get_by_text("Optimal").inner_text() == verdict
    visitor.page.go_forward()
    assert visitor.settle().page.get_by_text("Optimal").inner_text() == linear


def test_an_upload_is_shared_only_on_request(visit):
    first = visit().upload("people.csv", CSV).click("Hard")
    table = first.table()
    without = shared_link(first.click("Share"))
    with_data = shared_link(first.click("Put my data in the link"))
    assert first.page.get_by_text("This link contains your data").is_visible()
    assert "content=" not in first.page.url + without
    assert visit(with_data).table() == table
    asked = visit(without)
    assert "Upload the file “people.csv”" in asked.text()
    assert asked.upload("people.csv", CSV).table() == table

    with first.page.expect_download() as download:
        first.click("Save the experiment")
    assert visit().upload("experiment.json", download.value.path().read_bytes()).table() == table


def test_under_a_sub_path_inside_an_iframe(browser, tmp_path):
    with serve("--server.baseUrlPath=lab/one") as server:
        address = f"{server.url}/lab/one/data?{to_link(open_lesson('li-hang'))}"
        iframe = f'<iframe src="{address}" width=1400 height=860></iframe>'
        (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{iframe}')
        files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
        with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as host:
            threading.Thread(target=host.serve_forever, daemon=True).start()
            visitor = Visitor(browser)
            visitor.page.goto(f"http://127.0.0.1:{host.server_port}/")
            frame = visitor.page.frame_locator("iframe")
            frame.get_by_text("3 rows and 3 columns").wait_for()
            frame.get_by_role("link", name="Margin", exact=True).click()
            frame.locator(f"{PLOT} .legend").wait_for()
            visitor.close()
            host.shutdown()
    assert visitor.problems == []


def test_back_restores_data_that_the_address_does_not_hold(visit):
    visitor = visit().upload("people.csv", CSV)
    uploaded = visitor.table()
    visitor.click("Edit points").page.mouse.click(*visitor.pixel(2, 1.5))
    edited = visitor.settle().table("α")
    assert "points=" not in visitor.page.url
    visitor.click("Gallery").click("Li Hang: three points").upload("other.csv", CSV + b"7,7,no\n")
    for _ in range(3):  # choosing Upload went to the earlier file first
        visitor.page.go_back()
        visitor.settle()
    assert visitor.click("Edit points").table("α") == edited
    visitor.page.go_back()
    assert visitor.settle().click("Edit points").table() == uploaded


def test_the_open_tab_is_in_the_link(visit):
    link = visit().go("Theory").click("Check my answer").page.url
    expect(visit(link).page.get_by_label("Your α", exact=True)).to_be_visible(timeout=60_000)


def test_back_to_a_link_that_does_not_fit_its_file_asks_for_the_file(visit):
    query = to_link(Experiment().with_file("people.csv", CSV)).query
    visitor = visit(f"?{Link(query | {'label': '9'})}")
    visitor.click("Generate").upload("other.csv", CSV + b"7,7,no\n")
    for _ in range(2):  # the first try meets the link's columns, and is refused
        visitor.upload("people.csv", CSV)
    assert "content=" not in visitor.page.url
    assert "file=people.csv" in visitor.page.url
    for _ in range(10):
        if "label=9&" in visitor.page.url and query["check"] in visitor.page.url:
            break
        visitor.page.go_back()
        visitor.settle()
    assert "Upload the file “people.csv”" in visitor.text()
