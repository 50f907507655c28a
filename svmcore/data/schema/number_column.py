"""Learning a column of numbers: whether it is one, and its unit."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svmcore.data import limits, numbers
from svmcore.data.cells import Note, as_mask, matches, trimmed
from svmcore.data.classes import number_text
from svmcore.data.gaps import is_gap, without
from svmcore.data.schema.column_types import LearnedColumn, Number, NumbersRead
from svmcore.data.schema.decimal_mark import DecimalMark, column_mark
from svmcore.data.schema.written import Written
from svmcore.wording import quoted, quoted_list

# A number column may have one unreadable cell, or this share of them. More make it text.
_UNREADABLE_SHARE = 0.1
# A column with so few values, whose words recur, is a scale such as 0, 1, 2, 3+.
_MOST_SCALE_STEPS = 10
# Leading zeros, a telephone prefix, or more digits than float64 holds.
_CODE = r"(?:[A-Z]{3} )?0\d{2,}|\+\d{7,}|-?\d{16,}"
_CODE_SHARE = 0.05
# Enough cells to tell a measurement from a few recurring values.
_GLANCE = 100
_NUMBER_START = (
    rf"^[^A-Za-z]{{0,3}}[0-9０-９]|^[-+( ]*{numbers.LEADING_CURRENCY}|^[-+]?(?i:inf|infinity)$"
)


def learn_bare_numbers(columns: list[Written], mark: DecimalMark) -> dict[str, LearnedColumn]:
    """The quick way, for those of the columns that hold only bare numbers and gaps."""
    cells = pa.concat_arrays([column.raw for column in columns])
    flat = numbers.plain_numbers(cells, mark.decimal)
    if flat is None:
        cells = trimmed(cells)
        cells = without(cells, is_gap(cells))
        flat = numbers.plain_numbers(cells, mark.decimal)
    if flat is None or not mark.settles(cells) or any(c.stored is not None for c in columns):
        singly = (learn_bare_numbers([column], mark) for column in columns if len(columns) > 1)
        return {name: column for found in singly for name, column in found.items()}
    table = flat.reshape(len(columns), -1)
    gaps = np.isnan(table)
    few, number = _have_few_values(table), mark.plain
    codes = _codes(cells.fill_null(""), flat).reshape(table.shape)
    doubtful = np.asarray(gaps.all(axis=1) | codes.any(axis=1))
    return {
        column.name: LearnedColumn(number, _narrowed(table[at]), column.gap_notes(gaps[at]))
        for at, column in enumerate(columns)
        if not doubtful[at] and not (few[at] and _has_twins(column.raw, table[at]))
    }


def learn_number(written: Written, mark: DecimalMark, insist: bool) -> LearnedColumn | list[Note]:
    """The column as numbers or, unless the user insists, the notes on why it stays text."""
    if not insist and not _has_digits(written):
        return []
    number, ambiguous = _own_type(written.to_parse, mark)
    read = number.read(written)
    codes = _codes(written.text, read.values)
    if not insist and (objections := _objections(written, read, codes)) is not None:
        return objections
    twins = _have_few_values(read.values) and _has_twins(written.text, read.values)
    lossy = twins or (read.unreadable | read.rewritten | codes).any()
    ambiguous = ambiguous & ~read.unreadable & (mark.doubtful | read.rewritten)
    is_guess = mark.doubtful and number.decimal == "." and ambiguous.any()
    return LearnedColumn(
        number,
        _narrowed(read.values),
        _notes(written, read, (read.rewritten | codes) & ~ambiguous, ambiguous),
        verbatim=written.verbatim() if lossy else None,
        guessed=written.first(ambiguous) if is_guess else None,
    )


def _has_digits(written: Written) -> bool:
    """Whether numbers could be the majority. A column of nothing but plain gaps counts too."""
    spellings, sizes = written.tally
    filled = ~is_gap(spellings)
    if not filled.any():
        return bool(is_gap(spellings, among_numbers=False).all())
    likely = filled & as_mask(pc.match_substring_regex(spellings, _NUMBER_START))
    return bool(2 * sizes[likely].sum() > sizes[filled].sum())


def _own_type(cells: pa.Array, mark: DecimalMark) -> tuple[Number, NDArray[np.bool_]]:
    """With the cells for which its decimal mark is only a guess."""
    if numbers.plain_numbers(cells, mark.decimal) is not None and mark.settles(cells):
        return mark.plain, np.zeros(len(cells), dtype=bool)
    decimal, ambiguous = column_mark(cells, mark)
    return Number(decimal, _own_unit(cells, decimal, mark), mark.chosen), ambiguous


def _own_unit(cells: pa.Array, decimal: str, mark: DecimalMark) -> str:
    """The unit that at least half of the numbers have, or a currency that any have."""
    found = numbers.written_numbers(cells, decimal, mark.chosen)
    sizes = found.units[~np.isnan(found.values)].value_counts()
    bare, sizes = sizes.get("", 0), sizes.drop("", errors="ignore")
    if not sizes.any():
        return ""
    usual = str(sizes.idxmax())
    return usual if sizes[usual] >= bare or numbers.is_currency(usual) else ""


def _objections(written: Written, read: NumbersRead, codes: NDArray[np.bool_]) -> list[Note] | None:
    """The notes on why the column should stay text, or None if it should not."""
    bad = int(read.unreadable.sum())
    if not (bad or codes.any()):
        return None
    good = int((~np.isnan(read.values)).sum())
    if good <= bad:
        return []  # too plainly text for a note
    if codes.any() and _are_codes(written.text, codes, good):
        what = f"Kept as text, so that codes such as {quoted(written.first(codes))}"
        return [written.note(codes, f"{what} stay as they are")]
    words = written.spellings(read.unreadable)
    scale = len(words) < bad and len(pc.unique(written.text)) <= _MOST_SCALE_STEPS
    if scale or bad > max(1, _UNREADABLE_SHARE * (good + bad)):
        what = f"Kept as text, since {bad:,} cells such as {quoted(words[0])} are not numbers"
        return [written.note(read.unreadable, what)]
    return None


def _are_codes(cells: pa.Array, codes: NDArray[np.bool_], count: int) -> bool:
    """Whether these are the column's habit. One 007 among ages is a slip; among postcodes, not."""
    long_codes = int((codes & matches(cells, _CODE)).sum())
    if long_codes > 1 and long_codes >= _CODE_SHARE * count:
        return True
    lengths = pc.binary_length(cells).to_numpy()
    return long_codes > 0 and bool(count <= 3 or np.ptp(lengths[lengths > 0]) == 0)


