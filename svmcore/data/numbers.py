"""Numbers as people write them: 1.5, 1,5, 1 234,50 €, (12), 7 kg."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svmcore.data.cells import as_mask, matches

DECIMALS = {".": "Point (1.5)", ",": "Comma (1,5)"}
# Whole numbers below this are exact in float64.
LARGEST_EXACT = 1e15
_LONG = 1000  # cells in a column

# These patterns mean the same to Python's `re` and to Arrow.
_SYMBOL = "[$€£¥₹₩₽]"
_SIGN = rf"{_SYMBOL}|[A-Z]{{1,2}}\$"
# Any three capitals would not do, since INV 1001 names an invoice.
_CODE = "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL"
_CURRENCY = f"{_SIGN}|{_CODE}"
# A code needs its space, since DKK1 names a gene and AUD-007 an audit.
LEADING_CURRENCY = f"(?:{_SIGN}|(?:{_CODE}) ) *"
_MINUS = "[-−–]"
_UNIT = rf" ?(?:{_SYMBOL}|[%‰]|°[CF]?|[kmc]?m|[km]?g|m?[ls])| [^\s\d().,;|+-][^\s,;|()]{{0,9}}"
_EXPONENT = r"(?:[eE][-+−]?\d+)?"


def _digits(decimal: str, thousands: str) -> str:
    # Groups of three, or India's groups of two before the last.
    grouped = rf"[1-9]\d{{0,2}}(?:(?:[{thousands} '’]\d{{3}})+|(?:,\d\d)+,\d{{3}})"
    return rf"(?:(?:\d+|{grouped})(?:[{decimal}]\d*)?|[{decimal}]\d+){_EXPONENT}"


def _decorated(digits: str) -> str:
    amount = rf"(?:{LEADING_CURRENCY})?{digits}(?:{_UNIT})?"
    return (
        rf"'?(?:(?:\+|{_MINUS})?{amount}|{LEADING_CURRENCY}{_MINUS}{digits}|{amount}-"
        rf"|(?:{LEADING_CURRENCY})?\({amount}\))|[-+]?(?i:inf|infinity)"
    )


_WRITTEN_WITH = {".": _decorated(_digits(".", ",")), ",": _decorated(_digits(",", "."))}
# A number in either convention.
NUMBER = "|".join(_WRITTEN_WITH.values())
_AMBIGUOUS = r"\D*\d{1,3}[.,]\d{3}(?:[^\d.,eE].*)?"
_AROUND_DIGITS = rf"^[^\d.,]+|(?:{_UNIT})?[-)]?$"
# A spreadsheet's accounting format writes zero as a dash beside the currency.
_DASH_FOR_ZERO = rf"^(?:({LEADING_CURRENCY})-|- *({_CURRENCY}))$"
_SIGNS = "-−–+()'%$€£ "
_NOT_UNIT = "0123456789-−–+()'’., "
_ALL_BUT_UNIT = r"^(?i:inf|infinity)$|^[eE](?:$|[-+−\d])|\d[eE]|[-−–+()'’.,\d ]"


@dataclass(frozen=True, eq=False)
class Numbers:
    """What some cells come to, each taken by itself."""

    values: NDArray[np.float64]  # NaN where there is no number
    rewritten: NDArray[np.bool_]  # more than the decimal mark had to be interpreted
    units: pd.Categorical  # "" for a cell that has none


def plain_numbers(cells: pa.Array, decimal: str) -> NDArray[np.float64] | None:
    """The quick way, for a column of nothing but bare numbers and nulls."""
    if decimal == ",":
        if contains(cells, "."):
            return None
        cells = pc.replace_substring(cells, ",", ".")
    try:
        if len(cells) > _LONG:  # Arrow tries every cell even after one fails, so a few go first
            cells[:16].cast(pa.float64())
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def are_whole(values: NDArray[np.float64]) -> bool:
    return bool((values == np.floor(values)).all())


def are_integers(values: NDArray[np.float64]) -> bool:
    """Whether int64 would hold just what the file said."""
    return are_whole(values) and bool(np.abs(values).max(initial=0) < LARGEST_EXACT)


def contains(cells: pa.Array, mark: str) -> bool:
    """Whether any cell holds this mark."""
    return bool(pc.any(pc.match_substring(cells, mark)).as_py())


def evident_decimal(cells: pa.Array) -> str | None:
    """The decimal mark of most of the cells that can be read in one way only, if there are any."""
    if not contains(cells, ",") and not contains(cells, "."):
        return None
    point, comma = _readable(_normalised(cells))
    points, commas = (point & ~comma).sum(), (comma & ~point).sum()
    if points == commas == 0:
        return None
    return "," if commas > points else "."


def is_ambiguous(cells: pa.Array) -> NDArray[np.bool_]:
    """Which cells are like 1,234 and 1.234: numbers with either mark, a thousand times apart."""
    cells = _normalised(cells)
    found = matches(cells, _AMBIGUOUS)
    if found.any():
        found[found] = np.logical_and(*_readable(cells.filter(found)))
    return found


def is_currency(unit: str) -> bool:
    return re.fullmatch(_CURRENCY, unit) is not None


def written_numbers(cells: pa.Array, decimal: str, strict: bool) -> Numbers:
    """Read every cell that is a number in some usual spelling.

    `decimal` settles the ambiguous cells. Unless `strict`, a cell that can only be read with the
    other mark is read with that.
    """
    written = cells
    cells = pc.replace_substring_regex(_normalised(written), _DASH_FOR_ZERO, r"\1\2 0")
    values = np.full(len(cells), np.nan)
    bare = matches(cells, rf"[-+]?(?:\d+[{decimal}]?\d*|[{decimal}]\d+)(?:[eE][-+]?\d+)?")
    values[bare] = plain_numbers(cells.filter(bare), decimal)

    rewritten = np.zeros(len(cells), dtype=bool)
    for mark in [decimal] if strict else [decimal, other_mark(decimal)]:
        chosen = ~bare & ~rewritten
        chosen[chosen] = matches(cells.filter(chosen), _WRITTEN_WITH[mark])
        if chosen.any():
            values[chosen] = _values(cells.filter(chosen), mark)
            rewritten |= chosen
    units = _units(pc.if_else(rewritten, cells, pa.scalar("", cells.type)))
    rewritten |= as_mask(pc.not_equal(cells, written))
    return Numbers(values, rewritten & ~np.isnan(values), units)


def other_mark(decimal: str) -> str:
    return "," if decimal == "." else "."


def _readable(cells: pa.Array) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which cells are numbers with a decimal point, and which with a decimal comma."""
    return matches(cells, _WRITTEN_WITH["."]), matches(cells, _WRITTEN_WITH[","])


