"""Which column is the label, which are features, and which only names the rows."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from svmcore.data import limits
from svmcore.data.table import Table, is_numeric, unnamed
from svmcore.errors import DataError
from svmcore.wording import quoted

EMPTY = "empty"
CONSTANT = "constant"
IDENTIFIER = "identifier"
FREE_TEXT = "free text"
DATE = "date or time"
MANY_CATEGORIES = "too many categories"

# Names that mean "label" whatever the column holds, and names that often do.
_LABEL_NAMES = ("label", "labels", "class", "classes", "class label", "target")
_LIKELY_LABEL_NAMES = ("y", "outcome", "diagnosis", "species", "churn", "response", "result")
_IDENTIFIER_NAME = re.compile(r"(.* )?(id|uuid|guid)|id .*|index|row|no|nr|#|unnamed 0")
_DATE = (
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?|\d\d?:\d\d(:\d\d)?"
    r"|\d\d?[- ][A-Za-z]{3,9}[- ]\d\d(\d\d)?|[A-Za-z]{3,9} \d\d?, \d{4})([ T].*)?"
)
_YEARS = (1900, 2100)
_DATE_NAMES = {"date", "datetime", "timestamp", "datum"}
# Excel's day number for 1954. Under a date's name, larger numbers are days or seconds.
_EARLIEST_SERIAL = 20_000

# In a shorter table, 1, 2, 3, … is as likely a feature as a row count.
_FEWEST_COUNTED_ROWS = 12
# With fewer values than this, real categories may well all differ.
_FEWEST_NAMES = 5
_FEWEST_FREE_TEXTS = 20
# More one-hot columns than this from one column swamp the others; the user may still choose it.
_MOST_CATEGORIES = 100
# Whole numbers with more values than this are more often a count than a class.
_MOST_NUMBERED_CLASSES = 10
# Enough rows to see what kind of text a column holds.
_GLANCE = 100


@dataclass(frozen=True)
class Roles:
    """What each column is for. `positive` is the +1 class of two, as it is displayed."""

    label: str
    features: tuple[str, ...]
    identifier: str | None = None
    positive: str | None = None


def guess_roles(table: Table, label: str | None = None) -> Roles:
    """Sensible roles for a table, around the given label if there is one."""
    if label is None:
        label = _guess_label(table)
    reasons = left_out(table, label)
    features = tuple(name for name in table.frame if name != label and name not in reasons)
    identifier = next((name for name, reason in reasons.items() if reason == IDENTIFIER), None)
    return Roles(label, features, identifier)


def left_out(table: Table, label: str) -> dict[str, str]:
    """The columns that would make poor features, each with the reason."""
    require_columns(table, [label])
    reasons = {name: _reason(name, column) for name, column in table.frame.items() if name != label}
    if table.options.header and (first := unnamed(0)) in reasons:
        # pandas and R write their row names first, with no name above them.
        column = table.frame[first]
        if column.is_unique and column.dtype.kind != "f":
            reasons[first] = IDENTIFIER
    if all(reasons.values()):
        # When nothing else is left, x = 1, 2, 3, … is the feature.
        for name, reason in reasons.items():
            if reason == IDENTIFIER and not _IDENTIFIER_NAME.fullmatch(_words(name)):
                reasons[name] = None if is_numeric(table.frame[name]) else reason
    return {name: reason for name, reason in reasons.items() if reason}


def require_columns(table: Table, names: list[str]) -> None:
    """Refuse a name that is not one of the table's columns."""
    for name in names:
        if name not in table.frame.columns:
            raise DataError(f"The table has no column {quoted(name)}. Choose one of its columns.")