def _codes(cells: pa.Array, values: NDArray[np.float64]) -> NDArray[np.bool_]:
    """The whole numbers that would not be written back as they stand."""
    whole = values == np.floor(values)
    if not whole.any():
        return whole
    lengths = pc.binary_length(cells).to_numpy()
    size = np.abs(values)
    # A cell of n digits with no leading zero is at least 10ⁿ⁻¹, which rules most cells out.
    least = np.append([0, 0], 10.0 ** np.arange(1, 17))[np.minimum(lengths - (values < 0), 17)]
    suspects = whole & ((size < least) | (size >= numbers.LARGEST_EXACT))
    if suspects.any():
        suspects[suspects] = matches(cells.filter(suspects), rf"0\d|{_CODE}")
    return suspects


def _narrowed(values: NDArray[np.float64]) -> np.ndarray:
    return values.astype(np.int64) if numbers.are_integers(values) else values


def _have_few_values(columns: NDArray[np.float64]) -> np.ndarray:
    """Whether a column, or each row of several, starts with no more values than a label may."""
    ordered = np.sort(columns[..., :_GLANCE])
    return np.asarray((ordered[..., 1:] > ordered[..., :-1]).sum(axis=-1) < limits.MAX_CLASSES)


def _has_twins(cells: pa.Array, values: NDArray[np.float64]) -> bool:
    """Whether one fraction has two spellings, as 1.1 and 1.10 do."""
    fractions = values > np.floor(values)
    if not fractions.any():
        return False
    return len(np.unique(values[fractions])) < len(pc.unique(cells.filter(fractions)))


def _notes(
    written: Written, read: NumbersRead, converted: NDArray[np.bool_], ambiguous: NDArray[np.bool_]
) -> list[Note]:
    notes = written.gap_notes(np.isnan(read.values) & ~read.unreadable)
    if read.unreadable.any():
        words = written.spellings(read.unreadable)
        one, many = "is not a number, so it is a gap", "are not numbers, so they are gaps"
        what = f"{quoted_list(words)} {one if len(words) == 1 else many}"
        notes.append(written.note(read.unreadable, what))
    for rows, advice in ((converted, ""), (ambiguous, "; if that is wrong, set the decimal mark")):
        if rows.any():
            result = number_text(float(read.values[rows.argmax()]))
            notes.append(written.conversion_note(rows, result, advice))
    return notes
