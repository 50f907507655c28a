"""The bytes that each kind of work needs at its peak, judged before any of them is spent."""

from svmcore.data.dataset import Dataset
from svmcore.data.on_disk import Content
from svmcore.experiment.result import Outcome
from svmcore.experiment.settings import Settings

FLOAT = 8


def reading(content: Content) -> int:
    """To read a file and type its columns."""
    return 5 * len(content)


def fit(dataset: Dataset, settings: Settings) -> int:
    """To encode the rows and solve."""
    return 3 * FLOAT * dataset.features.size


def refit(found: Outcome) -> int:
    """To solve these rows again, once or many times in turn: folds, a search, a sweep."""
    return 3 * FLOAT * found.X.size


def table(rows: int, columns: int) -> int:
    """To score, draw or export this many rows. Count the columns after encoding."""
    return 3 * FLOAT * rows * columns