def _words(name: str) -> str:
    """'PassengerId' and 'passenger_id' both give 'passenger id'."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+|#", spaced.casefold()))


def _reason(name: str, column: pd.Series) -> str | None:
    named_identifier = bool(_IDENTIFIER_NAME.fullmatch(_words(name)))
    if not is_numeric(column):
        return _text_reason(column.dropna(), named_identifier)
    values = column.to_numpy()
    values = values[~np.isnan(values)]
    if len(values) == 0:
        return EMPTY
    if values.min() == values.max():
        return CONSTANT
    if values.min() > _EARLIEST_SERIAL and _DATE_NAMES.intersection(_words(name).split()):
        return DATE
    if named_identifier and _whole(values) and 2 * len(np.unique(values)) > len(values):
        return IDENTIFIER
    counts_rows = len(values) >= _FEWEST_COUNTED_ROWS and values[0] in (0, 1)
    return IDENTIFIER if counts_rows and (values[1:] == values[:-1] + 1).all() else None


def _text_reason(values: pd.Series, named_identifier: bool) -> str | None:
    distinct = values.nunique()
    if distinct <= 1:
        return CONSTANT if distinct else EMPTY
    glance = values.iloc[:_GLANCE]
    mostly_distinct = 2 * distinct > len(values)
    if named_identifier and mostly_distinct:
        return IDENTIFIER
    if glance.str.fullmatch(_DATE).mean() > 0.5:
        return DATE
    if distinct == len(values) >= _FEWEST_NAMES:
        # A code or a person's name has up to three words; more make a sentence.
        return IDENTIFIER if glance.str.count(" ").median() < 3 else FREE_TEXT
    if mostly_distinct and distinct >= _FEWEST_FREE_TEXTS:
        return FREE_TEXT
    return MANY_CATEGORIES if distinct > _MOST_CATEGORIES else None


def _whole(values: np.ndarray) -> bool:
    return bool((values == np.floor(values)).all())


def _guess_label(table: Table) -> str:
    """By name; else the last or first column, where people put labels; else the likeliest."""
    frame = table.frame
    if frame.columns.empty:
        raise DataError("The table has no columns.")
    by_words = {_words(name): name for name in frame}
    if "x" in by_words:
        by_words.pop("y", None)  # a coordinate
    named = [by_words[word] for word in _LABEL_NAMES if word in by_words]
    likely = [by_words[word] for word in _LIKELY_LABEL_NAMES if word in by_words]
    for name in named + likely:
        if _class_count(frame[name]):
            return name
    # A column that is plainly meant as the label is better refused than passed over.
    if named or frame.columns[-1] in likely:
        return named[0] if named else frame.columns[-1]

    def informative(name: str) -> bool:
        return _reason(name, frame[name]) is None

    names = list(frame)
    last = next(filter(informative, reversed(names)), names[-1])
    first = next(filter(informative, names), names[0])
    # The ends can hold the answer without a look at every column.
    ends = [name for name in (last, first) if _class_count(frame[name])]
    for name in ends:
        if not _doubts(frame[name]):
            return name
    candidates = [name for name in reversed(names) if _class_count(frame[name])]
    if not candidates:
        # The last column gives the most telling refusal: a single class, or a continuous label.
        return next((name for name in reversed(names) if frame[name].notna().any()), last)
    if last in ends:
        return last
    return min(
        candidates,
        key=lambda name: (_doubts(frame[name]), is_numeric(frame[name]), _class_count(frame[name])),
    )


def _class_count(column: pd.Series) -> int:
    """The number of classes in a column, or 0 if it does not look like a label."""
    if is_numeric(column):
        glance = np.unique(column.to_numpy()[:_GLANCE])
        glance = glance[~np.isnan(glance)]
        if len(glance) > limits.MAX_CLASSES or (len(glance) > 2 and not _whole(glance)):
            return 0  # a measurement, seen without counting every value
    sizes = column.value_counts()
    rows = int(sizes.sum())
    if not 2 <= len(sizes) <= min(limits.MAX_CLASSES, max(2, (rows + 1) // 2)):
        return 0
    if rows >= _FEWEST_COUNTED_ROWS and sizes.iloc[1] == 1:
        return 0  # constant but for a few odd rows
    if is_numeric(column):
        values = sizes.index.to_numpy()
        years = _YEARS[0] <= values.min() <= values.max() <= _YEARS[1]
        if years or (len(sizes) > 2 and not _whole(values)):
            return 0
    return len(sizes)


def _doubts(column: pd.Series) -> int:
    """Labels seldom have gaps, and numbered classes are seldom many."""
    many = is_numeric(column) and column.nunique() > _MOST_NUMBERED_CLASSES
    return int(column.hasnans) + int(many)
