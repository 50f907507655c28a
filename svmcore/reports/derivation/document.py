"""What a derivation is made of. The page and the answer key each render these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

LONGEST_NAME = 40  # a longer name would push a table off the page


@dataclass(frozen=True)
class Name:
    """The user's text, which every renderer must keep literal."""

    raw: str

    def __str__(self) -> str:
        text = " ".join(self.raw.split())
        return text if len(text) <= LONGEST_NAME else f"{text[: LONGEST_NAME - 1]}…"


Run = str | Name
"""A plain string is our own prose, in which $…$ is mathematics and **…** is bold."""


@dataclass(frozen=True)
class Text:
    runs: tuple[Run, ...]


@dataclass(frozen=True)
class Formula:
    """Displayed mathematics. A line may break between two parts, and never inside one."""

    parts: tuple[str, ...]

    @property
    def tex(self) -> str:
        # The empty group gives a leading + or = the space that it would have in mid-formula.
        first, *rest = self.parts
        groups = [f"{{{first}}}", *(f"{{{{}}{part}}}" for part in rest)]
        return r"\displaystyle " + r"\allowbreak ".join(groups)


@dataclass(frozen=True)
class Table:
    """The first column says which row of the data each line is about."""

    title: str  # for screen readers
    columns: Mapping[str, Sequence[Run]]


Block = Text | Formula | Table


@dataclass(frozen=True)
class Section:
    """A step: the argument in general, and then what it comes to for this experiment."""

    title: str
    argument: Sequence[Block]
    numbers: Sequence[Block]


NUMBERS_TITLE = "In this experiment"


def text(*runs: Run) -> Text:
    return Text(runs)


def formula(*parts: str) -> Formula:
    return Formula(parts)
