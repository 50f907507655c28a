"""Learning each column's type from the training cells and the user's corrections."""

from dataclasses import replace

from svmcore.data.cells import Cells, in_groups, text_columns
from svmcore.data.schema.category_column import learn_category
from svmcore.data.schema.column_types import LearnedColumn, Number
from svmcore.data.schema.decimal_mark import DecimalMark
from svmcore.data.schema.number_column import learn_bare_numbers, learn_number
from svmcore.data.schema.written import Written, gap_note
from svmcore.errors import DataError
from svmcore.wording import quoted_list

# What a user can say that a column holds. Links store the keys.
KINDS = {"number": "Number", "category": "Category", "exact": "Category, exactly as written"}


def learn_columns(
    cells: Cells, mark: DecimalMark, corrections: tuple[tuple[int, str], ...]
) -> dict[str, LearnedColumn]:
    """Each column by its name, as its type reads it."""
    names = cells.frame.columns.tolist()
    kinds = dict.fromkeys(cells.nominal, "exact") | _corrected_kinds(names, corrections)
    text = text_columns(cells.frame)
    maybe_numbers = [name for name in text if kinds.get(name) in (None, "number")]
    columns: dict[str, LearnedColumn] = {}
    for batch in in_groups(maybe_numbers, len(cells.frame)):
        columns |= learn_bare_numbers([Written.of(cells, name) for name in batch], mark)
    stored = set(names).difference(text)
    with_gaps = set(cells.frame.columns[cells.frame.isna().any()]) if stored else set()

    def learn(name: str, kind: str | None) -> LearnedColumn:
        if kind in ("category", "exact"):
            return learn_category(Written.of(cells, name), exact=kind == "exact")
        if name not in stored:
            return _learn_text(Written.of(cells, name), mark, insist=kind == "number")
        gaps = [gap_note(cells.lines[cells.frame[name].isna()], name)] if name in with_gaps else []
        return LearnedColumn(Number(), None, gaps)

    return {name: columns.get(name) or learn(name, kinds.get(name)) for name in names}


def _learn_text(written: Written, mark: DecimalMark, insist: bool) -> LearnedColumn:
    found = learn_number(written, mark, insist)
    if isinstance(found, LearnedColumn):
        return found
    column = learn_category(written, exact=False)
    return replace(column, notes=found + column.notes)


def _corrected_kinds(names: list[str], corrections: tuple[tuple[int, str], ...]) -> dict[str, str]:
    for position, kind in corrections:
        if kind not in KINDS:
            raise DataError(f"A column's type must be one of {quoted_list(list(KINDS))}.")
        if not 0 <= position < len(names):
            raise DataError("A type is given for a column that the table lacks.")
    return {names[position]: kind for position, kind in corrections}
