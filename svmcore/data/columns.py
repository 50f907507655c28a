"""One column of text cells becomes numbers or categories, with a note of each change."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svmcore.data.classes import number_text
from svmcore.data.grid import as_mask, matches
from svmcore.data.numbers import contains, plain_numbers, written_numbers
from svmcore.data.table import Note
from svmcore.wording import MOST_NAMED, counted, quoted, quoted_list

_SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!")
# These mean "no value" in any column.
_GAPS = ("", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "?", r"\N")
_TEXT_GAPS = pa.array(_GAPS + _SPREADSHEET_ERRORS)
# These do so among numbers. Elsewhere "None", "-" or "Na" can be a class.
_AMONG_NUMBERS = ("None", "none", "na", "n.a.", "NAN", "Null", "missing", "-", "--", "–", "—", ".")
NUMBER_GAPS = pa.array(_GAPS + _SPREADSHEET_ERRORS + _AMONG_NUMBERS)

# A number column may have one unreadable cell, or this share of them. More make it text.
_UNREADABLE_SHARE = 0.1
# A column with so few values, whose words recur, is a scale such as 0, 1, 2, 3+.
_MOST_SCALE_STEPS = 10
# Leading zeros, a telephone prefix, or more digits than float64 holds.
_CODE = r"0\d{2,}|\+\d{7,}|-?\d{16,}"
_CODE_SHARE = 0.05
# Whole numbers below this are exact in float64.
_LARGEST_EXACT = 1e15


@dataclass(frozen=True)
class Convention:
    """The file's decimal mark, and how far to trust it."""

    decimal: str
    chosen: bool  # by the user, so that no column may differ
    doubtful: bool  # nothing in the file shows that 1.234 is not over a thousand


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, or text with nulls in the gaps, or both where the numbers lost something."""

    numbers: NDArray[np.float64] | None
    text: pa.Array | None
    notes: list[Note]


def read_column(
    cells: pa.Array,
    lines: NDArray[np.int64],
    name: str,
    convention: Convention,
    force: bool = False,
) -> Column:
    """Decide what a column holds, and convert it. With `force` it is numbers, come what may."""
    nothing = np.zeros(len(cells), dtype=bool)
    gaps = rewritten = ambiguous = nothing
    quick = not (convention.doubtful and contains(cells, convention.decimal))
    values = plain_numbers(cells, convention.decimal) if quick else None
    if values is None:
        gaps = as_mask(pc.is_in(cells, NUMBER_GAPS))
        present = _without(cells, gaps)
        if not force and not _has_digits(present, gaps, cells):
            return _text_column(cells, lines, name, [])
        values = plain_numbers(present, convention.decimal) if quick else None
        if values is None:
            found = written_numbers(present, convention.decimal, convention.chosen)
            values, rewritten = found.values, found.rewritten
            ambiguous = found.ambiguous & (convention.doubtful | rewritten)
        unreadable = np.isnan(values) & ~gaps
    else:
        gaps, unreadable = np.isnan(values), nothing

    codes = _codes(cells, values)
    if not force and (objections := _objections(cells, values, unreadable, codes, lines, name)):
        return _text_column(cells, lines, name, [note for note in objections if note])

    notes = _gap_notes(cells, gaps, lines, name)
    notes += _unreadable_notes(cells, unreadable, lines, name)
    converted = (rewritten | codes) & ~ambiguous
    for chosen, advice in (
        (converted, ""),
        (ambiguous, "; if that is wrong, set the decimal mark"),
    ):
        if chosen.any():
            first = int(chosen.argmax())
            example = f"{quoted(cells[first].as_py())} as {number_text(float(values[first]))}"
            others = counted(int(chosen.sum()) - 1, "more cell")
            what = f"Read {example}" + (f", and {others} likewise" if chosen.sum() > 1 else "")
            notes.append(Note.at(lines[chosen], what + advice, name))
    lossy = (unreadable | rewritten | codes).any()
    return Column(values, _without(cells, as_mask(pc.equal(cells, ""))) if lossy else None, notes)


def _has_digits(present: pa.Array, gaps: NDArray[np.bool_], cells: pa.Array) -> bool:
    """Whether numbers could be the majority. A column of nothing but plain gaps counts too."""
    if gaps.all():
        return bool(as_mask(pc.is_in(cells, _TEXT_GAPS)).all())
    start = r"^[^A-Za-z]{0,3}[0-9０-９]|^[-+]?(?i:inf|infinity)$"
    return bool(2 * as_mask(pc.match_substring_regex(present, start)).sum() > (~gaps).sum())


def _objections(
    cells: pa.Array,
    values: NDArray[np.float64],
    unreadable: NDArray[np.bool_],
    codes: NDArray[np.bool_],
    lines: NDArray[np.int64],
    name: str,
) -> list[Note | None]:
    """Why the column should stay text, if it should. None is a reason too plain for a note."""
    bad = int(unreadable.sum())
    if not (bad or codes.any()):
        return []
    good = int((~np.isnan(values)).sum())
    if good <= bad:
        return [None]
    if codes.any() and _are_codes(cells, codes, good):
        what = f"Kept as text, so that codes such as {quoted(cells[int(codes.argmax())].as_py())}"
        return [Note.at(lines[codes], f"{what} stay as they are", name)]
    words = pc.unique(cells.filter(unreadable)).to_pylist()
    scale = len(words) < bad and len(pc.unique(cells)) <= _MOST_SCALE_STEPS
    if scale or bad > max(1, _UNREADABLE_SHARE * (good + bad)):
        what = f"Kept as text, since {bad:,} cells such as {quoted(words[0])} are not numbers"
        return [Note.at(lines[unreadable], what, name)]
    return []


def _are_codes(cells: pa.Array, codes: NDArray[np.bool_], count: int) -> bool:
    """Whether these are the column's habit. One 007 among ages is a slip; among postcodes, not."""
    long_codes = int((codes & matches(cells, _CODE)).sum())
    if long_codes > 1 and long_codes >= _CODE_SHARE * count:
        return True
    return long_codes > 0 and (count <= 3 or _same_length(cells))


