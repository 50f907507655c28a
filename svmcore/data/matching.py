"""Finding a model's columns in a later file."""

from dataclasses import dataclass
from itertools import dropwhile

import pandas as pd

from svmcore.data.cells import ONE_COLUMN, Cells
from svmcore.data.classes import class_text, is_numeric, squeezed
from svmcore.data.schema import Number, Schema
from svmcore.data.schema.written import Written
from svmcore.errors import DataError
from svmcore.wording import counted, quoted, quoted_list


@dataclass(frozen=True)
class Matching:
    sources: dict[str, str]  # for each feature and the label, the later file's column
    by_position: str | None = None  # if so, what the file's columns were taken to be


def match_columns(cells: Cells, schema: Schema) -> Matching:
    """Raises DataError, naming the features that the file lacks."""
    label, sparse = schema.label, cells.format == "libsvm"
    # A format's own names, such as "feature 1", say nothing about another kind of file.
    nameless = not cells.has_header or (cells.format in ("libsvm", "matlab") and not schema.sparse)
    sources = by_name(cells, schema) if cells.has_header else {}
    missing = [name for name in schema.types if name not in sources and name != label]
    if not missing or (sparse and schema.sparse):
        return Matching(sources)
    if nameless:
        return _by_position(cells, schema)
    advice = "Add or rename the columns."
    if not schema.has_header or schema.sparse:
        advice = (
            "The training file had no header, so nothing shows that these columns are the same. "
            "If they are, and in the same order, remove the header."
        )
    # A column that was renamed is among those that training did not have.
    trained = {*schema.columns, *sources.values()}
    present = sorted(cells.frame.columns, key=trained.__contains__)
    if len(present) == 1 and not sources and len(missing) > 1:
        advice = ONE_COLUMN
    raise DataError(
        f"The file lacks {counted(len(missing), 'column')} that the model needs: "
        f"{quoted_list(missing)}. It has {quoted_list(present)}. {advice}"
    )


def name_key(name: str) -> str:
    return squeezed(name).replace("-", "").replace(".", "")


def by_name(cells: Cells, schema: Schema) -> dict[str, str]:
    present, trained = set(cells.frame.columns), set(schema.columns)
    sources = {name: name for name in schema.types if name in present}
    spellings: dict[str, list[str]] = {}
    for name in cells.frame.columns:
        # A column that training knew under this very name is not another one misspelt.
        if name not in trained:
            spellings.setdefault(name_key(name), []).append(name)
    for name in schema.types:
        if name not in sources and (candidates := spellings.pop(name_key(name), None)):
            if len(candidates) > 1:
                raise DataError(
                    f"{quoted_list(candidates)} could each be the column {quoted(name)}. "
                    "Rename or remove all but one."
                )
            sources[name] = candidates[0]
    return sources


def _by_position(cells: Cells, schema: Schema) -> Matching:
    """Without names, the number of columns says which of the training file's they are."""
    label, everything, present = schema.label, schema.columns, cells.frame.columns.tolist()
    used = tuple(name for name in everything if name in schema.types)
    features = tuple(name for name in used if name != label)
    arrangements = {
        used: "the features and the label",
        features: "the features",
        tuple(name for name in everything if name != label): "the training file's but the label",
        everything: "those of the training file",
    }
    if cells.label is not None:  # the format puts it at one end, wherever training had it
        place = present.index(cells.label)
        arrangements = {(*features[:place], label, *features[place:]): "the features and the label"}
    matchings = [
        Matching({n: own for n, own in zip(names, run, strict=True) if n in schema.types}, how)
        for names, how in arrangements.items()
        for run in _runs(cells, len(names))
    ]
    if len(matchings) > 1:
        matchings = [one for one in matchings if suits(one, cells, schema)] or matchings
    cause = "several arrangements fit" if matchings else f"training had {len(everything):,}"
    if len({tuple(one.sources[name] for name in features) for one in matchings}) == 1:
        if not any(_may_end_unseen(names, matchings[-1], cells, schema) for names in arrangements):
            return matchings[-1]
        cause = "the last feature may be empty in every row"
    raise DataError(
        f"The file has no header, and it is not clear which its {counted(len(present), 'column')} "
        f"are, since {cause}. Add a header that names the features: {quoted_list(features)}."
    )


def _may_end_unseen(names: tuple[str, ...], rival: Matching, cells: Cells, schema: Schema) -> bool:
    """Whether a sheet could as well start these columns. It shows no empty ones at its end."""
    if cells.format != "workbook":
        return False
    shown = dropwhile(lambda own: _is_empty(cells.frame[own]), cells.frame)
    sources = {n: own for n, own in zip(names, shown, strict=False) if n in schema.types}
    if sources.keys() | {schema.label} == schema.types.keys():
        return False
    # Any numbers could start a longer row, so it takes a sign: the classes, or a misfit.
    likely = schema.label in sources or not suits(rival, cells, schema)
    return likely and suits(Matching(sources), cells, schema)


def _runs(cells: Cells, count: int) -> list[list[str]]:
    """Each way to take so many columns. An empty one at the edge may be gaps, or only a margin."""
    present = cells.frame.columns.tolist()
    if cells.format not in ("text", "workbook"):
        return [present] if count == len(present) else []
    first, last = (
        next((at for at in places if not _is_empty(cells.frame[present[at]])), 0)
        for places in (range(len(present)), reversed(range(len(present))))
    )
    # In a line or two of text, an empty first cell is more likely a gap than a margin.
    starts = range(first + 1 if len(cells.frame) > 2 or cells.format == "workbook" else 1)
    return [present[at : at + count] for at in starts if last < at + count <= len(present)]


def _is_empty(column: pd.Series) -> bool:
    return not is_numeric(column) and bool(column.str.strip().eq("").all())


def suits(matching: Matching, cells: Cells, schema: Schema) -> bool:
    """Whether most of each column holds what it held in training."""
    for name, own in matching.sources.items():
        type, is_label = schema.types[name], name == schema.label
        if isinstance(type, Number) and is_numeric(cells.frame[own]) and not is_label:
            continue
        written = Written.of(cells, own)
        if isinstance(type, Number):
            read = type.read(written)
            strange = read.unreadable
            if is_label:  # a class may be written as 1, 1.0 or 1e+00
                classes = class_text(pd.Series(read.values))
                strange = strange | (classes.notna() & ~classes.isin(schema.classes)).to_numpy()
        else:
            values = type.read(written)
            strange = values.notna() & ~values.isin(type.values)
        if strange.mean() > 0.5:
            return False
    return True
