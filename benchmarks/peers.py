"""LIBSVM and scikit-learn-intelex, each timed in a process of its own so that it can be cut off."""

import importlib
import importlib.util
import math
import multiprocessing
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from benchmarks.harness import best_time
from svmcore.kernels import Floats, Ints

MODULES = {"intelex": "sklearnex.svm", "LIBSVM": "sklearn.svm"}
PEERS = [name for name, module in MODULES.items() if importlib.util.find_spec(module.split(".")[0])]

# The peers have no hard margin, so their users ask for a huge C.
HUGE_C = 1e10


@dataclass(frozen=True)
class Timing:
    seconds: float
    capped: bool  # the true time is longer

    def __str__(self) -> str:
        return f"{'>' if self.capped else ''}{self.seconds * 1e3:.1f} ms"


def time_peer(
    peer: str, given: dict[str, Any], X: Floats, y: Ints, cap: float, Z: Floats | None = None
) -> Timing:
    """The best time for a fit or, given Z, for decision values. Gives up after `cap` seconds."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, *(MODULES[name] for name in PEERS)])
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_serve, args=(sender, peer, given, X, y, Z))
    process.start()
    sender.close()
    try:
        receiver.recv()
        if not receiver.poll(cap):
            return Timing(cap, True)
        return Timing(min(receiver.recv(), receiver.recv()), False)
    finally:
        process.kill()
        process.join()


def time_peers(
    given: dict[str, Any],
    X: Floats,
    y: Ints,
    cap: float,
    Z: Floats | None = None,
    libsvm_first: bool = False,
) -> dict[str, Timing]:
    """Every peer's time. Only the fastest counts, so a later one is cut off well past the best."""
    timings = {}
    for peer in reversed(PEERS) if libsvm_first else PEERS:
        timings[peer] = time_peer(peer, given, X, y, cap, Z)
        cap = min(cap, 1.5 * timings[peer].seconds + 0.1)
    return timings


def describe(timings: dict[str, Timing]) -> str:
    return "  ".join(f"{peer} {timing!s:>11}" for peer, timing in timings.items())


def fastest(timings: dict[str, Timing]) -> float:
    return min(timing.seconds for timing in timings.values())


def _serve(
    pipe: Connection, peer: str, given: dict[str, Any], X: Floats, y: Ints, Z: Floats | None
) -> None:
    kind = importlib.import_module(MODULES[peer]).SVC
    kind().fit([[0.0], [1.0], [2.0], [3.0]], [0, 0, 1, 1])  # starts its threads
    model = kind(**given | ({"C": HUGE_C} if given["C"] == math.inf else {}))
    if Z is not None:
        model.fit(X, y)

    def work() -> object:
        return model.fit(X, y) if Z is None else model.decision_function(Z)

    pipe.send("ready")
    first = best_time(work, repeats=1)
    pipe.send(first)
    pipe.send(best_time(work, budget=0.5) if first < 0.7 else first)
