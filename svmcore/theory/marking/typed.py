"""Numbers as students type them and the page prints them, with the rounding that each implies."""

import math
import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from svmcore.errors import DataError
from svmcore.kernels import Floats, Ints
from svmcore.wording import counted, quoted

MAX_CHARACTERS = 6_000
LARGEST = 1e30  # no answer to a solvable problem comes near, and its products stay finite
# A lone 0.3 is right only as 0.300: taken for 0.25 to 0.35, a guess would pass too often.
LONE_DIGIT = 0.01

_DECIMAL = r"(?:[0-9]{1,30}(?:\.[0-9]{0,30})?|\.[0-9]{1,30})(?:e[+-]?[0-9]{1,2})?"
_TERM = re.compile(rf"({_DECIMAL})?(?:\*?√({_DECIMAL})(?:÷({_DECIMAL}))?)?")
_ENTRY = re.compile(r"(?:(?:α|alpha|a|w|row)?_?([0-9]{1,9})=)?([+-]?)([^/]+)(?:/([^/]+))?")
_THOUSANDS = re.compile(r"(\w+=)?[+-]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?")
_DECIMAL_COMMA = re.compile(r"(?:\w+=)?([+-]?[0-9]+,[0-9]+(?:e[+-]?[0-9]+)?)")
_SIGNS = str.maketrans({"−": "-", "–": "-", "⁄": "/", ":": "=", "、": ";", "\u200b": ""})
_REWRITES = {
    r" ?[×x*·] ?10\^?[{(]?([+-]?[0-9]+)[})]?": r"e\1",  # 2×10⁻⁸
    r"sqrt ?": "√",
    r"√\(([^()/]+)/([^()/]+)\)": r"√\1÷\2",  # keeps a fraction under its root
    r"√[({]": "√",
    r"(?<=[0-9)}]) ?≈ ?[0-9.e-]+": "",  # √2 ≈ 1.414
    r"[()\[\]{}≈]": " ",
    r"\s+": " ",
    r" ?([=/]) ?": r"\1",
    r"(^|[ ,;])([+-]) ": r"\1\2",
    r"^ ?(α|alpha|w|b|margin)=": "",
    r"row ": "row",
}


@dataclass(frozen=True, eq=False)
class Typed:
    values: Floats
    doubt: Floats  # a value this near the truth is right
    rounding: Floats  # the furthest that rounding can have moved it


@dataclass(frozen=True)
class _Entry:
    row: int | None
    value: float
    half_unit: float | None  # of its last digit; None for a bare 0, and 0 for a fraction or a root
    digits: int  # significant ones


def read_values(text: str, count: int, noun: str) -> Typed:
    """Exactly `count` numbers, one for each `noun`. Raises DataError."""
    entries = _entries(text, count)
    if len(entries) != count:
        raise DataError(_miscounted(text, len(entries), count, noun))
    if all(entry.row is not None for entry in entries):
        entries.sort(key=lambda entry: entry.row or 0)
    return _typed(entries, np.arange(count), count)


def read_by_row(text: str, numbers: Ints) -> Typed:
    """Read "1/4, 0, 0.25", or "1: 1/4, 3: 0.25" with the other rows at 0. Raises DataError."""
    entries = _entries(text, len(numbers))
    named = [entry.row for entry in entries if entry.row is not None]
    if not named and len(entries) != len(numbers):
        raise DataError(
            f"{_miscounted(text, len(entries), len(numbers), 'row')} Give one for each row, or "
            f"name the rows whose α is not 0, as in {numbers[0]}: 1/2."
        )
    if named and not len(set(named)) == len(named) == len(entries):
        raise DataError(f"Give each value a row of its own, as in {numbers[0]}: 1/2.")
    return _typed(
        entries, places_of(named, numbers) if named else np.arange(len(numbers)), len(numbers)
    )


