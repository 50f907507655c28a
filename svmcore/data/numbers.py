"""Numbers as people write them: 1.5, 1,5, 1 234,50 €, (12), 7 kg."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svmcore.data.grid import as_mask, matches

DECIMALS = {".": "Point (1.5)", ",": "Comma (1,5)"}

# These patterns mean the same to Python's `re` and to Arrow.
_CURRENCY = "[$€£¥₹₩₽]"
_MINUS = "[-−–]"
_UNIT = rf" ?(?:{_CURRENCY}|[%‰]|°[CF]?|[kmc]?m|[km]?g|m?[ls])| [^\s\d().,;|+-][^\s,;|()]{{0,9}}"
_EXPONENT = r"(?:[eE][-+−]?\d+)?"


def _digits(decimal: str, thousands: str) -> str:
    # Groups of three, or India's groups of two before the last.
    grouped = rf"[1-9]\d{{0,2}}(?:(?:[{thousands} '’]\d{{3}})+|(?:,\d\d)+,\d{{3}})"
    return rf"(?:(?:\d+|{grouped})(?:[{decimal}]\d*)?|[{decimal}]\d+){_EXPONENT}"


def _decorated(digits: str) -> str:
    amount = rf"(?:{_CURRENCY} ?)?{digits}(?:{_UNIT})?"
    return (
        rf"'?(?:(?:\+|{_MINUS})?{amount}|{_CURRENCY} ?{_MINUS}{digits}|{amount}-"
        rf"|{_CURRENCY}?\({amount}\))|[-+]?(?i:inf|infinity)"
    )


_WRITTEN_WITH = {".": _decorated(_digits(".", ",")), ",": _decorated(_digits(",", "."))}
# A number in either convention.
NUMBER = "|".join(_WRITTEN_WITH.values())
# 1,234 and 1.234 are numbers in both conventions, a thousand times apart.
_AMBIGUOUS = r"\D*\d{1,3}[.,]\d{3}(?:[^\d.,eE].*)?"
_AROUND_DIGITS = rf"^[^\d.,]+|(?:{_UNIT})?[-)]?$"
_SIGNS = "-−–+()'%$€£ "
_NOT_UNIT = "0123456789-−–+()'’., "
_ALL_BUT_UNIT = r"^[eE](?:$|[-+−\d])|\d[eE]|[-−–+()'’.,\d ]"


@dataclass(frozen=True, eq=False)
class Numbers:
    """What a column's cells come to."""

    values: NDArray[np.float64]  # NaN where there is no number
    rewritten: NDArray[np.bool_]  # more than the decimal mark had to be interpreted
    ambiguous: NDArray[np.bool_]  # either decimal mark would do, and the column does not say


def plain_numbers(cells: pa.Array, decimal: str) -> NDArray[np.float64] | None:
    """The quick way, for a column of nothing but bare numbers and nulls."""
    if decimal == ",":
        if contains(cells, "."):
            return None
        cells = pc.replace_substring(cells, ",", ".")
    try:
        # Arrow tries every cell even after one fails, so a few go first.
        cells[:16].cast(pa.float64())
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def contains(cells: pa.Array, mark: str) -> bool:
    """Whether any cell holds this mark."""
    return bool(pc.any(pc.match_substring(cells, mark)).as_py())


def evident_decimal(cells: pa.Array) -> str | None:
    """The decimal mark of most of the cells that can be read in one way only, if there are any."""
    if not contains(cells, ","):
        return (
            "."
            if matches(cells, r"[-+]?(?:(?:0|\d{4,})?\.\d+|\d+\.(?:\d\d?|\d{4,}))").any()
            else None
        )
    cells = _normalised(cells)
    return _majority(*(matches(cells, pattern) for pattern in _WRITTEN_WITH.values()))


