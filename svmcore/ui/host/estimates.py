"""The bytes that each kind of work needs at its peak, judged before any of them is spent.

Data on disk comes back into memory while it is used, so each estimate counts the work's input too.
"""

import weakref

from svmcore.data.dataset import Dataset
from svmcore.data.reading.cost import reading_cost
from svmcore.estimator import peak_bytes
from svmcore.experiment.folds import encoded_columns
from svmcore.experiment.result import Outcome
from svmcore.experiment.settings import Settings

FLOAT = 8
# Measured. A cell is held as text, as a number and in the frame; pandas adds much to each column.
TYPING_BYTES_A_CELL, TYPING_BYTES_A_COLUMN = 21, 9_000

_widths: weakref.WeakKeyDictionary[Dataset, int] = weakref.WeakKeyDictionary()


def reading(content: bytes | memoryview) -> int:
    """To read a file and type its columns."""
    cost = reading_cost(content)
    # A format that holds numbers has no columns of text to type.
    a_cell = TYPING_BYTES_A_CELL if cost.text_columns else 2 * FLOAT
    typing = a_cell * cost.cells + TYPING_BYTES_A_COLUMN * cost.text_columns
    return max(cost.memory, len(content) + typing)


def fit(dataset: Dataset, settings: Settings) -> int:
    """To encode the rows and solve."""
    rows, width = len(dataset.y), _encoded_width(dataset)
    encoding = FLOAT * dataset.features.size
    solving = peak_bytes(rows, width, len(dataset.classes), settings.kernel == "linear")
    return FLOAT * rows * width + max(encoding, solving)


def refit(found: Outcome) -> int:
    """To solve these rows again, once or many times in turn: folds, a search, a sweep."""
    return fit(found.dataset, found.settings)


def table(rows: int, columns: int) -> int:
    """To score, draw or export this many rows. Count the columns after encoding."""
    return 2 * FLOAT * rows * columns


def _encoded_width(dataset: Dataset) -> int:
    """Counting categories takes a pass over the text, and every run of a page asks."""
    if dataset not in _widths:
        _widths[dataset] = encoded_columns(dataset)
    return _widths[dataset]
