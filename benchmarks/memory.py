"""The server's peak memory under the most demanding visits that are within the limits.

Each visitor waits for their model, opens every tab of every page, and takes every download.
Nobody leaves early to make room.
"""

import asyncio
import io
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.client import Client
from benchmarks.crowd import HOST_MEGABYTES
from benchmarks.harness import Row, run
from benchmarks.servers import peak_memory, uploading_server
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.link import to_link
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import Generated

LONGEST_SECONDS = 900
PAGES = ("data", "theory", "evaluate", "predict", "")  # the last is Margin
REFUSAL = "MB of memory"
BUTTONS = {"evaluation start", "own start"}  # those that lead to a download


def _csv(X: np.ndarray, y: np.ndarray, cell: str) -> bytes:
    header = ",".join([*(f"x{index}" for index in range(X.shape[1])), "class"])
    text, cells = io.BytesIO(), [cell] * X.shape[1] + ["c%d"]
    np.savetxt(text, np.column_stack([X, y]), cells, ",", header=header, comments="")
    return text.getvalue()


def wide_classes(seed: int) -> bytes:
    random, y = np.random.RandomState(seed), np.arange(300) % 30
    return _csv(random.randn(300, 20_000) + 0.3 * random.randn(30, 20_000)[y], y, "%.3f")


def whole_numbers(seed: int) -> bytes:
    random = np.random.RandomState(seed)
    return _csv(random.randint(3, size=(800, 24_999)), np.arange(800) % 2, "%d")


def sparse_text(seed: int) -> bytes:
    random, lines = np.random.RandomState(seed), []
    for row in range(2_000):
        places = np.sort(random.choice(9_999, 36, replace=False)) + 1
        lines.append(" ".join([f"{row % 2}", *(f"{at}:{random.rand():.2f}" for at in places)]))
    return "\n".join(lines).encode()


def digits(seed: int) -> bytes:
    random, y = np.random.RandomState(seed), np.arange(12_000) % 10
    shapes = 200 * (random.rand(10, 784) < 0.2)
    return _csv(np.clip(shapes[y] + 60 * random.randn(12_000, 784), 0, 255), y, "%d")


def categories(seed: int) -> bytes:
    X = np.random.RandomState(seed).randint(100, size=(5_000, 39))
    return _csv(X, X[:, 0] % 2, "kind %d")


def fifteen_megabytes(seed: int) -> bytes:
    return _shifted(seed, 1.5)


def noisy(seed: int) -> bytes:
    """It opens with RBF, and its many support vectors give the solver its largest working set."""
    return _shifted(seed, 0.5)


def _shifted(seed: int, shift: float) -> bytes:
    y = np.arange(60_000) % 2
    return _csv(np.random.RandomState(seed).randn(len(y), 30) + shift * y[:, None], y, "%.5f")


@dataclass(frozen=True)
class Case:
    work: str
    visitors: int = 1
    file: Callable[[int], bytes] | None = None
    query: str = ""
    may_refuse: bool = False  # reading 20 million cells of text takes more than the budget


class Visit(NamedTuple):
    solved: bool
    refused: set[str]
    errors: list[str]


BLOBS = Experiment(Generated(size=200_000), Settings(hard=False))
CASES = (
    Case("300 × 20,000 in 30 classes", file=wide_classes),
    Case("800 × 25,000 whole numbers", file=whole_numbers, may_refuse=True),
    Case("LIBSVM text, 2,000 × 10,000", file=sparse_text),
    Case("12,000 × 784 in 10 classes", file=digits),
    Case("Three visitors, each with 5,000 rows of 39 columns of 100 categories", 3, categories),
    Case("A class of 30 on one link to 200,000 blobs", 30, query=str(to_link(BLOBS))),
    Case("15 visitors with a 15 MB upload each", 15, fifteen_megabytes),
    Case("Two visitors, each with 60,000 × 30 noisy rows and RBF", 2, noisy),
)


async def _tour(client: Client) -> set[str]:
    """Returns the tabs and downloads that were refused for want of memory."""
    taken, refused = set(), set()

    def note(place: str) -> None:
        for messages in (client.warnings, client.errors):
            if any(REFUSAL in text for text in messages):
                refused.add(place)
                messages[:] = [text for text in messages if REFUSAL not in text]

    async def look(place: str) -> None:
        for button in BUTTONS & client.buttons:
            await client.rerun(button, trigger_value=True)
        note(place)
        for key in sorted(client.downloads.keys() - taken):
            taken.add(key)
            await client.download(key)
            note(key.removeprefix("download "))

    note("the upload")
    for page in PAGES:
        client.page = page
        await client.rerun()
        titles = client.tabs[1:]
        await look(page or "margin")
        for title in titles:
            await client.rerun("tabs", string_value=title)
            await look(title)
    await client.rerun("share", bool_value=True)
    await look("Share")
    return refused


async def _visit_together(url: str, case: Case, files: list[bytes]) -> list[Visit]:
    everyone_done = asyncio.Barrier(case.visitors)

    async def visit(number: int) -> Visit:
        async with Client(url, case.query) as client:
            if files:
                await client.upload("rows.txt", files[number])
            solved, refused = client.sees_a_model, await _tour(client)
            await everyone_done.wait()
        return Visit(solved and "the upload" not in refused, refused, client.errors)

    async with asyncio.timeout(LONGEST_SECONDS):
        return await asyncio.gather(*map(visit, range(case.visitors)))


def peak_of(case: Case) -> Row:
    files = [case.file(seed) for seed in range(case.visitors)] if case.file else []
    with uploading_server() as app, peak_memory(app) as peak:
        began = time.perf_counter()
        visits = asyncio.run(_visit_together(app.url, case, files))
        seconds = time.perf_counter() - began
    solved = sum(visit.solved for visit in visits)
    refused = sorted({place for visit in visits for place in visit.refused})
    errors = sorted({" ".join(text.split())[:90] for visit in visits for text in visit.errors})
    answered = solved == case.visitors or (case.may_refuse and "the upload" in refused)
    return Row(
        case.work,
        f"under {HOST_MEGABYTES} MB; solved" + (" or refused unread" if case.may_refuse else ""),
        f"{peak[0]:.0f} MB; {solved} of {case.visitors} solved; everything within {seconds:.0f} s; "
        f"refused: {', '.join(refused) or 'nothing'}" + "".join(f"; “{text}”" for text in errors),
        peak[0] < HOST_MEGABYTES and answered and not errors,
    )


def measure(data: Path | None) -> Iterator[Row]:
    yield from map(peak_of, CASES)


if __name__ == "__main__":
    run(measure)
