"""Numbers, counts, values and places as the product writes them. All of it is plain text."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

# A sentence names this many places or values, and counts the rest.
MOST_NAMED = 8
# A longer value is cut short, so that one cell cannot fill the page.
LONGEST_QUOTE = 40


def number(value: float, digits: int = 4) -> str:
    """A number to `digits` significant digits, with a true minus sign."""
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    text = f"{value + 0.0:.{digits}g}"
    if "e" in text:
        mantissa, exponent = text.split("e")
        text = f"{value:,.0f}" if 0 < int(exponent) < 7 else f"{mantissa}e{int(exponent)}"
    return text.replace("-", "−")


def amount(value: float) -> str:
    """Money or a count, in full: '29,495', '−12.50'."""
    if 0 < abs(value) < 1:
        return number(value, 3)
    decimals = 2 if abs(value) < 1000 and round(value, 2) % 1 else 0
    return f"{value + 0.0:,.{decimals}f}".replace("-", "−")


def percent(share: float, decimals: int = 1) -> str:
    """Only the whole is written as 100%, and only nothing as 0%."""
    least = 10.0 ** -(decimals + 2)
    return f"{min(max(share, least), 1 - least) if 0 < share < 1 else share:.{decimals}%}"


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
