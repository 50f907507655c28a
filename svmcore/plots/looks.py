"""Each class's colour and marker shape, the same in every figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle

from svmcore.data.dataset import Dataset
from svmcore.plots.style import COLOURS, rgba

# There are seven colours, so each of 56 classes gets its own pairing.
SYMBOLS = (
    "square",
    "circle",
    "triangle-up",
    "diamond",
    "triangle-down",
    "pentagon",
    "cross",
    "hourglass",
)
_ORANGE, _BLUE, _GREEN, _PINK, _YELLOW, _, _BROWN = COLOURS
# Black and white are left out: one of them would vanish in each theme.
NAMED_COLOURS = {
    "red": "#d6342c",
    "orange": _ORANGE,
    "yellow": _YELLOW,
    "green": _GREEN,
    "blue": _BLUE,
    "purple": "#8e5bd0",
    "pink": _PINK,
    "brown": _BROWN,
    "grey": "#7d8590",
    "gray": "#7d8590",
}


@dataclass(frozen=True)
class Look:
    hex: str
    symbol: str

    def colour(self, opacity: float = 1.0) -> str:
        return rgba(self.hex, opacity)


def class_looks(dataset: Dataset) -> list[Look]:
    """A look for each of `dataset.classes`. A class without rows leaves the others' alone."""
    looks = looks_by_name(dataset.all_classes or dataset.classes)
    return [looks[name] for name in dataset.classes]


def pair_looks(dataset: Dataset, codes: tuple[int, int]) -> tuple[Look, Look]:
    """The looks of a pair's −1 and +1 classes."""
    looks = class_looks(dataset)
    return looks[codes[0]], looks[codes[1]]


def looks_by_name(classes: Sequence[str]) -> dict[str, Look]:
    """A class named after a colour has that colour, and the others take the rest in turn."""
    named: dict[str, str] = {}
    for name in classes:
        wanted = NAMED_COLOURS.get(name.strip().casefold())
        if wanted and wanted not in named.values():
            named[name] = wanted
    spare = cycle(colour for colour in COLOURS if colour not in named.values())
    return {
        name: Look(named.get(name) or next(spare), symbol)
        for name, symbol in zip(classes, cycle(SYMBOLS))
    }
