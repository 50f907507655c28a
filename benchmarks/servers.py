"""The two servers that are compared: Margin Lab, and a plain page that shows the same."""

import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import psutil

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.link import to_link
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import Generated
from tests.browser.driver import Server, serve

MOONS = str(to_link(Experiment(Generated("moons", 300), Settings("rbf", hard=False))))


def plain_server() -> AbstractContextManager[Server]:
    """It runs outside the project's folder, so with Streamlit's own defaults."""
    command = [sys.executable, "-m", "streamlit", "run", "plain_page.py"]
    return serve("--browser.gatherUsageStats=false", command=command, cwd=Path(__file__).parent)


def uploading_server() -> AbstractContextManager[Server]:
    """Margin Lab, for a client that has no cookies to hold an upload's token."""
    return serve("--server.enableXsrfProtection=false")


@contextmanager
def peak_memory(server: Server) -> Iterator[list[float]]:
    """A list whose one entry is the server's highest resident size so far, in MB."""
    process, peak, over = psutil.Process(server.process.pid), [0.0], threading.Event()

    def watch() -> None:
        while not over.wait(0.05):
            peak[0] = max(peak[0], process.memory_info().rss / 1e6)

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield peak
    finally:
        over.set()
        thread.join()
        # Linux keeps the true peak, which may have fallen between two looks.
        if (status := Path(f"/proc/{process.pid}/status")).exists():
            kilobytes = status.read_text().partition("VmHWM:")[2].split()[0]
            peak[0] = max(peak[0], int(kilobytes) * 1024 / 1e6)
