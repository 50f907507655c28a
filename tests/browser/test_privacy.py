"""An upload goes after its tab has closed, on a real server that nobody else visits."""

import io
import json
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil

from tests.browser.driver import Visitor, serve
from tests.ui.host.test_jobs import until

DELAY_SECONDS = 4
MARK = "hushhush"  # in the file's name, in a column's and in a class's


def marked_file(rows):
    random, text = np.random.RandomState(rows), io.StringIO()
    y = random.randint(2, size=rows)
    X = random.randn(rows, 12) + 4 * y[:, None]
    print(f"{MARK} column", *(f"x{index}" for index in range(11)), "class", sep=",", file=text)
    for values, label in zip(X.round(5), y, strict=True):
        print(*values, [f"{MARK} class", "other"][label], sep=",", file=text)
    return text.getvalue().encode()


@contextmanager
def probed(folder, monkeypatch):
    """A server, and a function that lists what it holds of marked files."""

    def traces():
        (folder / "asking").write_text(MARK)
        (folder / "asking").rename(folder / "question")
        until((folder / "answer").exists)
        objects = json.loads((folder / "answer").read_text())
        (folder / "answer").unlink()
        mapped = [part.path for part in psutil.Process(server.process.pid).memory_maps()]
        return objects + [path for path in mapped if path.startswith(str(folder))]

    monkeypatch.setenv("TMPDIR", str(folder))
    command = [sys.executable, str(Path(__file__).with_name("probed_server.py")), str(folder)]
    with serve(f"--server.disconnectedSessionTTL={DELAY_SECONDS}", command=command) as server:
        yield server, traces


def assert_forgotten(traces):
    time.sleep(2 * DELAY_SECONDS)
    for _ in range(10):
        if not (left := traces()):
            return
        time.sleep(2)
    assert not left


def test_the_first_visitors_upload_and_then_the_last_ones_go_unprompted(
    browser, tmp_path, monkeypatch
):
    with probed(tmp_path, monkeypatch) as (server, traces):
        for rows in (40_000, 200):  # on disk, and in memory
            visitor = Visitor(browser).open(server.url).upload(f"{MARK}.csv", marked_file(rows))
            with visitor.page.expect_download():
                visitor.page.get_by_role("button", name="Download CSV").first.click()
            for page in ("Data", "Theory", "Evaluate", "Predict", "Margin"):
                visitor.go(page)
            assert any(trace.startswith(str(tmp_path)) for trace in traces()) == (rows > 200)
            assert traces()
            visitor.close()
            assert_forgotten(traces)


def test_an_open_tab_keeps_a_file_that_a_closed_one_shared(browser, tmp_path, monkeypatch):
    with probed(tmp_path, monkeypatch) as (server, traces):
        leaving, staying = (
            Visitor(browser).open(server.url).upload(f"{MARK}.csv", marked_file(200))
            for _ in range(2)
        )
        leaving.close()
        time.sleep(2 * DELAY_SECONDS)
        assert "200 rows" in staying.go("Data").text()
        staying.close()
        assert_forgotten(traces)


def test_an_upload_goes_though_it_was_still_in_use_at_the_first_collections(
    browser, tmp_path, monkeypatch
):
    with probed(tmp_path, monkeypatch) as (server, traces):
        visitor = Visitor(browser).open(server.url).upload(f"{MARK}.csv", marked_file(200))
        busy = tmp_path / "busy"
        busy.touch()
        visitor.close()
        until((tmp_path / "futile 1").exists)
        until((tmp_path / "futile 2").exists)
        assert traces()
        busy.unlink()
        assert_forgotten(traces)
