"""A stock Firefox, driven over WebDriver BiDi. Playwright needs a patched build of its own."""

import json
import shutil
import subprocess
import time
from contextlib import contextmanager

from websockets.sync.client import connect

from tests.browser.driver import STAYS_DRAWN, free_port, wait_until_listening

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PATIENCE = 90  # seconds


@contextmanager
def firefox(folder):
    """A Tab. The profile and any downloads go in `folder`."""
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "network.dns.disabled": True,  # so that Firefox's own services stay on this machine
    }
    lines = (f"user_pref({json.dumps(pair)[1:-1]});" for pair in preferences.items())
    (folder / "user.js").write_text("\n".join(lines))
    port = free_port()
    flags = ["--headless", "--no-remote", "--profile", folder, f"--remote-debugging-port={port}"]
    process = subprocess.Popen([FIREFOX, *flags])
    try:
        assert wait_until_listening(process, port), "Firefox did not start."
        with connect(f"ws://127.0.0.1:{port}/session", proxy=None, open_timeout=PATIENCE) as socket:
            yield Tab(socket)
    finally:
        process.terminate()
        process.wait()


def wait_for(probe):
    deadline = time.monotonic() + PATIENCE
    while not (found := probe()):
        assert time.monotonic() < deadline, "It never came."
        time.sleep(0.2)
    return found


class Tab:
    def __init__(self, socket):
        self.socket = socket
        self._call("session.new", capabilities={})
        self.context = self._call("browsingContext.create", type="tab")["context"]
        size = {"width": 1440, "height": 900}
        self._call("browsingContext.setViewport", context=self.context, viewport=size)

    def _call(self, method, **parameters):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        answer = json.loads(self.socket.recv(PATIENCE))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self._call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def wait_for(self, expression):
        """The value of JavaScript, once it is true and throws nothing."""

        def probe():
            script = {"expression": f"(async () => JSON.stringify({expression}))()"}
            script["awaitPromise"] = True
            answer = self._call("script.evaluate", target={"context": self.context}, **script)
            return json.loads(answer.get("result", {}).get("value", "null"))

        return wait_for(probe)

    def settle(self):
        self.wait_for(f"await ({STAYS_DRAWN})()")

    def centre(self, selector):
        """Where an element is, once nothing more will come to push it aside."""
        self.wait_for(f"document.querySelector({json.dumps(selector)}) !== null")
        self.settle()
        box = self.wait_for(
            f"document.querySelector({json.dumps(selector)}).getBoundingClientRect()"
        )
        return round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)

    def press(self, start, *path):
        """A click at `start`, or a drag from there along `path`."""
        first, *rest = ({"type": "pointerMove", "x": x, "y": y} for x, y in (start, *path))
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        mouse = {"type": "pointer", "id": "mouse", "actions": [first, down, *rest, up]}
        self._call("input.performActions", context=self.context, actions=[mouse])
