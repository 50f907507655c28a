"""The bytes that each kind of work needs at its peak, judged before any of them is spent.

An estimate leaves out the work's input, which is on disk or is counted by the store already.
"""

import weakref
from math import comb

from svmcore.data.dataset import Dataset
from svmcore.data.reading.cost import reading_cost
from svmcore.estimator import peak_bytes
from svmcore.experiment.folds import encoded_columns, sample_size
from svmcore.experiment.result import Outcome
from svmcore.experiment.settings import Settings
from svmcore.ui.host import disk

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
    encoded, solving = FLOAT * rows * width, _solving(dataset, settings, rows)
    # The encoded rows go to disk before the solver starts, if there is room for them.
    return max(encoded, solving) if encoded < disk.free_bytes() else encoded + solving


def refit(found: Outcome) -> int:
    """To solve these rows again, once or many times in turn: folds, a search, a sweep."""
    dataset, width = found.dataset, _encoded_width(found.dataset)
    rows = min(len(dataset.y), sample_size(width))
    # A fold has its rows as the user gave them and encoded. Each pair's f is kept for every row.
    fold = FLOAT * rows * (dataset.features.shape[1] + width + 2 * comb(len(dataset.classes), 2))
    return max(fit(dataset, found.settings), fold + _solving(dataset, found.settings, rows))


def table(rows: int, columns: int) -> int:
    """To score, draw or export this many rows. Count the columns after encoding."""
    return 2 * FLOAT * rows * columns


def _solving(dataset: Dataset, settings: Settings, rows: int) -> int:
    linear = settings.kernel == "linear"
    return peak_bytes(rows, _encoded_width(dataset), len(dataset.classes), linear)


def _encoded_width(dataset: Dataset) -> int:
    """Counting categories takes a pass over the text, and every run of a page asks."""
    if dataset not in _widths:
        _widths[dataset] = encoded_columns(dataset)
    return _widths[dataset]
