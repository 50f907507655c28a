"""Fitting on three kinds of real data, against a faster peer that always runs to its end."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path

from benchmarks.harness import Row, best_time, run, summary
from benchmarks.peers import describe, fastest, time_peers
from benchmarks.problems import LARGE_ROWS, Problem, is_exact, parameters, real
from svmcore import SVC
from svmcore.errors import FitError
from svmcore.estimator import train
from svmcore.progress import OutOfTimeError, time_limited, unwatched

SOFT = (("linear", 1.0), ("rbf", 1.0))
NARROW = 10  # times the usual γ, which frees thousands of support vectors
PEER_SECONDS = 120  # far more than any peer needs here
OUR_SECONDS = 60  # a fit that takes longer counts as this long


def measure(data: Path | None) -> Iterator[Row]:
    large = [problem for problem in real(data) if len(problem.y) >= LARGE_ROWS]
    categorical = [problem for problem in large if problem.is_categorical]
    many = [p for p in large if p.labels.max() >= 2 and not p.is_categorical]
    two = [p for p in large if p.labels.max() == 1 and not p.is_categorical]
    if many:
        mean, text = summary(_speed_ups(product(many, SOFT), all_classes=True))
        yield Row("Fit, many classes", "geometric mean ≥ 2× the faster peer", text, mean >= 2)
    if categorical:
        found = _speed_ups(product(categorical, (("linear", math.inf), *SOFT)))
        met = min(found.values()) >= 1
        yield Row(
            "Fit, categorical data", "none slower than the faster peer", summary(found)[1], met
        )
    if two:
        mean, text = summary(_speed_ups(product(two, SOFT)))
        work = f"Fit, two classes, {LARGE_ROWS:,} rows and more, no peer cut off"
        yield Row(work, "geometric mean ≥ 5× the faster peer", text, mean >= 5)
        found = _speed_ups(product(two, (("rbf", 10.0),)), narrowing=NARROW)
        work = f"The same with a narrow RBF: γ = {NARROW}/features, C = 10"
        yield Row(
            work, "none slower than the faster peer", summary(found)[1], min(found.values()) >= 1
        )


def _speed_ups(
    cases: Iterable[tuple[Problem, tuple[str, float]]],
    all_classes: bool = False,
    narrowing: int = 1,
) -> dict[str, float]:
    found = {}
    for problem, (kernel, C) in cases:
        case, given = f"{problem}, {kernel}, C = {C:g}", parameters(kernel, C)
        if narrowing != 1:
            given["gamma"] = narrowing / problem.X.shape[1]
        y = problem.labels if all_classes else problem.y
        model, ours = SVC(**given), float(OUR_SECONDS)
        try:
            with suppress(OutOfTimeError):
                train(model, problem.X, y, progress=time_limited(unwatched, OUR_SECONDS))
                ours = best_time(partial(model.fit, problem.X, y), budget=0.5)
                for pair in model.pairs_[:3]:
                    if not is_exact(
                        pair.model, problem.X[pair.rows], y[pair.rows] == pair.positive
                    ):
                        raise AssertionError(f"{case}: the answer is not exact")
        except FitError as error:
            if math.isinf(C):  # there is no hard margin to time
                continue
            print(f"{case}: {error}")
        peers = time_peers(given, problem.X, y, PEER_SECONDS, libsvm_first=True)
        found[case] = fastest(peers) / ours
        print(
            f"{case:48} ours {ours * 1e3:7.1f} ms  {describe(peers)}  {found[case]:.2f}×",
            flush=True,
        )
    return found


if __name__ == "__main__":
    run(measure)
