"""Problems whose Gram matrix would not fit in memory, each solved in a fresh process."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.datasets import make_classification, make_moons

from benchmarks.harness import Row, run
from benchmarks.peers import time_peer
from benchmarks.problems import Problem, is_exact
from svmcore import SVC

MOST_MEGABYTES, TARGET = 500, 10

# The independent check covers the rows nearest the margin, and as many again at random.
CHECKED_ROWS = 3000


@dataclass(frozen=True)
class Outcome:
    fit_seconds: float
    certificate_seconds: float
    megabytes: float
    free: int
    exact: bool

    def __str__(self) -> str:
        return (
            f"{self.fit_seconds:.1f} s, {self.megabytes:.0f} MB, {self.free:,} free; "
            f"the certificate takes {self.certificate_seconds:.1f} s more"
        )


def measure(data: Path | None) -> Iterator[Row]:
    noisy = Problem.of("moons", *make_moons(100_000, noise=0.3, random_state=0))
    ours = _in_fresh_process(noisy, SVC())
    cap = 2 * TARGET * ours.fit_seconds
    peer = time_peer("LIBSVM", {"C": 1.0}, noisy.X, noisy.y, cap)
    speed_up = peer.seconds / ours.fit_seconds
    yield Row(
        "100,000 noisy two-feature rows, RBF, C = 1",
        f"≥ {TARGET}× LIBSVM; under {MOST_MEGABYTES} MB",
        f"{'over ' if peer.capped else ''}{speed_up:.0f}×: {ours}",
        ours.exact and speed_up >= TARGET and ours.megabytes < MOST_MEGABYTES,
    )

    X, y = make_classification(20_000, 10, n_informative=10, n_redundant=0, random_state=0)
    ours = _in_fresh_process(Problem.of("clusters", X, y), SVC(gamma=5.0, C=100.0))
    yield Row(
        "20,000 rows, every one a free support vector",
        f"solved; under {MOST_MEGABYTES} MB",
        str(ours),
        ours.exact and ours.free == len(y) and ours.megabytes < MOST_MEGABYTES,
    )


def _in_fresh_process(problem: Problem, model: SVC) -> Outcome:
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_fit, problem, model).result()


def _fit(problem: Problem, model: SVC) -> Outcome:
    began = time.perf_counter()
    model.fit(problem.X, problem.y)
    fitted = time.perf_counter()
    violation = model.certificate_.violation
    certified = time.perf_counter()
    megabytes = _peak_bytes() / 1e6

    solution = model.solution_
    nearest = np.abs(solution.y * solution.decision - 1).argsort()[:CHECKED_ROWS]
    rows = np.union1d(nearest, np.random.default_rng(0).choice(len(problem.y), CHECKED_ROWS))
    exact = violation <= 1e-8 and is_exact(model, problem.X, problem.y, rows)
    free = int(((solution.alpha > 0) & (solution.alpha < solution.C)).sum())
    return Outcome(fitted - began, certified - fitted, megabytes, free, exact)


def _peak_bytes() -> int:
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # On Linux, getrusage carries over the peak of the process that started this one.
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024


if __name__ == "__main__":
    run(measure)