def places_of(named: list[int], numbers: Ints) -> Ints:
    """Where the rows with these numbers are within the pair. Raises DataError."""
    if len(unknown := np.setdiff1d(named, numbers)):
        raise DataError(f"Row {unknown[0]} is not among the rows of these two classes.")
    return np.searchsorted(numbers, named)


def plain(text: str) -> str:
    """Lower case, with one form for each sign and digit. Raises DataError if it is too long."""
    if len(text) > MAX_CHARACTERS:
        raise DataError(f"An answer may have up to {MAX_CHARACTERS:,} characters.")
    return unicodedata.normalize("NFKC", text).lower().translate(_SIGNS)


def _miscounted(text: str, given: int, count: int, noun: str) -> str:
    commas = given > count and re.search("[0-9],[0-9]", text)
    hint = " A comma separates values, so write decimals with a point, as in 0.25." * bool(commas)
    wanted = f"for {counted(count, noun)}" if count > 1 else "where one is wanted"
    return f"That is {counted(given, 'value')} {wanted}.{hint}"


def _entries(text: str, count: int) -> list[_Entry]:
    if mixed := re.search(r"[0-9][¼-¾⅐-⅞]", text):
        raise DataError(f"Write {quoted(mixed[0])} as a single fraction, such as 5/2.")
    text = plain(text)
    for pattern, replacement in _REWRITES.items():
        text = re.sub(pattern, replacement, text)
    chunks = [chunk.strip(",") for chunk in re.split("[ ;]", text) if chunk.strip(",")]
    # Where something else separates the values, a comma between digits is part of a number.
    if len(chunks) > 1 or count == 1 or "=" in text:
        chunks = [_without_commas(chunk) for chunk in chunks]
    return [_entry(word) for chunk in chunks for word in chunk.split(",") if word]


def _without_commas(chunk: str) -> str:
    if _THOUSANDS.fullmatch(chunk):
        return chunk.replace(",", "")
    if found := _DECIMAL_COMMA.fullmatch(chunk):
        raise DataError(
            f"{quoted(found[1])} seems to have a decimal comma. A comma separates values here, so "
            f"write {found[1].replace(',', '.')}."
        )
    return chunk


def _entry(word: str) -> _Entry:
    match = _ENTRY.fullmatch(word)
    value = _term(match[3]) / (_term(match[4] or "1") or math.nan) if match else math.nan
    if not match or not value < LARGEST:
        raise DataError(f"{quoted(word)} is not a number. Write it like 0.25, 1/4 or √2.")
    row, value = int(match[1]) if match[1] else None, -value if match[2] == "-" else value
    if match[4] or "√" in word:
        return _Entry(row, value, 0.0, 0)
    if match[3] == "0":
        return _Entry(row, 0.0, None, 0)
    written = Decimal(match[3])
    if match[3].isdigit():  # 1200 may have been rounded to hundreds
        written = written.normalize()
    _, digits, exponent = written.as_tuple()
    return _Entry(row, value, 10.0 ** int(exponent) / 2, len(digits))


def _term(word: str) -> float:
    """A decimal, a root, or the one times the other. NaN for anything else."""
    match = _TERM.fullmatch(word)
    if not match:
        return math.nan
    factor, top, under = (float(part or 1) for part in match.groups())
    return factor * math.sqrt(top / (under or math.nan))


def _typed(entries: list[_Entry], places: Ints, count: int) -> Typed:
    """A value with one digit or none borrows the precision of those beside it."""
    units = [entry.half_unit for entry in entries if entry.half_unit is not None]
    careful = [entry.half_unit or 0.0 for entry in entries if entry.digits > 1]
    values, doubt = np.zeros((2, count))
    rounding = np.full(count, max(units, default=0.5))  # for a bare 0, or a row left out
    for place, entry in zip(places, entries, strict=True):
        values[place] = entry.value
        if (unit := entry.half_unit) is not None:
            rounding[place] = unit
            doubt[place] = min(unit, max(careful, default=LONE_DIGIT * unit * bool(entry.value)))
    return Typed(values, doubt, rounding)