def _same_length(cells: pa.Array) -> bool:
    lengths = pc.binary_length(cells).to_numpy()
    return bool(np.ptp(lengths[lengths > 0]) == 0)


def _codes(cells: pa.Array, values: NDArray[np.float64]) -> NDArray[np.bool_]:
    """The whole numbers that would not be written back as they stand."""
    lengths = pc.binary_length(cells).to_numpy()
    size = np.abs(values)
    # A cell of n digits with no leading zero is at least 10ⁿ⁻¹, which rules most cells out.
    least = np.append([0, 0], 10.0 ** np.arange(1, 17))[np.minimum(lengths - (values < 0), 17)]
    suspects = (values == np.floor(values)) & ((size < least) | (size >= _LARGEST_EXACT))
    if suspects.any():
        suspects[suspects] = matches(cells.filter(suspects), rf"0\d|{_CODE}")
    return suspects


def _text_column(cells: pa.Array, lines: NDArray[np.int64], name: str, notes: list[Note]) -> Column:
    gaps = as_mask(pc.is_in(cells, _TEXT_GAPS))
    if gaps.any():
        # Beside EU and AS, NA is North America.
        others = pc.unique(cells.filter(~gaps))
        if len(others) > 1 and matches(others, "[A-Z]{2}").all():
            gaps &= ~as_mask(pc.equal(cells, "NA"))
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        spellings = pc.unique(cells)
        if len(pc.unique(pc.utf8_normalize(spellings, "NFC"))) < len(spellings):
            composed = pc.utf8_normalize(cells, "NFC")
            changed = as_mask(pc.not_equal(composed, cells))
            what = "Joined values that differ only in how their accents are stored"
            cells, notes = composed, [*notes, Note.at(lines[changed], what, name)]
    return Column(None, _without(cells, gaps), notes + _gap_notes(cells, gaps, lines, name))


def _without(cells: pa.Array, gaps: NDArray[np.bool_]) -> pa.Array:
    return pc.if_else(gaps, pa.scalar(None, cells.type), cells) if gaps.any() else cells


def _gap_notes(
    cells: pa.Array, gaps: NDArray[np.bool_], lines: NDArray[np.int64], name: str
) -> list[Note]:
    if not gaps.any():
        return []
    marks = [mark for mark in pc.unique(cells.filter(gaps)).to_pylist() if mark]
    what = f"Found {counted(int(gaps.sum()), 'gap')}"
    return [Note.at(lines[gaps], f"{what}, marked {quoted_list(marks)}" if marks else what, name)]


def _unreadable_notes(
    cells: pa.Array, unreadable: NDArray[np.bool_], lines: NDArray[np.int64], name: str
) -> list[Note]:
    rows = np.flatnonzero(unreadable)
    notes = [
        Note.at(lines[[row]], f"{quoted(cells[row].as_py())} is not a number, so it is a gap", name)
        for row in rows[:MOST_NAMED]
    ]
    if (rest := rows[MOST_NAMED:]).size:
        what = f"Made gaps of {counted(len(rest), 'more cell')} that held no number"
        notes.append(Note.at(lines[rest], what, name))
    return notes
