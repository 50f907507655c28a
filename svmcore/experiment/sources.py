"""Where an experiment's rows come from."""

import hashlib
import json
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from threading import Condition

import numpy as np
import pandas as pd
import pyarrow as pa
from cachetools import LRUCache, cached

from svmcore.data.cells import Cells
from svmcore.data.dataset import Dataset
from svmcore.data.examples import EXAMPLES, load_example
from svmcore.data.generators import SHAPES, generate
from svmcore.data.later_cells import later_cells
from svmcore.data.limits import MAX_CLASSES
from svmcore.data.reading import read_cells
from svmcore.data.reading.cost import reading_cost
from svmcore.data.schema import Schema
from svmcore.data.table import ReadOptions, Table, read_table
from svmcore.errors import DataError
from svmcore.experiment.positions import Positions
from svmcore.experiment.settings import check_ranges
from svmcore.kernels import Floats, Ints

MAX_POINTS = 300  # as many as still fit in a link, and refit while one is dragged
MAX_COORDINATE = 1e18
COLUMNS = ("x₁", "x₂")
CLASSES = ("−1", "+1")
LABEL = "class"
DIGEST_LENGTH = 16  # as much of a digest as a link holds
# Measured. A cell is held as text, as a number and in the frame; pandas adds much to each column.
TYPING_BYTES_A_CELL, TYPING_BYTES_A_COLUMN = 21, 9_000
BATCH_BYTES = 30_000_000  # for the lines that are being split just then

Content = bytes | memoryview


@dataclass(frozen=True)
class Generated:
    shape: str = "blobs"
    size: int = 100
    spread: float = 1.0
    gap: float = 2.5
    seed: int = 7

    def __post_init__(self) -> None:
        if self.shape not in SHAPES:
            raise DataError(f"The shape must be one of {', '.join(SHAPES)}.")
        check_ranges(size=self.size, spread=self.spread, gap=self.gap, seed=self.seed)

    @property
    def title(self) -> str:
        return SHAPES[self.shape]

    @property
    def dataset(self) -> Dataset:
        return _generated(self)

    @property
    def table(self) -> Table:
        return _generated_table(self)


@dataclass(frozen=True)
class Drawn:
    """Points placed by hand, in one or two features. Of two classes, the second is +1."""

    points: tuple[tuple[float, ...], ...] = ()
    labels: tuple[int, ...] = ()  # indexes into classes
    columns: tuple[str, ...] = COLUMNS
    classes: tuple[str, ...] = CLASSES
    label: str = LABEL
    private: bool = False  # they began as an upload, so a link takes them only on request

    title = "Drawn points"

    def __post_init__(self) -> None:
        if len(self.points) > MAX_POINTS:
            raise DataError(f"A drawing holds at most {MAX_POINTS} points.")
        names = [*self.columns, self.label]
        if len(self.columns) not in (1, 2) or len(set(names)) < len(names):
            raise DataError("A drawing has one or two features, each with its own name.")
        if not 2 <= len(set(self.classes)) == len(self.classes) <= MAX_CLASSES:
            raise DataError(f"A drawing has 2 to {MAX_CLASSES} classes, each with its own name.")
        known = range(len(self.classes))
        if len(self.labels) != len(self.points) or any(y not in known for y in self.labels):
            raise DataError("Every point needs one of the drawing's classes.")
        if any(len(point) != len(self.columns) for point in self.points):
            raise DataError("Every point needs a value for each feature.")
        if not (np.abs(self.X) <= MAX_COORDINATE).all():
            raise DataError(f"Coordinates must be numbers within ±{MAX_COORDINATE:g}.")

    @cached_property
    def as_json(self) -> bytes:
        return json.dumps(
            {f.name: getattr(self, f.name) for f in fields(self)}, separators=(",", ":")
        ).encode()

    @property
    def digest(self) -> str:
        return digest(self.as_json)

    @property
    def X(self) -> Floats:
        return np.array(self.points, dtype=float).reshape(-1, len(self.columns))

    @cached_property
    def dataset(self) -> Dataset:
        present, y = np.unique(np.array(self.labels, dtype=np.intp), return_inverse=True)
        if len(present) < 2:
            raise DataError("Add at least one point to each of two classes.")
        classes = tuple(self.classes[index] for index in present)
        dataset = _dataset(self.X, y, self.columns, classes, self.label)
        return replace(dataset, all_classes=self.classes)

    @cached_property
    def table(self) -> Table:
        return _table(self.dataset)


@dataclass(frozen=True)
class Example:
    name: str = "iris"
    types: tuple[tuple[int, str], ...] = ()  # as in ReadOptions

    def __post_init__(self) -> None:
        if self.name not in EXAMPLES:
            raise DataError(f"The example must be one of {', '.join(EXAMPLES)}.")

    @property
    def title(self) -> str:
        return EXAMPLES[self.name]

    @property
    def table(self) -> Table:
        return load_example(self.name, self.types)