def written_numbers(cells: pa.Array, decimal: str, insist: bool) -> Numbers:
    """Read every cell that is a number in some usual spelling.

    Unless the caller insists on `decimal`, it decides only what the column itself leaves open.
    """
    written, cells = cells, _normalised(cells)
    values = np.full(len(cells), np.nan)
    bare = matches(cells, rf"[-+]?(?:\d+[{decimal}]?\d*|[{decimal}]\d+)(?:[eE][-+]?\d+)?")
    point, comma = (matches(cells, pattern) for pattern in _WRITTEN_WITH.values())
    evident = decimal if insist else _majority(point, comma)
    mark = evident or decimal
    if insist:
        point, comma = point & (mark == "."), comma & (mark == ",")
    if mark != decimal:
        bare &= ~(point & comma) | matches(cells, "[^.,]*")
    values[bare] = plain_numbers(cells.filter(bare), decimal)

    by_comma = comma & (~point | (mark == ","))
    rewritten = (point | comma) & ~bare
    if rewritten.any():
        rewritten[rewritten] = _usual_units(cells.filter(rewritten), int(bare.sum()))
    for chosen, own_mark in ((rewritten & ~by_comma, "."), (rewritten & by_comma, ",")):
        if chosen.any():
            values[chosen] = _values(cells.filter(chosen), own_mark)
    ambiguous = (bare | rewritten) & (evident is None)
    if ambiguous.any():
        ambiguous &= matches(cells, _AMBIGUOUS)
    if cells is not written:
        rewritten |= as_mask(pc.not_equal(cells, written))
    return Numbers(values, rewritten & ~np.isnan(values), ambiguous)


def _normalised(cells: pa.Array) -> pa.Array:
    """With full-width digits and no-break spaces as their plain twins."""
    if pc.all(pc.string_is_ascii(cells)).as_py() is not False:
        return cells
    # 10² would become 102.
    return pc.utf8_normalize(pc.replace_substring_regex(cells, "([⁰¹²³⁴-⁹])", r"^\1"), "NFKC")


def _majority(point: NDArray[np.bool_], comma: NDArray[np.bool_]) -> str | None:
    points, commas = (point & ~comma).sum(), (comma & ~point).sum()
    if points == commas == 0:
        return None
    return "," if commas > points else "."


def _values(cells: pa.Array, decimal: str) -> NDArray[np.float64]:
    """The values of cells that all match the pattern for this decimal mark."""
    negative = matches(cells, rf"\D*(?:{_MINUS}|\().*|.*-")
    digits = pc.utf8_trim(cells, _SIGNS)
    if not matches(digits, r"[\d.,]*").all():
        digits = pc.replace_substring_regex(cells, _AROUND_DIGITS, "")
    for mark in (" ", "'", "’", "," if decimal == "." else "."):
        digits = pc.replace_substring(digits, mark, "")
    digits = pc.replace_substring(pc.replace_substring(digits, ",", "."), "−", "-")
    # Only "inf" has no digits, and a pattern that lets through more than Arrow reads is no number.
    digits = pc.if_else(pc.equal(digits, ""), "inf", digits)
    readable = matches(digits, r"inf|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
    values = pc.if_else(readable, digits, "nan").cast(pa.float64()).to_numpy()
    return np.where(negative, -values, values)


def _usual_units(cells: pa.Array, bare_count: int) -> NDArray[np.bool_]:
    """Which numbers have no unit or the column's own, unlike "5 lb" among kilograms."""
    # Trimming leaves few distinct texts, so the slower pattern has little to do.
    units = pc.utf8_trim(cells, _NOT_UNIT).dictionary_encode()
    names = pc.replace_substring_regex(units.dictionary, _ALL_BUT_UNIT, "").dictionary_encode()
    codes = names.indices.to_numpy()[units.indices.to_numpy()]
    sizes = np.bincount(codes)
    none = matches(names.dictionary, "(?i:inf|infinity)?")
    usual = np.argmax(np.where(none, 0, sizes))
    # A currency sign on a few amounts leaves no doubt; "%" or "million" on a few does.
    common = sizes[usual] >= bare_count + sizes[none].sum()
    return none[codes] | (
        (codes == usual) & (common or matches(names.dictionary, _CURRENCY)[usual])
    )
