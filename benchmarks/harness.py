"""What every benchmark shares: the result row, timing, and running one module alone."""

import argparse
import math
import os
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

SIZES = (300, 20_000, 200_000)  # rows
SLACK = 1.5  # how far past proportional growth still counts as timing noise


@dataclass(frozen=True)
class Row:
    """One line of the results table."""

    work: str
    target: str
    measured: str
    met: bool

    def __str__(self) -> str:
        return f"| {self.work} | {self.target} | {self.measured} | {'yes' if self.met else 'NO'} |"


def best_time(
    work: Callable[[], object],
    repeats: int = 5,
    budget: float = 2.0,
    clock: Callable[[], float] = time.perf_counter,
) -> float:
    """The fastest of up to `repeats` runs, in seconds. No run starts after `budget` seconds."""
    times: list[float] = []
    while len(times) < repeats and (not times or sum(times) < budget):
        began = clock()
        work()
        times.append(clock() - began)
    return min(times)


def cpu_time(work: Callable[[], object]) -> float:
    """The same in CPU seconds, with those of child processes. Only brief work is repeated."""

    def clock() -> float:
        used = os.times()
        return time.process_time() + used.children_user + used.children_system

    return best_time(work, repeats=3, budget=0.5, clock=clock)


def growth(times: list[dict[str, float]], sizes: tuple[int, ...], unit: str) -> Iterator[Row]:
    """A row for each piece of work, from its seconds at each size."""
    for name in times[0]:
        seconds = [column[name] for column in times]
        yield Row(
            f"{name}, at {' / '.join(f'{size:,}' for size in sizes)} {unit}",
            f"grows no faster than the {unit}",
            f"{' / '.join(f'{each:.2f}' for each in seconds)} s",
            seconds[-1] <= SLACK * seconds[-2] * sizes[-1] / sizes[-2],
        )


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
