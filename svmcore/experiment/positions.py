"""Column roles by position, so that a link can hold them without giving away any name."""

from dataclasses import dataclass

import pandas as pd

from svmcore.data.classes import class_text, is_numeric
from svmcore.data.gaps import MARKERS
from svmcore.data.label import label_column
from svmcore.data.roles import Roles
from svmcore.data.split import Split
from svmcore.data.table import Table
from svmcore.errors import DataError

# The gaps that a stored position does not count. It is part of the format, so it never grows.
_UNCOUNTED = (*MARKERS, "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!")


@dataclass(frozen=True)
class Positions:
    label: int
    features: tuple[int, ...]
    identifier: int | None
    positive: int | None  # among the label's spellings, sorted as text
    split: str | None = None  # its kind
    split_column: int | None = None

    def __post_init__(self) -> None:
        if self.split is not None:  # checked now, since the file may come much later
            Split(self.split, None if self.split_column is None else str(self.split_column))


def positions_of(roles: Roles, table: Table) -> Positions:
    place = {name: index for index, name in enumerate(table.frame.columns)}
    return Positions(
        place[roles.label],
        tuple(place[name] for name in roles.features),
        None if roles.identifier is None else place[roles.identifier],
        None if roles.positive is None else _classes(table, roles.label).index(roles.positive),
        None if roles.split is None else roles.split.kind,
        place.get(roles.split.column) if roles.split else None,
    )


def roles_at(positions: Positions, table: Table) -> Roles:
    names = list(table.frame.columns)
    try:
        label = names[positions.label]
        column = None if positions.split_column is None else names[positions.split_column]
        return Roles(
            label,
            tuple(names[index] for index in positions.features),
            None if positions.identifier is None else names[positions.identifier],
            None if positions.positive is None else _classes(table, label)[positions.positive],
            None if positions.split is None else Split(positions.split, column),
        )
    except IndexError:
        raise DataError("The settings name a column or class that the data lacks.") from None


def _classes(table: Table, label: str) -> list[str | None]:
    """The class of each spelling in the label's column, with the spellings sorted as text."""
    column = label_column(table, label)
    classes = class_text(column)
    spellings = classes if is_numeric(column) else table.verbatim.get(label, classes)
    pairs = pd.DataFrame({"spelling": spellings, "class": classes}).drop_duplicates()
    counted = pairs["class"].notna() | ~pairs["spelling"].fillna("").isin(_UNCOUNTED)
    found = dict(pairs[counted].itertuples(index=False))
    return [None if pd.isna(found[spelling]) else found[spelling] for spelling in sorted(found)]
