"""The bytes that each kind of work needs at its peak, judged before any of them is spent.

An estimate leaves out the work's input, which is on disk or is counted by the store already.
"""

import weakref
from math import comb

from svmcore.data.dataset import Dataset
from svmcore.estimator import peak_bytes
from svmcore.experiment.folds import encoded_columns, sample_size
from svmcore.experiment.result import SPARSE_CACHE_MEGABYTES, Outcome, Result, is_solved_sparse
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import Content, reading_bytes
from svmcore.ui.host import disk

FLOAT = 8
# These four are measured.
BYTES_A_COLUMN = 6_000  # what pandas and Arrow keep about one more copy of it
SCORING_BYTES_A_ROW = 200
CSV_BYTES_A_CELL = 30  # in a frame, in Arrow and as text
JSON_BYTES_A_NUMBER = 110  # as a Python float, in a list and as text
JSON_LETTERS_A_NUMBER = 15
OWN_COLUMNS = 10  # that a CSV has beside the user's

_widths: weakref.WeakKeyDictionary[Dataset, int] = weakref.WeakKeyDictionary()


def fit(dataset: Dataset, settings: Settings) -> int:
    """To encode the rows and solve."""
    rows, width = len(dataset.y), _encoded_width(dataset)
    encoded, solving = FLOAT * rows * width, _solving(dataset, settings, rows)
    if is_solved_sparse(dataset, width, settings):  # it claims the rest as it goes
        peak = solving = 2 * SPARSE_CACHE_MEGABYTES * 2**20  # K, or the blocks that make it
    else:
        peak = max(encoded, solving)
    # The encoded rows go to disk before the solver starts, if there is room for them.
    return peak if encoded < disk.free_bytes() else encoded + solving


def refit(found: Outcome) -> int:
    """To solve these rows again, once or many times in turn: folds, a search, a sweep."""
    dataset, settings, width = found.dataset, found.settings, _encoded_width(found.dataset)
    rows = min(len(dataset.y), sample_size(width))
    # A fold has its rows as the user gave them and encoded. Each pair's f is kept for every row.
    fold = FLOAT * rows * (dataset.features.shape[1] + width + 2 * comb(len(dataset.classes), 2))
    whole = _solving(dataset, settings, len(dataset.y))
    return max(whole, fold + _solving(dataset, settings, rows))


def table(rows: int, columns: int) -> int:
    """To draw or go through this many rows. Count the columns after encoding."""
    return 2 * FLOAT * rows * columns


def scoring(content: Content, rows: int, columns: int, classes: int) -> int:
    """To read a file of this shape, and to answer for its rows."""
    cells = max(reading_bytes(content), 3 * FLOAT * rows * columns)  # as read, as typed, and joined
    return cells + BYTES_A_COLUMN * columns + rows * (SCORING_BYTES_A_ROW + 4 * FLOAT * classes)


def csv(rows: int, columns: int) -> int:
    """To gather these cells and write them as text, beside a few columns of our own."""
    return CSV_BYTES_A_CELL * rows * (columns + OWN_COLUMNS) + BYTES_A_COLUMN * columns


def table_model(result: Result) -> int:
    """To copy each pair's w, or the support vectors."""
    linear = result.settings.kernel == "linear"
    return FLOAT * result.X.shape[1] * len(result.pairs if linear else result.model.support_)


def saved_experiment(content: Content) -> int:
    """To write one that holds this file, in base64 and through a few copies."""
    return 6 * len(content)


def model_file(numbers: int) -> int:
    """To write or read one."""
    return JSON_BYTES_A_NUMBER * numbers


def _solving(dataset: Dataset, settings: Settings, rows: int) -> int:
    linear = settings.kernel == "linear"
    return peak_bytes(rows, _encoded_width(dataset), len(dataset.classes), linear)


def _encoded_width(dataset: Dataset) -> int:
    """Counting categories takes a pass over the text, and every run of a page asks."""
    if dataset not in _widths:
        _widths[dataset] = encoded_columns(dataset)
    return _widths[dataset]
