"""The model's settings, and the ranges that controls, links and saved experiments all obey."""

import math
from dataclasses import dataclass, replace

from svmcore.errors import DataError
from svmcore.estimator import SVC

KERNELS = {"linear": "Linear", "poly": "Polynomial", "rbf": "RBF"}
KERNEL_PARAMETERS = {"linear": (), "poly": ("degree", "gamma", "coef0"), "rbf": ("gamma",)}
SOLVERS = {"auto": "Automatic", "osqp": "OSQP", "newton": "Newton"}

RANGES: dict[str, tuple[float, float]] = {
    "C": (1e-6, 1e9),
    "gamma": (1e-12, 1e9),
    "degree": (1, 10),
    "coef0": (0.0, 1000.0),  # below 0 the kernel is not positive semidefinite
    "size": (4, 200_000),
    "spread": (0.05, 5.0),
    "gap": (0.01, 10.0),
    "seed": (0, 2**32 - 1),
}


def check_ranges(**values: float | None) -> None:
    for name, value in values.items():
        low, high = RANGES[name]
        if value is not None and not low <= value <= high:
            raise DataError(f"{name} must be between {low:g} and {high:g}.")


@dataclass(frozen=True)
class Settings:
    """Settings that do not apply (C under a hard margin) keep their value for when they do."""

    kernel: str = "linear"
    hard: bool = True
    C: float = 1.0
    gamma: float | None = None  # None is 1 / (features × variance), scikit-learn's "scale"
    degree: int = 3
    coef0: float = 1.0
    standardise: bool = False
    balanced: bool = False
    solver: str = "auto"

    def __post_init__(self) -> None:
        if self.kernel not in KERNELS:
            raise DataError(f"The kernel must be one of {', '.join(KERNELS)}.")
        if self.solver not in SOLVERS:
            raise DataError(f"The solver must be one of {', '.join(SOLVERS)}.")
        check_ranges(C=self.C, gamma=self.gamma, degree=self.degree, coef0=self.coef0)

    def in_force(self) -> "Settings":
        """These settings with each hidden one at its default, so that it can have no effect."""
        hidden = {"degree", "gamma", "coef0"} - set(KERNEL_PARAMETERS[self.kernel])
        hidden |= {"C", "balanced"} if self.hard else set()
        return replace(self, **{name: getattr(Settings, name) for name in hidden})

    def estimator(self) -> SVC:
        return SVC(
            kernel=self.kernel,
            C=math.inf if self.hard else self.C,
            gamma="scale" if self.gamma is None else self.gamma,
            degree=self.degree,
            coef0=self.coef0,
            class_weight="balanced" if self.balanced and not self.hard else None,
            solver=self.solver,
        )


TABLE_SETTINGS = Settings(hard=False, standardise=True)
"""Where a table starts: a soft margin always has an answer."""
