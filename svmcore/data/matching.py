"""Finding a model's columns in a later file."""

import io
from dataclasses import dataclass, replace

import pandas as pd

from svmcore.data.cells import ONE_COLUMN, Cells, ReadOptions
from svmcore.data.classes import is_numeric, squeezed
from svmcore.data.limits import MAX_BYTES
from svmcore.data.reading import TableSource, read_cells
from svmcore.data.schema import Category, Number, Schema
from svmcore.data.schema.written import Written
from svmcore.errors import DataError
from svmcore.wording import counted, quoted, quoted_list


@dataclass(frozen=True)
class Matching:
    sources: dict[str, str]  # for each feature and the label, the later file's column
    by_position: str | None = None  # if so, what the file's columns were taken to be


def later_cells(source: TableSource, schema: Schema, options: ReadOptions) -> Cells:
    """Every data row of a later file. The schema knows better than a guess if it has a header."""
    if isinstance(source, io.BufferedIOBase) and not source.seekable():
        source = io.BytesIO(source.read(MAX_BYTES + 1))  # it may have to be read twice
    cells = read_cells(source, options, every_row=True)
    names = set(map(_name_key, schema.types))
    top = next(iter(cells.first_rows.values()), ())
    lone_name = len(names) == 2 and len(top) == 1 and _name_key(top[0]) in names
    if lone_name and cells.options.separator == " " and not options.separator:
        # Under the name of the only feature, the spaces in "5 kg" or "New York" separate nothing.
        options = replace(options, separator="\t")
        cells = read_cells(source, options, every_row=True)
    guessed = options.header is None and options.header_line is None
    if not guessed or cells.format not in ("text", "workbook"):
        return cells
    if cells.has_header and not names.isdisjoint(map(_name_key, cells.frame.columns)):
        return cells
    for line, row in cells.first_rows.items() if schema.has_header else ():
        if len(names.intersection(map(_name_key, row))) >= len(names) - 1:  # but for the label
            return read_cells(source, replace(options, header_line=line), every_row=True)
    if cells.has_header and _names_are_values(cells, schema):
        return read_cells(source, replace(options, header=False), every_row=True)
    return cells


def match_columns(cells: Cells, schema: Schema, label: str) -> Matching:
    """Raises DataError, naming the features that the file lacks."""
    sparse = cells.format == "libsvm"
    # A format's own names, such as "feature 1", say nothing about another kind of file.
    nameless = not cells.has_header or (cells.format in ("libsvm", "matlab") and not schema.sparse)
    sources = _by_name(cells, schema) if cells.has_header else {}
    missing = [name for name in schema.types if name not in sources and name != label]
    if not missing or (sparse and schema.sparse):
        return Matching(sources)
    if nameless:
        return _by_position(cells, schema, label)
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


def _name_key(name: str) -> str:
    return squeezed(name).replace("-", "").replace(".", "")


def _names_are_values(cells: Cells, schema: Schema) -> bool:
    """Whether most of the supposed header consists of the model's own categories."""
    types = [type for type in schema.types.values() if isinstance(type, Category)]
    known = {_name_key(value) for type in types for value in type.values}
    names = [name.rsplit(" (", 1)[0] for name in cells.frame.columns]  # repeats were numbered
    return 2 * sum(_name_key(name) in known for name in names) > len(names)


def _by_name(cells: Cells, schema: Schema) -> dict[str, str]:
    present, trained = set(cells.frame.columns), set(schema.columns)
    sources = {name: name for name in schema.types if name in present}
    spellings: dict[str, list[str]] = {}
    for name in cells.frame.columns:
        # A column that training knew under this very name is not another one misspelt.
        if name not in trained:
            spellings.setdefault(_name_key(name), []).append(name)
    for name in schema.types:
        if name not in sources and (candidates := spellings.pop(_name_key(name), None)):
            if len(candidates) > 1:
                raise DataError(
                    f"{quoted_list(candidates)} could each be the column {quoted(name)}. "
                    "Rename or remove all but one."
                )
            sources[name] = candidates[0]
    return sources


def _by_position(cells: Cells, schema: Schema, label: str) -> Matching:
    """Without names, the number of columns says which of the training file's they are."""
    everything, present = schema.columns, cells.frame.columns.tolist()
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
        matchings = [one for one in matchings if _suits(one, cells, schema)] or matchings
    if len({tuple(one.sources[name] for name in features) for one in matchings}) == 1:
        return matchings[-1]
    cause = "several arrangements fit" if matchings else f"training had {len(everything):,}"
    raise DataError(
        f"The file has no header, and it is not clear which its {counted(len(present), 'column')} "
        f"are, since {cause}. Add a header that names the features: {quoted_list(features)}."
    )


def _runs(cells: Cells, count: int) -> list[list[str]]:
    """Each way to take so many columns. An empty one at the edge may be gaps, or only a margin."""
    present = cells.frame.columns.tolist()
    if cells.format not in ("text", "workbook"):
        return [present] if count == len(present) else []
    first, last = (
        next((at for at in places if not _is_empty(cells.frame[present[at]])), 0)
        for places in (range(len(present)), reversed(range(len(present))))
    )
    # In a row or two, an empty first cell is more likely a gap than a margin.
    starts = range(first + 1 if len(cells.frame) > 2 else 1)
    return [present[at : at + count] for at in starts if last < at + count <= len(present)]


def _is_empty(column: pd.Series) -> bool:
    return not is_numeric(column) and bool(column.str.strip().eq("").all())


def _suits(matching: Matching, cells: Cells, schema: Schema) -> bool:
    """Whether most of each column holds what it held in training."""
    for name, own in matching.sources.items():
        type = schema.types[name]
        if isinstance(type, Number) and is_numeric(cells.frame[own]):
            continue
        written = Written.of(cells, own)
        if isinstance(type, Number):
            strange = type.read(written).unreadable
        else:
            values = type.read(written)
            strange = values.notna() & ~values.isin(type.values)
        if strange.mean() > 0.5:
            return False
    return True
