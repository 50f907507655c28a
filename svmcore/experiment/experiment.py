"""The one value that says what a visitor is looking at."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from svmcore.data.classes import class_order, class_text
from svmcore.data.dataset import Dataset, make_dataset
from svmcore.data.on_disk import Content
from svmcore.data.roles import Roles, guess_roles
from svmcore.data.table import Table
from svmcore.errors import DataError
from svmcore.experiment.settings import TABLE_SETTINGS, Settings
from svmcore.experiment.sources import (
    Absent,
    Drawn,
    Example,
    Generated,
    Positions,
    Source,
    Upload,
    digest,
)

PLOTS = ("data", "margin", "landscape", "surface", "lifted")
LAYERS = ("shading", "boundary", "margins", "support", "violators", "w", "grid")


@dataclass(frozen=True)
class View:
    """How the model is shown. A choice that does not fit the data falls back to the first."""

    plot: str = "data"
    pair: int = 0
    up: int | None = None  # the margin view's vertical axis; None is the leading direction
    lesson: str | None = None
    tab: str | None = None
    exercise: bool = False  # the solution stays hidden until the student is right or asks for it
    compact: bool = False  # the plot alone, for a frame in a course page
    hidden: tuple[str, ...] = ()  # of LAYERS
    numbered: bool = False  # each point has its row beside it

    def __post_init__(self) -> None:
        known = self.plot in PLOTS and set(self.hidden) <= set(LAYERS)
        if not known or self.pair < 0 or (self.up or 0) < 0:
            raise DataError("There is no such view.")


@dataclass(frozen=True)
class Experiment:
    source: Source = field(default_factory=Generated)
    settings: Settings = field(default_factory=Settings)
    roles: Roles | None = None  # tables only: points have fixed roles
    view: View = field(default_factory=View)

    @classmethod
    def on_table(cls, source: Example | Upload) -> "Experiment":
        """A table's first experiment, with its columns guessed."""
        return cls(source, TABLE_SETTINGS, first_roles(source.table))

    @cached_property
    def data_key(self) -> str:
        """A digest of all the data and its roles."""
        return digest(repr((self.source, self.roles)).encode())

    @cached_property
    def key(self) -> str:
        """A digest of everything that the fitted model depends on."""
        return digest(repr((self.data_key, self.settings.in_force())).encode())

    @property
    def private(self) -> bool:
        """Whether the data came from the user's file."""
        source = self.source
        return isinstance(source, Upload) or (isinstance(source, Drawn) and source.private)

    def dataset(self) -> Dataset:
        if isinstance(self.source, Generated | Drawn):
            return self.source.dataset
        table = self.source.table
        return make_dataset(table, self.roles or guess_roles(table))

    def with_settings(self, **changes: Any) -> "Experiment":
        return replace(self, settings=replace(self.settings, **changes))

    def with_view(self, **changes: Any) -> "Experiment":
        return replace(self, view=replace(self.view, **changes))

    def with_file(self, title: str, content: Content) -> "Experiment":
        """The experiment after an upload. Settings that were waiting for a file apply to it."""
        wanted = self.source
        if not isinstance(wanted, Absent):
            return Experiment.on_table(Upload.read(title, content))
        if wanted.positions and wanted.is_(digest(content)):
            upload = Upload.read(title, content, wanted.options)
            return replace(self, source=upload, roles=roles_at(wanted.positions, upload.table))
        return replace(Experiment.on_table(Upload.read(title, content)), settings=self.settings)


def first_roles(table: Table, label: str | None = None) -> Roles:
    """Guessed roles with the +1 class spelled out, so that a link does not rest on a default."""
    roles = guess_roles(table, label)
    sizes = table.frame[roles.label].value_counts()
    if len(sizes) > 2:
        sizes = sizes[sizes > 1]  # one-row classes are set aside
    if len(sizes) != 2:
        return roles
    return replace(roles, positive=class_order(class_text(sizes.index.to_series()))[1])


def positions_of(roles: Roles, table: Table) -> Positions:
    place = {name: index for index, name in enumerate(table.frame.columns)}
    return Positions(
        place[roles.label],
        tuple(place[name] for name in roles.features),
        None if roles.identifier is None else place[roles.identifier],
        None if roles.positive is None else classes_of(table, roles.label).index(roles.positive),
    )


def roles_at(positions: Positions, table: Table) -> Roles:
    names = list(table.frame.columns)
    try:
        label = names[positions.label]
        return Roles(
            label,
            tuple(names[index] for index in positions.features),
            None if positions.identifier is None else names[positions.identifier],
            None if positions.positive is None else classes_of(table, label)[positions.positive],
        )
    except IndexError:
        raise DataError("The settings name a column or class that the data lacks.") from None


def classes_of(table: Table, label: str) -> list[str]:
    return sorted(set(class_text(table.frame[label].drop_duplicates()).dropna()))
