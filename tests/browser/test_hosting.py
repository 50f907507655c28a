import asyncio
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from hatchling.builders.wheel import WheelBuilder

from benchmarks.client import Client
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.link import to_link
from svmcore.experiment.sources import Generated
from tests.browser.driver import ROOT, Visitor, serve
from tests.ui.host.test_jobs import until

MOONS = to_link(Experiment(Generated("moons", 300)).with_settings(hard=False))


def test_importing_the_library_loads_no_interface():
    code = "import svmcore, sys; print(sorted({'streamlit', 'plotly'} & set(sys.modules)))"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.strip() == "[]"


def test_the_wheels_command_starts_the_themed_app_elsewhere(browser, tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    site, elsewhere = tmp_path / "site", tmp_path / "elsewhere"
    zipfile.ZipFile(wheel).extractall(site)
    elsewhere.mkdir()
    code = (
        f"import sys; sys.path.insert(0, {str(site)!r}); from importlib.metadata import *; "
        f"(found,) = distributions(path=[{str(site)!r}]); found.entry_points['margin-lab'].load()()"
    )
    with serve(command=[sys.executable, "-c", code], cwd=elsewhere) as server:
        visitor = Visitor(browser).open(server.url)
        assert visitor.plot("plot._fullLayout.font.color") == "#1d2430"
        assert "100 rows" in visitor.go("Data").text()
        visitor.close()


def test_a_download_outlasts_other_visitors_runs():
    async def fetch_late(url):
        async with Client(url) as client, Client(url) as other:
            address = await client.prepare("download alphas.csv")
            for _ in range(3):
                await other.rerun()
            return requests.get(address, timeout=60)

    with serve() as server, ThreadPoolExecutor(1) as thread:  # Playwright has this thread's loop
        assert "α" in thread.submit(asyncio.run, fetch_late(server.url)).result().content.decode()


@pytest.fixture
def checkout(tmp_path):
    """A copy of the app, whose files can be changed under its server."""
    for name in ("svmcore", "pages", ".streamlit"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "app.py", tmp_path)
    return tmp_path


def append(path, text):
    with path.open("a", encoding="utf-8") as file:  # so that a watcher never finds it empty
        file.write(text)


def test_a_raised_limit_reaches_the_servers_own_and_outlasts_an_edit_of_its_config(
    browser, checkout, monkeypatch
):
    monkeypatch.setenv("MARGIN_LAB_MAX_MEGABYTES", "3")
    content = b"x,class\n" + (b"1" + b" " * 1000 + b",a\n2,b\n") * 2000
    with serve("--server.maxUploadSize=1", cwd=checkout) as server:
        visitor = Visitor(browser).open(server.url)
        append(checkout / ".streamlit/config.toml", "\n# edited\n")
        until(lambda: "[server] config option" in server.log())
        visitor.upload("wide.csv", content).page.get_by_text("wide.csv: 4,000 rows").wait_for()
        visitor.close()


def test_a_push_reaches_old_and_new_visitors_whole(browser, checkout):
    with serve(cwd=checkout) as server:
        earlier = Visitor(browser).open(f"{server.url}/?{MOONS}")
        append(checkout / "svmcore/wording.py", 'NEWS = "Fresh from the push"\n')
        for page in ("app.py", "pages/data.py"):
            news = "from svmcore.wording import NEWS\nimport streamlit\nstreamlit.text(NEWS)\n"
            append(checkout / page, news)
        later = Visitor(browser).open(server.url)
        assert "Fresh from the push" in later.text()
        assert later.plot("plot.data.length")
        assert "Fresh from the push" in earlier.go("Data").text()
        assert "300 rows" in earlier.text()
        assert "Traceback" not in server.log()
        for visitor in (earlier, later):
            visitor.close()