def _normalised(cells: pa.Array) -> pa.Array:
    """With full-width digits and no-break spaces as their plain twins."""
    if pc.all(pc.string_is_ascii(cells)).as_py() is not False:
        return cells
    # 10² would become 102.
    return pc.utf8_normalize(pc.replace_substring_regex(cells, "([⁰¹²³⁴-⁹])", r"^\1"), "NFKC")


def _values(cells: pa.Array, decimal: str) -> NDArray[np.float64]:
    """The values of cells that all match the pattern for this decimal mark."""
    negative = matches(cells, rf"\D*(?:{_MINUS}|\().*|.*-")
    digits = pc.utf8_trim(cells, _SIGNS)
    if not matches(digits, r"[\d.,]*").all():
        digits = pc.replace_substring_regex(cells, _AROUND_DIGITS, "")
    for mark in (" ", "'", "’", other_mark(decimal)):
        digits = pc.replace_substring(digits, mark, "")
    digits = pc.replace_substring(pc.replace_substring(digits, ",", "."), "−", "-")
    # Only "inf" has no digits, and a pattern that lets through more than Arrow reads is no number.
    digits = pc.if_else(pc.equal(digits, ""), "inf", digits)
    readable = matches(digits, r"inf|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
    values = pc.if_else(readable, digits, "nan").cast(pa.float64()).to_numpy()
    return np.where(negative, -values, values)


def _units(cells: pa.Array) -> pd.Categorical:
    """What remains of each number without its digits, marks and signs."""
    # Trimming leaves few distinct texts, so the slower pattern has little to do.
    rests = pc.utf8_trim(cells, _NOT_UNIT).dictionary_encode()
    units = pc.replace_substring_regex(rests.dictionary, _ALL_BUT_UNIT, "")
    return pd.Categorical(units.to_pylist())[rests.indices.to_numpy()]
