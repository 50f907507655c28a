"""The two routes to the optimum, and the record of the one that ran."""

from dataclasses import dataclass

from svmcore.errors import MarginLabError

# OSQP's sparse factor suits dense kernels badly, so past this many rows Newton is far quicker.
MOST_OSQP_ROWS = 1000


@dataclass(frozen=True)
class Route:
    """How a solution was reached."""

    name: str  # "osqp" or "newton"
    rounds: int  # the working sets that this route solved
    iterations: int = 0  # OSQP's, over all its rounds
    polish_took_over: bool = False  # OSQP stalled with more than the last digits left to find


def choose_route(solver: str, rows: int) -> str:
    """The name of the route that `solver` means for a training set of this size."""
    if solver not in ("auto", "osqp", "newton"):
        raise MarginLabError(f'solver must be "auto", "osqp" or "newton", not {solver!r}.')
    if solver == "auto":
        return "osqp" if rows <= MOST_OSQP_ROWS else "newton"
    return solver
