"""Decision values for 100,000 new rows, against LIBSVM and scikit-learn-intelex."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, best_time, geometric_mean, run
from benchmarks.peers import describe, fastest, time_peers
from benchmarks.problems import KERNELS, Problem, generated_large, parameters, real
from svmcore import SVC

ROWS, TARGET = 100_000, 2


def measure(data: Path | None) -> Iterator[Row]:
    problems = [problem for problem in real(data) if 4000 <= len(problem.y) <= 6000][:3]
    problems = problems or list(generated_large())
    for kernel in KERNELS:
        speed_ups = [_speed_up(problem, kernel) for problem in problems]
        mean = geometric_mean(speed_ups)
        yield Row(
            f"Decision values for {ROWS:,} rows, {kernel}",
            f"≥ {TARGET}× the faster peer",
            f"{mean:.1f}× ({min(speed_ups):.1f}× to {max(speed_ups):.1f}×)",
            mean >= TARGET,
        )


def _speed_up(problem: Problem, kernel: str) -> float:
    random = np.random.default_rng(0)
    Z = random.choice(problem.X, ROWS) + random.normal(0, 0.1, (ROWS, problem.X.shape[1]))
    model = SVC(**parameters(kernel, 1.0)).fit(problem.X, problem.y)
    by_definition = model.kernel_(Z[:500], model.support_vectors_) @ model.dual_coef_[0]
    np.testing.assert_allclose(
        model.decision_function(Z)[:500], by_definition + model.intercept_, rtol=1e-9, atol=1e-9
    )
    ours = best_time(partial(model.decision_function, Z), 3, budget=1.0)
    peers = time_peers(parameters(kernel, 1.0), problem.X, problem.y, 5.0, Z)
    print(f"{problem!s:28} {kernel:6} ours {ours * 1e3:6.1f} ms  {describe(peers)}", flush=True)
    return fastest(peers) / ours


if __name__ == "__main__":
    run(measure)
