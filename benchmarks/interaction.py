"""In Chromium: how soon a changed control shows in the plot, and how well a drag is followed."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from benchmarks.harness import Row, run
from benchmarks.servers import MOONS, plain_server
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.link import to_link
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import Generated
from tests.browser.driver import Visitor, launch, serve

CHANGES = 20
WARM_UP = 3
DRAG_SECONDS = 5

# From the Enter key to the end of the first frame that is painted with a new f(x).
STOPWATCH = """() => {
    const traces = () => document.querySelector(".js-plotly-plot")?._fullData;
    const data = () => traces()?.find((trace) => trace.customdata)?.customdata[0].join();
    const before = data();
    const limit = new Promise((_, fail) => setTimeout(fail, 20000, "The plot did not change."));
    const lap = new Promise((done) => document.addEventListener("keydown", (key) => {
        const look = () => data() && data() !== before
            ? setTimeout(() => done(performance.now() - key.timeStamp))
            : requestAnimationFrame(look);
        requestAnimationFrame(look);
    }, { once: true, capture: true }));
    window.lap = Promise.race([lap, limit]);
}"""

COUNTER = """{
    let last;
    window.updates = 0;
    const look = () => {
        const boundary = plot._fullData.find((trace) => trace.name === "Boundary");
        const line = plot.querySelector(`.trace${boundary?.uid} .js-line`);
        const path = line?.getAttribute("d");
        if (path && last && path !== last) window.updates += 1;
        last = path;
        requestAnimationFrame(look);
    };
    requestAnimationFrame(look);
}"""


def change_times(browser: Browser, urls: list[str]) -> list[float]:
    """Each page's median, in ms. The pages take turns, and no value of C comes twice."""
    visitors = [Visitor(browser) for _ in urls]
    times: list[list[float]] = [[] for _ in urls]
    for visitor, url in zip(visitors, urls, strict=True):
        visitor.page.goto(url)
        visitor.page.locator(".js-plotly-plot .main-svg").first.wait_for()
    for C in np.geomspace(0.3, 30, WARM_UP + CHANGES):
        for visitor, laps in zip(visitors, times, strict=True):
            box = visitor.page.get_by_label("Exact C", exact=True)
            box.fill(f"{C:.3f}")
            visitor.settle().page.evaluate(STOPWATCH)
            box.press("Enter")
            laps.append(visitor.page.evaluate("window.lap"))
            visitor.settle()
    for visitor in visitors:
        visitor.close()
    return [median(laps[WARM_UP:]) for laps in times]


def drag_rate(browser: Browser, url: str, kernel: str) -> float:
    """Frames a second that show a new boundary, while a support vector moves to and fro."""
    experiment = Experiment(Generated(size=50), Settings(kernel))
    visitor = Visitor(browser).open(f"{url}?{to_link(experiment)}").click("Edit points")
    visitor.plot(COUNTER)
    rings = "plot._fullData.find(trace => trace.name === 'Support vector')"
    start = np.array(visitor.pixel(*visitor.plot(f"[{rings}.x[0], {rings}.y[0]]")))
    middle = np.array(visitor.pixel(2, 1))  # of the gap between the blobs
    visitor.page.mouse.move(*start)
    visitor.page.mouse.down()
    began = time.perf_counter()
    while (seconds := time.perf_counter() - began) < DRAG_SECONDS:
        visitor.page.mouse.move(*start + (middle - start) * (0.2 + abs(seconds % 2 - 1)))
        time.sleep(1 / 120)
    drawn = visitor.page.evaluate("window.updates")
    visitor.close()
    return float(drawn / DRAG_SECONDS)


def measure(data: Path | None) -> Iterator[Row]:
    with sync_playwright() as playwright, serve() as app, plain_server() as plain:
        browser = launch(playwright)
        ours, theirs = change_times(browser, [f"{app.url}?{MOONS}", plain.url])
        yield Row(
            "A control changed, to the new plot in Chromium, 300 points",
            "at most 0.5× a plain page's time",
            f"{ours / theirs:.2f}× ({ours:.0f} ms against {theirs:.0f} ms)",
            ours <= theirs / 2,
        )
        linear, rbf = (drag_rate(browser, app.url, kernel) for kernel in ("linear", "rbf"))
        yield Row(
            "Dragging among 50 points",
            "at least 10 boundary updates a second",
            f"{linear:.1f} (linear), {rbf:.1f} (RBF)",
            min(linear, rbf) >= 10,
        )


if __name__ == "__main__":
    run(measure)
