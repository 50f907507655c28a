"""What slow fits cost a visitor whose own work is quick."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from pathlib import Path

import numpy as np

from benchmarks.client import Client
from benchmarks.harness import Row, run
from benchmarks.servers import MOONS
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.link import to_link
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import Generated
from tests.browser.driver import serve

CHANGES = 20
HEAD_START_SECONDS = 3
LONGEST_SECONDS = 120


def _link(source: Generated, settings: Settings) -> str:
    return str(to_link(Experiment(source, settings)))


def _slow_link(size: int, seed: int) -> str:
    """Classes that overlap, and a narrow kernel that must wind between them."""
    return _link(
        Generated(size=size, gap=0.01, seed=seed), Settings("rbf", False, 1e6, gamma=100.0)
    )


@asynccontextmanager
async def _slow_fits(url: str, size: int, count: int) -> AsyncIterator[None]:
    async def visit(query: str) -> None:
        async with Client(url, query):
            pass

    queries = [_slow_link(size, seed) for seed in range(count)]
    visits = [asyncio.create_task(visit(query)) for query in queries]
    try:
        await asyncio.sleep(HEAD_START_SECONDS)
        yield
        assert not any(visit.done() for visit in visits), "a slow fit was not slow enough"
    finally:
        for waiting in visits:
            waiting.cancel()


async def _short_fit(url: str, seed: int) -> float:
    began = time.perf_counter()
    query = _link(Generated(size=5_020, seed=seed), Settings("rbf", hard=False))
    async with Client(url, query) as client:
        assert client.sees_a_model
        return time.perf_counter() - began


async def _changes(client: Client, seed: int) -> float:
    times = []
    for power in np.random.RandomState(seed).uniform(-1, 2, CHANGES):
        times.append(await client.rerun("C", double_value=10**power))
        await asyncio.sleep(0.1)
    return float(np.median(times))


async def _short_behind_long(url: str) -> tuple[float, float]:
    async with asyncio.timeout(LONGEST_SECONDS), Client(url):
        alone = await _short_fit(url, 0)
        async with _slow_fits(url, 20_000, 1):
            return alone, await _short_fit(url, 1)


async def _bystander(url: str) -> tuple[float, float]:
    async with asyncio.timeout(LONGEST_SECONDS), Client(url, MOONS) as client:
        alone = await _changes(client, 0)
        async with _slow_fits(url, 5_000, 6):
            return alone, await _changes(client, 1)


def measure(data: Path | None) -> Iterator[Row]:
    with serve() as app:
        alone, beside = asyncio.run(_short_behind_long(app.url))
    yield Row(
        "5,020 blobs, RBF, while another visitor's long RBF fit runs",
        "at most 2 s later than alone",
        f"{beside:.1f} s against {alone:.1f} s",
        beside <= alone + 2,
    )
    with serve() as app:
        alone, beside = asyncio.run(_bystander(app.url))
    yield Row(
        "A control changed, while six slow fits of 5,000 rows run",
        "median at most 3× that alone",
        f"{1000 * beside:.0f} ms against {1000 * alone:.0f} ms",
        beside <= 3 * alone,
    )


if __name__ == "__main__":
    run(measure)
