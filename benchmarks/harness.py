"""What every benchmark shares: the result row, timing, and running one module alone."""

import argparse
import math
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    """One line of the results table."""

    work: str
    target: str
    measured: str
    met: bool

    def __str__(self) -> str:
        return f"| {self.work} | {self.target} | {self.measured} | {'yes' if self.met else 'NO'} |"


def best_time(work: Callable[[], object], repeats: int = 5, budget: float = 2.0) -> float:
    """The fastest of up to `repeats` runs, in seconds. No run starts after `budget` seconds."""
    times: list[float] = []
    while len(times) < repeats and (not times or sum(times) < budget):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def geometric_mean(values: Iterable[float]) -> float:
    logs = [math.log(value) for value in values]
    return math.exp(sum(logs) / len(logs))


def summary(speed_ups: dict[str, float]) -> tuple[float, str]:
    """The geometric mean of the cases' speed-ups, and the same in words with the worst case."""
    mean, worst = geometric_mean(speed_ups.values()), min(speed_ups, key=speed_ups.__getitem__)
    slower = sum(value < 1 for value in speed_ups.values())
    counts = f"{mean:.1f}× over {len(speed_ups)} cases; {slower} slower"
    return mean, f"{counts}; worst {speed_ups[worst]:.2f}× ({worst})"


def run(measure: Callable[[Path | None], Iterator[Row]]) -> None:
    """The command line of a single benchmark module."""
    parser = argparse.ArgumentParser()
    parser.add_argument("--data", type=Path, help="a folder of real data files")
    for row in measure(parser.parse_args().data):
        print(row, flush=True)
