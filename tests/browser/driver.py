"""A real server and a visitor in Chromium, for the browser tests and the benchmarks."""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

ROOT = Path(__file__).parents[2]
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
PLOT = ".st-key-margin_plot .js-plotly-plot"
IDLE = '[data-testid="stApp"][data-test-script-state="notRunning"]'
PATIENCE = 60  # seconds
# Streamlit drops the request of a fragment that has left the page, and sends no word of that.
DROPPED_SECONDS = 10

# The script has ended, and what it sent is on the page. Streamlit fetches an element's code when it
# is first needed and shows a skeleton meanwhile, and a chart draws once plotly.js has come.
DRAWN = f"""(async () => {{
    const plots = [...document.querySelectorAll(".margin-lab .plot")];
    const queues = plots.map((plot) => plot.queue);
    await Promise.allSettled([document.fonts.ready, ...queues]);
    return plots.every((plot, index) => plot.queue && plot.queue === queues[index])
        && document.querySelector('{IDLE}') !== null
        && document.querySelector('[data-testid="stSkeleton"]') === null;
}})()"""
# Sliders and tables hold a change back for up to 200 ms. A longer timer in the same page ends after
# theirs on a machine of any speed, and the frames give React its turn before and after.
STAYS_DRAWN = f"""async () => {{
    const pause = (ms) => new Promise((go) => requestAnimationFrame(() => setTimeout(go, ms)));
    await pause(0);
    const before = await {DRAWN};
    for (const ms of before ? [220, 0, 0] : []) await pause(ms);
    return before && await {DRAWN};
}}"""


def launch(playwright):
    path = next(filter(None, map(shutil.which, BROWSERS)))
    return playwright.chromium.launch(executable_path=path, args=["--enable-unsafe-swiftshader"])


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    output: Path

    def log(self):
        return self.output.read_text(encoding="utf-8")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(*flags, command=None, cwd=ROOT, port=None):
    port = port or free_port()
    command = command or [sys.executable, "-m", "streamlit", "run", "app.py"]
    where = ["--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true"]
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        process = subprocess.Popen([*command, *where, *flags], cwd=cwd, stdout=log, stderr=log)
        server = Server(f"http://127.0.0.1:{port}", process, Path(log.name))
        try:
            assert wait_until_listening(process, port), f"The server did not start:\n{server.log()}"
            yield server
        finally:
            process.kill()
            process.wait()


def wait_until_listening(process, port):
    for _ in range(600):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return True
        if process.poll() is not None:
            break
        time.sleep(0.1)
    return False


class Conversation:
    """Whether the server owes the page a run. The page itself looks idle until that has begun."""

    def __init__(self):
        self.messages = 0
        self._request, self._asked, self._begun = None, 0.0, False

    def follow(self, socket):
        self._request = None
        socket.on("framesent", self._note_sent)
        socket.on("framereceived", self._note_received)

    def _note_sent(self, frame):
        self.messages += 1
        if (message := BackMsg.FromString(frame)).HasField("rerun_script"):
            self._request, self._asked, self._begun = message.rerun_script, time.monotonic(), False

    def _note_received(self, frame):
        self.messages += 1
        message = ForwardMsg.FromString(frame)
        if message.HasField("new_session"):
            self._begun = True
        elif self._begun and message.HasField("script_finished"):
            self._begun = False
            if message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                self._request = None

    @property
    def answered(self):
        if self._request is None:
            return True
        overdue = not self._begun and time.monotonic() - self._asked > DROPPED_SECONDS
        return overdue and bool(self._request.fragment_id)


