"""Learning a column of categories: which cells are gaps, and which spellings are one value."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svmcore.data.cells import as_mask, matches
from svmcore.data.classes import folded
from svmcore.data.gaps import MARKERS, is_gap, without
from svmcore.data.schema.column_types import Category, LearnedColumn
from svmcore.data.schema.written import Written
from svmcore.wording import quoted

# With more values than this a column names things, and two that look alike are still two.
_MOST_JOINED = 5_000
_SALES_REGIONS = "EU|EMEA|APAC|APJ|ANZ|LATAM|MEA|MENA|ROW"
# In AA, Aa and aa the letter case is the value.
_GENOTYPE = re.compile(r"(?:([a-z])\1)+", re.IGNORECASE)


def learn_category(written: Written, exact: bool) -> LearnedColumn:
    """If `exact`, every spelling is a value of its own, and only an empty cell is a gap."""
    spellings, sizes = written.tally
    kept = ~(as_mask(pc.equal(spellings, "")) if exact else _gaps(spellings))
    values, markers = spellings.filter(kept), spellings.filter(~kept)
    if not exact and len(values) <= _MOST_JOINED:
        values = _usual_spellings(values.to_pylist(), sizes[kept])

    category = Category(pd.Index(values, dtype="str"))
    gaps = as_mask(pc.is_in(written.text, markers))
    notes = written.gap_notes(gaps)
    if len(values) == kept.sum():  # no cell needs another spelling
        column = pd.Series(without(written.text, gaps), dtype="str")
        errors = not set(markers.to_pylist()).issubset(MARKERS)
        return LearnedColumn(category, column, notes, written.verbatim() if errors else None)
    column, own = category.read(written), written.verbatim()
    respelt = (column != own).to_numpy() & ~gaps
    joined = written.conversion_note(respelt, quoted(column[respelt.argmax()]))
    return LearnedColumn(category, column, [joined, *notes], own)


def _gaps(spellings: pa.Array) -> NDArray[np.bool_]:
    gaps = is_gap(spellings, among_numbers=False)
    if not gaps.any():
        return gaps
    others = spellings.filter(~gaps)
    # Beside EU and AS, NA is North America. Beside YES and NO it is still a gap.
    two_letter_codes = len(others) > 1 and matches(others, "[A-Z]{2}").all()
    if two_letter_codes or matches(others, _SALES_REGIONS).any():
        return gaps & ~as_mask(pc.equal(spellings, "NA"))
    return gaps


def _usual_spellings(spellings: list[str], sizes: NDArray[np.int64]) -> list[str]:
    """The most common spelling of each value, or the earliest of those that tie."""
    texts = [spellings[at] for at in np.argsort(-sizes, kind="stable")]
    if len(texts) > 1 and all(map(_GENOTYPE.fullmatch, texts)):
        return spellings
    usual: dict[str, str] = {}
    for text in texts:
        usual.setdefault(folded(text), text)
    return list(usual.values())
