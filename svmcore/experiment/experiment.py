"""The one value that says what a visitor is looking at."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from svmcore.data.dataset import Dataset, make_dataset
from svmcore.data.roles import Roles, guess_roles
from svmcore.errors import DataError
from svmcore.experiment.goal import Goal
from svmcore.experiment.opening import Opening, opening_for
from svmcore.experiment.positions import roles_at
from svmcore.experiment.settings import TABLE_SETTINGS, Settings
from svmcore.experiment.sources import (
    DIGEST_LENGTH,
    Absent,
    Content,
    Drawn,
    Example,
    Generated,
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
    goal: Goal | None = None  # it has no effect with more than two classes
    tuned_on: str = ""  # a `source_mark`
    # The rest lasts only for the visit.
    searched_on: str = field(default="", compare=False)  # a `source_mark`
    opening: Opening | None = field(default=None, compare=False)

    @classmethod
    def on_table(cls, source: Example | Upload, label: str | None = None) -> "Experiment":
        """A table's first experiment. Raises LabelQuestion if the label must be given."""
        experiment = cls(source, TABLE_SETTINGS, guess_roles(source.table, label))
        # The examples are for teaching, where the line comes first.
        return experiment.reopened() if isinstance(source, Upload) else experiment

    def reopened(self) -> "Experiment":
        """With the settings that suit the data, as `fit_table` chooses them."""
        try:
            opening = opening_for(self.dataset())
        except DataError:  # the pages say why, and the next choice of columns gets its opening
            opening = Opening(TABLE_SETTINGS, "")
        return replace(self, settings=opening.settings, opening=opening)

    @property
    def as_opened(self) -> bool:
        """Whether the settings are still those that were chosen for the upload."""
        untouched = self.opening is not None and self.opening.settings == self.settings
        return untouched and isinstance(self.source, Upload)

    @property
    def tuned(self) -> bool:
        """Whether the settings were chosen in the light of scores on these rows."""
        return bool(self.tuned_on) and self.tuned_on == self.source_mark

    @cached_property
    def source_mark(self) -> str:
        """The same for any choice of columns: the rows have been looked at all the same."""
        source = self.source
        own = source.digest if isinstance(source, Upload | Drawn | Absent) else None
        return (own or digest(repr(source).encode()))[:DIGEST_LENGTH]

    @cached_property
    def data_key(self) -> str:
        """A digest of all the data and its roles."""
        return digest(repr((self.source, self.roles)).encode())

    @cached_property
    def rows_key(self) -> str:
        """`data_key`, but the same whichever class is +1 and however rows are held out."""
        roles = self.roles and replace(self.roles, positive=None, split=None)
        return digest(repr((self.source, roles)).encode())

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
        """Any change after a search is a choice made by its scores, even one made by eye."""
        settings = replace(self.settings, **changes)
        other_model = (
            replace(settings, solver=self.settings.solver).in_force() != self.settings.in_force()
        )
        tuning = other_model and self.searched_on == self.source_mark
        return replace(
            self, settings=settings, tuned_on=self.searched_on if tuning else self.tuned_on
        )

    def with_view(self, **changes: Any) -> "Experiment":
        return replace(self, view=replace(self.view, **changes))

    def with_file(self, title: str, content: Content, label: str | None = None) -> "Experiment":
        """The experiment after an upload. Raises LabelQuestion if the label must be given."""
        return self.with_upload(self.read_file(title, content), label)

    def read_file(self, title: str, content: Content) -> Upload:
        """A file that a link was waiting for is read as the link says."""
        if isinstance(self.source, Absent) and self.source.is_(digest(content)):
            return Upload.read(title, content, self.source.options)
        return Upload.read(title, content)

    def with_upload(self, upload: Upload, label: str | None = None) -> "Experiment":
        """Settings that were waiting for a file apply to it."""
        wanted = self.source
        if not isinstance(wanted, Absent):
            return Experiment.on_table(upload, label)
        if wanted.positions and wanted.is_(upload.digest) and label is None:
            return replace(self, source=upload, roles=roles_at(wanted.positions, upload.table))
        return replace(Experiment.on_table(upload, label), settings=self.settings, opening=None)
