"""What a derivation is made of. markdown.py, latex.py and web.py each render these."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from svmcore.wording import shortened

LONGEST_NAME = 40  # a longer name would push a table off the page
WIDEST_PART = 33  # glyphs; about one line of a phone


@dataclass(frozen=True)
class Name:
    """The user's text, which every renderer must keep literal."""

    raw: str

    def __str__(self) -> str:
        return shortened(" ".join(self.raw.split()), LONGEST_NAME)


Run = str | Name
"""A plain string is our own prose, in which $…$ is mathematics and **…** is bold."""


@dataclass(frozen=True)
class Text:
    runs: tuple[Run, ...]


@dataclass(frozen=True)
class Formula:
    """Displayed mathematics. A line breaks between parts, or inside one that is too wide."""

    parts: tuple[str, ...]

    @property
    def tex(self) -> str:
        # The empty group gives a leading + or = the space that it would have in mid-formula.
        parts = [self.parts[0], *(f"{{}}{part}" for part in self.parts[1:])]
        return r"\displaystyle " + r"\allowbreak ".join(map(unbroken, parts))


def unbroken(tex: str) -> str:
    """Mathematics in a group, which keeps it on one line, unless it is too wide for that."""
    unseen = r"\\(mathbf|bigl|bigr|left|right|text|allowbreak|rule\S+|,)|[{}_^ ]"
    glyphs = re.sub(r"\\[a-zA-Z]+|\\.", "x", re.sub(unseen, "", tex))
    width = len(glyphs) + len(re.findall("[-+=]", glyphs))  # a sign has space around it
    return tex if width > WIDEST_PART else f"{{{tex}}}"


@dataclass(frozen=True)
class Table:
    """The first column says which row of the data each line is about."""

    title: str  # for screen readers
    columns: Mapping[str, Sequence[Run]]

    def slices(self, width: int) -> list["Table"]:
        """Tables of the first column and up to `width` others each."""
        first, *rest = self.columns.items()
        starts = range(0, len(rest), width)
        return [Table(self.title, dict([first, *rest[i : i + width]])) for i in starts]


@dataclass(frozen=True)
class Code:
    """A Python program."""

    source: str


@dataclass(frozen=True)
class Detail:
    """Working that the page keeps folded until it is asked for. A key prints it in place."""

    name: str  # how the page knows which figure goes with it
    title: str
    blocks: Sequence["Block"]


Block = Text | Formula | Table | Code | Detail


@dataclass(frozen=True)
class Section:
    """A step: the argument in general, and then what it comes to for this experiment."""

    title: str
    argument: Sequence[Block]
    numbers: Sequence[Block]

    @property
    def details(self) -> list[Detail]:
        return [block for block in (*self.argument, *self.numbers) if isinstance(block, Detail)]


NUMBERS_TITLE = "In this experiment"


def text(*runs: Run) -> Text:
    return Text(runs)


def formula(*parts: str) -> Formula:
    return Formula(parts)
