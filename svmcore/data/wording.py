"""Counts, values and places as they appear in notes and errors. All of it is plain text."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

# A sentence names this many places or values, and counts the rest.
MOST_NAMED = 8
# A longer value is cut short, so that one cell cannot fill the page.
LONGEST_QUOTE = 40


def counted(count: int, noun: str) -> str:
    """'1 row', '2,500 rows'."""
    plural = "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{'' if count == 1 else plural}"


def quoted(value: object) -> str:
    """The user's text in quotation marks, on one line."""
    return f"“{' '.join(shortened(str(value), LONGEST_QUOTE).split())}”"


def shortened(text: str, limit: int) -> str:
    """Cut in the middle, since long names often differ only at the end."""
    tail = limit // 3
    return text if len(text) <= limit else f"{text[: limit - tail - 1]}…{text[-tail:]}"


def quoted_list(values: Sequence[object]) -> str:
    """'“a”, “b” and “c”'."""
    return _joined([quoted(value) for value in values[:MOST_NAMED]], len(values))


def on_lines(lines: NDArray[np.int64] | Sequence[int]) -> str:
    """'line 4', 'lines 4, 9 and 12'."""
    named = _joined([str(line) for line in lines[:MOST_NAMED]], len(lines))
    return f"line {named}" if len(lines) == 1 else f"lines {named}"


def _joined(items: list[str], total: int) -> str:
    if total > len(items):
        items = [*items, f"{total - len(items):,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
