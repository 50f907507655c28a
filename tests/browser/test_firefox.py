import os

import pytest

from svmcore.experiment.formats.link import to_link
from svmcore.experiment.gallery import open_lesson
from tests.browser.driver import IDLE, PLOT
from tests.browser.firefox import FIREFOX, firefox, wait_for


@pytest.mark.skipif(not FIREFOX and not os.environ.get("CI"), reason="It needs Firefox on PATH.")
def test_open_a_link_drag_a_point_and_open_the_report(server, tmp_path):
    verdict = r"/Optimal: \d+ support vectors, margin \d+\.\d+/.exec(document.body.innerText)[0]"
    with firefox(tmp_path) as tab:
        tab.open(f"{server.url}/?{to_link(open_lesson('outlier'))}")
        before, address = tab.wait_for(verdict), tab.wait_for("location.href")
        tab.wait_for(f"document.querySelector('{IDLE} {PLOT} .js-line').getTotalLength() > 100")

        x, y = tab.centre(f"{PLOT} .point:nth-child(6)")  # the outlier: only its class has six
        tab.press((x, y), (x + 20, y), (x + 60, y))
        tab.wait_for(f"location.href !== '{address}' && {verdict} !== '{before}'")
        tab.settle()
        after = tab.wait_for(verdict)

        tab.open(f"{server.url}/evaluate{tab.wait_for('location.search')}")
        tab.press(tab.centre(f"{IDLE} [class*='st-key-download-report'] button"))
        report = tmp_path / "report.html"
        wait_for(lambda: report.exists() and report.read_bytes().rstrip().endswith(b"</html>"))
        tab.open(report.as_uri())
        assert tab.wait_for(verdict) == after
        tab.wait_for("document.querySelectorAll('.js-plotly-plot .point').length >= 11")