@dataclass(frozen=True)
class Upload:
    """A user's file. It compares and prints by its digest, which covers every byte."""

    title: str
    digest: str
    options: ReadOptions  # reading with these gives the same table again
    corrections: ReadOptions = field(repr=False, compare=False)  # those that were not guessed
    content: Content = field(repr=False, compare=False)
    table: Table = field(repr=False, compare=False)

    @classmethod
    def read(cls, title: str, content: Content, corrections: ReadOptions | None = None) -> "Upload":
        corrections = corrections or ReadOptions()
        table = read_table(pa.BufferReader(content), corrections)
        # A guessed decimal mark may differ from column to column, which a given one would forbid.
        options = replace(table.options, decimal=corrections.decimal)
        return cls(title, digest(content), options, corrections, content, table)


@dataclass(frozen=True)
class LaterFile:
    """A file to score. Only a model's schema can type it, so it is kept as it came."""

    title: str
    digest: str
    corrections: ReadOptions
    content: Content = field(repr=False, compare=False)
    shape: tuple[int, int] = field(repr=False, compare=False)
    guessed: Cells = field(repr=False, compare=False)  # how it was read, without its rows

    @classmethod
    def read(
        cls, title: str, content: Content, corrections: ReadOptions | None, schema: Schema
    ) -> "LaterFile":
        """Raises DataError if it is no table."""
        corrections = corrections or ReadOptions()
        cells = later_cells(pa.BufferReader(content), schema, corrections)
        guessed = replace(
            cells, frame=pd.DataFrame(), lines=np.arange(0), stored_numbers={}, overlong_rows={}
        )
        return cls(title, digest(content), corrections, content, cells.frame.shape, guessed)

    def cells(self, schema: Schema) -> Cells:
        return later_cells(pa.BufferReader(self.content), schema, self.corrections)


@dataclass(frozen=True)
class Absent:
    """Data that a link names and does not hold: a file, or (with no positions) points."""

    title: str
    digest: str  # its start
    options: ReadOptions = field(default_factory=ReadOptions)
    positions: Positions | None = None

    def is_(self, digest: str) -> bool:
        """Whether data with this digest is the data wanted."""
        return digest.startswith(self.digest)

    @property
    def request(self) -> str:
        if self.positions:
            return (
                f"This link holds settings but no data. Upload the file “{self.title}” in the "
                "sidebar, and they will be applied to it."
            )
        return (
            "This link holds settings but not its points, which came from an upload or were too "
            "many. They travel only in a saved experiment: upload that in the sidebar."
        )

    @property
    def table(self) -> Table:
        raise DataError(self.request)


Source = Generated | Drawn | Example | Upload | Absent


def cells_of(source: Source) -> Cells:
    """The cells of the source's table, as written."""
    if isinstance(source, Upload):
        return read_cells(pa.BufferReader(source.content), source.options)
    return Cells.of(source.table.frame)


def reading_bytes(content: Content) -> int:
    """The memory that it takes to read a file and type its columns."""
    cost = reading_cost(content)
    # A format that holds numbers has no columns of text to type.
    a_cell = TYPING_BYTES_A_CELL if cost.text_columns else 16
    typing = a_cell * cost.cells + TYPING_BYTES_A_COLUMN * cost.text_columns
    return max(cost.memory, len(content) + typing) + min(2 * len(content), BATCH_BYTES)


def digest(content: Content) -> str:
    return hashlib.sha256(content).hexdigest()


# A dataset can take many megabytes. So visitors share it, and wait while one of them makes it.
@cached(LRUCache(2), condition=Condition())
def _generated(source: Generated) -> Dataset:
    X, y = generate(source.shape, source.size, source.spread, source.gap, source.seed)
    return _dataset(X, y, COLUMNS, CLASSES, LABEL)


@cached(LRUCache(2), condition=Condition())
def _generated_table(source: Generated) -> Table:
    return _table(source.dataset)


def _dataset(
    X: Floats, y: Ints, columns: tuple[str, ...], classes: tuple[str, ...], label: str
) -> Dataset:
    rows = np.arange(len(y))
    return Dataset(
        features=pd.DataFrame(X, columns=list(columns)),
        y=y,
        classes=classes,
        rows=rows,
        lines=rows + 1,
        names=None,
        label=label,
        notes=(),
    )


def _table(dataset: Dataset) -> Table:
    frame = dataset.features.copy()
    frame[dataset.label] = np.array(dataset.classes)[dataset.y]
    return Table.of(frame)
