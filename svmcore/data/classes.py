"""Class labels as they are shown: their text, their order, and which of two is +1."""

import re
import unicodedata
from collections.abc import Iterable

import pandas as pd

# Most of these sort after their opposites anyway; the rest would come out as −1 without help.
_POSITIVE = re.compile(r"yes|y|true|t|1|\+1?|pos(itive)?|ja|oui|s[ií]|sim|pass(ed)?|present")
_NEGATIVE = re.compile(r"(no|not|non)([\W_].*)?|n|false|f|0|[-−]1?|neg(ative)?|nein|none|other")
_NUMBER_IN_TEXT = re.compile(r"((?:^[-+])?[0-9]+(?:\.[0-9]+)?)")
# From here on float64 has no units digit, and Python writes an exponent.
_LARGEST_WHOLE = 1e16


def is_numeric(column: pd.Series) -> bool:
    """Whether a column holds numbers. Any other column holds categories."""
    return column.dtype.kind in "iuf"


def class_text(series: pd.Series) -> pd.Series:
    """A column's values as display strings, with 1.0 shown as "1" and gaps left as NaN."""
    if not is_numeric(series):
        return series.astype("str")
    codes, values = pd.factorize(series)
    texts = pd.array([number_text(value) for value in values.tolist()], dtype="str")
    return pd.Series(texts.take(codes, allow_fill=True), index=series.index, name=series.name)


def number_text(value: float) -> str:
    """The shortest text that gives the number back."""
    if abs(value) < _LARGEST_WHOLE and value == int(value):
        return str(int(value))
    return str(value)


def natural_order(values: Iterable[str]) -> tuple[str, ...]:
    """Sort as a person would: -1, 2, 10, a, B, type 2, type 10."""

    def key(text: str) -> tuple[list[str | float], str]:
        parts = _NUMBER_IN_TEXT.split(text.casefold())
        return [float(part) if i % 2 else part for i, part in enumerate(parts)], text

    return tuple(sorted(values, key=key))


def class_order(values: Iterable[str], positive: str | None = None) -> tuple[str, ...]:
    """Natural order, except that of two classes the +1 class comes second."""
    classes = natural_order(values)
    if len(classes) != 2:
        return classes
    if positive in classes:
        return classes if classes[1] == positive else classes[::-1]
    first, second = (text.casefold() for text in classes)
    if _NUMBER_IN_TEXT.fullmatch(first) and _NUMBER_IN_TEXT.fullmatch(second):
        return classes
    return classes[::-1] if _leaning(first, second) > _leaning(second, first) else classes


def _leaning(text: str, other: str) -> int:
    """1 for a word like "yes", −1 for one like "no" or for the other class negated, else 0."""
    if _NEGATIVE.fullmatch(text) or text in (f"un{other}", f"non{other}", f"in{other}"):
        return -1
    return 1 if _POSITIVE.fullmatch(text) else 0


def folded(text: str) -> str:
    """Text without the differences of letter case, width, doubled spaces and a final full stop."""
    plain = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return plain if plain.endswith("..") else plain.removesuffix(".") or plain


def squeezed(text: str) -> str:
    """`folded`, and without any spacing: "New York", "new_york" and "NewYork" are alike."""
    return folded(text).replace("_", "").replace(" ", "")
