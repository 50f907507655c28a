"""A whole class on one server: many light visitors, then three heavy ones among them."""

import asyncio
import io
import json
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.client import Client
from benchmarks.harness import Row, run
from benchmarks.servers import MOONS, peak_memory, plain_server, uploading_server
from svmcore.data.limits import MAX_BYTES, MAX_ROWS
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.link import to_link
from svmcore.experiment.sources import Generated
from svmcore.ui.shell.state import EDITING
from tests.browser.driver import Server, serve

VISITORS = 30
CHANGES = 8
PAUSE_SECONDS = (2, 4)
HOST_MEGABYTES = 690
UPLOAD_TRIALS = 5
LONGEST_SECONDS = 300


@cache
def large_file(seed: int) -> bytes:
    """A CSV just inside the limits on both rows and bytes, with overlapping classes."""
    random = np.random.RandomState(seed)
    y = random.randint(2, size=MAX_ROWS)
    X = random.randn(MAX_ROWS, 30) + 0.5 * y[:, None]
    header = ",".join([*(f"x{index}" for index in range(30)), "class"])
    text = io.BytesIO()
    np.savetxt(
        text, np.column_stack([X, y]), ["%.5f"] * 30 + ["%d"], ",", header=header, comments=""
    )
    assert 0.9 * MAX_BYTES < text.tell() <= MAX_BYTES
    return text.getvalue()


async def _class_of_visitors(server: Server, query: str) -> tuple[list[float], list[str]]:
    """Every change is to a C of its own, so that no cache can answer it."""
    times: list[float] = []
    errors: list[str] = []

    async def visit(seed: int) -> None:
        random = np.random.RandomState(seed)
        await asyncio.sleep(random.uniform(0, PAUSE_SECONDS[1]))
        async with Client(server.url, query) as client:
            for _ in range(CHANGES):
                await asyncio.sleep(random.uniform(*PAUSE_SECONDS))
                times.append(await client.rerun("C", double_value=10 ** random.uniform(-1, 2)))
            errors.extend(client.errors)

    async with Client(server.url, query):  # the first visit pays for the imports
        pass
    async with asyncio.timeout(LONGEST_SECONDS):
        await asyncio.gather(*map(visit, range(VISITORS)))
    return times, errors


async def _uploads_among_drags(server: Server) -> tuple[list[float], float, list[str]]:
    """A dragger's response times, the seconds until all files were solved, and any errors."""
    files, errors = [large_file(seed) for seed in range(3)], []
    times: list[float] = []
    everyone_done = asyncio.Barrier(len(files))

    async def upload(content: bytes) -> None:
        async with Client(server.url) as client:
            await client.upload("large.csv", content)
            errors.extend(client.errors + ["not solved"] * (not client.sees_a_model))
            await everyone_done.wait()  # nobody leaves early to make room

    async with Client(server.url, str(to_link(Experiment(Generated(size=50))))) as dragger:
        await dragger.rerun(EDITING, bool_value=True)
        edit = json.loads(dragger.widgets["margin_plot"][0].json)["edit"]
        began = time.perf_counter()
        uploads = asyncio.gather(*map(upload, files))
        async with asyncio.timeout(LONGEST_SECONDS):
            while not uploads.done():
                edit["points"][0][1] += 0.001
                step = edit | {"sequence": len(times) + 1, "gesture": 1}
                step |= {"done": False, "fit": False}
                move = {"edit": {"client": 1, "base": edit["base"], "steps": [step]}}
                times.append(await dragger.rerun("margin_plot", json_value=json.dumps(move)))
                await asyncio.sleep(0.03)  # the browser's share
            await uploads
    return times, time.perf_counter() - began, errors + dragger.errors


def many_visitors() -> Row:
    with plain_server() as plain:
        theirs = np.median(asyncio.run(_class_of_visitors(plain, ""))[0])
    with serve() as app, peak_memory(app) as peak:
        times, errors = asyncio.run(_class_of_visitors(app, MOONS))
    ours = np.median(times)
    return Row(
        f"{VISITORS} visitors, each changing a control every 2 to 4 s",
        f"median response at most 0.1× a plain page's; no errors; under {HOST_MEGABYTES} MB",
        f"{ours / theirs:.3f}× ({1000 * ours:.0f} ms against {1000 * theirs:,.0f} ms); "
        f"{len(errors)} errors; {peak[0]:.0f} MB",
        bool(ours <= theirs / 10 and not errors and peak[0] < HOST_MEGABYTES),
    )


def large_uploads() -> Row:
    """The peak depends on the order in which the three take their turns, so the worst counts."""
    times, errors, peaks, longest = [], [], [], 0.0
    for _ in range(UPLOAD_TRIALS):
        with uploading_server() as app, peak_memory(app) as peak:
            drags, seconds, failures = asyncio.run(_uploads_among_drags(app))
        times += drags
        errors += failures
        peaks += peak
        longest = max(longest, seconds)
    return Row(
        "Three 50 MB uploads at once, while a fourth visitor drags",
        f"under {HOST_MEGABYTES} MB; the drag never waits a second",
        f"{min(peaks):.0f} to {max(peaks):.0f} MB in {UPLOAD_TRIALS} trials; all solved within "
        f"{longest:.0f} s with {len(errors)} errors; drag answered in "
        f"{1000 * np.median(times):.0f} ms (median), {1000 * max(times):,.0f} ms at worst",
        max(peaks) < HOST_MEGABYTES and max(times) < 1 and not errors,
    )


def measure(data: Path | None) -> Iterator[Row]:
    yield many_visitors()
    yield large_uploads()


if __name__ == "__main__":
    run(measure)
