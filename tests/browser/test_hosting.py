import subprocess
import sys
import zipfile

from hatchling.builders.wheel import WheelBuilder

from tests.browser.driver import ROOT, Visitor, serve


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


def test_a_raised_limit_reaches_the_servers_own(browser, monkeypatch):
    monkeypatch.setenv("MARGIN_LAB_MAX_MEGABYTES", "3")
    content = b"x,class\n" + (b"1" + b" " * 1000 + b",a\n2,b\n") * 2000
    with serve("--server.maxUploadSize=1") as server:
        visitor = Visitor(browser).open(server.url).upload("wide.csv", content)
        visitor.page.get_by_text("wide.csv: 4,000 rows").wait_for()
        visitor.close()