class Visitor:
    def __init__(self, browser, width=1440, height=900, **options):
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.page = self.context.new_page()
        self.page.set_default_timeout(1000 * PATIENCE)
        self.problems = []
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on("console", self._note_message)
        self.page.on("request", self._note_request)
        self.conversation = Conversation()
        self.page.on("websocket", self.conversation.follow)

    def _note_message(self, message):
        # On a deep link, Streamlit looks for its server under the page's path as well as above it.
        probing = "/_stcore/" in message.location.get("url", "")
        software_gl = "GL Driver Message" in message.text or "willReadFrequently" in message.text
        if message.type in ("error", "warning") and not (probing or software_gl):
            self.problems.append(message.text)

    def _note_request(self, request):
        address = urlsplit(request.url)
        if address.scheme in ("http", "https") and address.hostname != "127.0.0.1":
            self.problems.append(f"A request left the host: {request.url}")

    def open(self, url):
        self.page.goto(url)
        # Every page has a button. A script that fails is reported at once, not after a timeout.
        failure = self.page.get_by_test_id("stException")
        self.page.get_by_test_id("stMain").get_by_role("button").or_(failure).first.wait_for()
        assert not failure.count(), failure.inner_text()
        return self.settle()

    def close(self):
        self.context.close()

    def settle(self, frame=None):
        """Wait until each change has been sent, answered and drawn, in the page or in `frame`."""
        idle, deadline = (frame or self.page).locator(IDLE), time.monotonic() + 2 * PATIENCE
        while True:
            assert time.monotonic() < deadline, "The page never came to rest."
            idle.wait_for()
            messages = self.conversation.messages
            if not self.conversation.answered:
                self.page.wait_for_timeout(20)
            elif idle.evaluate(STAYS_DRAWN) and messages == self.conversation.messages:
                return self

    def click(self, text):
        self.page.get_by_text(text, exact=True).locator("visible=true").first.click()
        return self.settle()

    def go(self, title):
        self.page.get_by_role("link", name=title, exact=True).click()
        return self.settle()

    def type(self, label, value):
        box = self.page.get_by_label(label, exact=True)
        box.fill(str(value))
        box.press("Enter")
        return self.settle()

    def double_click(self, x, y):
        """Two clicks 40 ms apart by their own time stamps, however late the page takes them."""
        mouse, now = self.context.new_cdp_session(self.page), time.time()
        self.page.mouse.move(x, y)
        for count in (1, 2):
            for kind in ("mousePressed", "mouseReleased"):
                event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": count}
                mouse.send("Input.dispatchMouseEvent", event | {"timestamp": now + 0.04 * count})
        return self.settle()

    def upload(self, name, content):
        sidebar = self.page.get_by_test_id("stSidebar")
        if not sidebar.locator("input[type=file]").count():
            self.click("Upload")
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            sidebar.locator("input[type=file]").set_input_files(file)
        return self.settle()

    def text(self):
        return (
            self.page.get_by_test_id("stMain")
            .inner_text()
            .replace("\u2060", "")
            .replace("\xa0", " ")
        )

    def table(self, column=None):
        """The visible rows of the first table (with `column`), from its copy for screen readers."""
        heading = self.page.locator("th", has_text=column)
        grid = self.page.get_by_test_id("stDataFrame").filter(has=heading).first
        grid.locator("tbody td").first.wait_for(state="attached")
        self.settle()  # the copy lags behind the canvas
        names = grid.locator("thead th").all_text_contents()
        rows = [row.locator("td").all_text_contents() for row in grid.locator("tbody tr").all()]
        return [dict(zip(names, row, strict=True)) for row in rows]

    def plot(self, expression):
        """Evaluate JavaScript on `plot`, the Margin page's Plotly element."""
        self.page.locator(f"{PLOT} .main-svg").first.wait_for()
        return self.page.locator(PLOT).evaluate(f"plot => {expression}")

    def pixel(self, x, y):
        """Where on the screen the plot shows a point."""
        return self.plot(
            f"""{{
                const box = plot.getBoundingClientRect(), {{xaxis, yaxis}} = plot._fullLayout;
                return [box.left + xaxis._offset + xaxis.l2p({x}),
                        box.top + yaxis._offset + yaxis.l2p({y})];
            }}"""
        )
