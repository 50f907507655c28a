"""The columns that would mislead a model or swamp it, and so are left out until they are chosen."""

import re
from collections.abc import Iterable
from itertools import takewhile
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from cachetools import cached
from numpy.typing import NDArray

from svmcore.data.cells import unnamed
from svmcore.data.classes import is_numeric
from svmcore.data.numbers import are_whole
from svmcore.data.table import Table

EMPTY = "empty"
MOSTLY_EMPTY = "mostly empty"
CONSTANT = "constant"
IDENTIFIER = "identifier"
FREE_TEXT = "free text"
DATE = "date or time"
MANY_CATEGORIES = "too many categories"
SPLIT = "train or test marker"
ANSWER = "an earlier model's answer"

# What scoring puts before a file's own columns. Once its outcomes are known, it may be fitted.
_ANSWER_NAME = re.compile(
    r"(Predicted class|f\(x\)( > 0 means)?|Probability|Rank|Correct|Warning|Votes|Runner-up"
    r"|Its votes)( \(model\))*"
)
_IDENTIFIER_NAME = re.compile(
    r"(.* )?(id|uuid|guid)|id .*|index|idx|row( ?(names?|id|num|number))?|no|nr|#|unnamed 0"
)
# "Employee number" names rows, but "page number" may not, so these must never repeat.
_SERIAL_NAME = re.compile(
    r"(.* )?(number|num|no|nr|nummer|serial|code|key)|.*nummer|(user|cust.*)id"
)
# Who the row is about. However often such a column repeats, it names people and measures nothing.
_PERSON_NAME = re.compile(
    r"(customer|cust|client|patient|subject|participant|person|user|member|employee|student"
    r"|account|household|respondent|speaker|kunden?)"
    r"( ?(id|number|num|no|nr|nbr|nummer|code|key|name|#))?"
)
_SPLIT_NAME = re.compile(r"(is )?(train|test)|k? ?fold")
_SPLIT_VALUES = r"(?i)train(ing)?|test(ing)?|val(id(ation)?)?|dev|hold-?out"
_DATE = (
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?|\d\d?:\d\d(:\d\d)?"
    r"|\d\d?[- ][A-Za-z]{3,9}[- ]\d\d(\d\d)?|[A-Za-z]{3,9} \d\d?, \d{4})([ T].*)?"
)
# A month is a date too: as a category, the next one would never have been seen.
_MONTH = (
    r"(19|20)\d\d[-/](0[1-9]|1[0-2])|(0?[1-9]|1[0-2])/(19|20)\d\d"
    r"|(Jan(uary)?|Feb(ruary)?|Mar(ch)?|Apr(il)?|May|June?|July?|Aug(ust)?|Sep(t|tember)?"
    r"|Oct(ober)?|Nov(ember)?|Dec(ember)?)(-\d\d|[- ](19|20)\d\d)"
)
_DATE_NAMES = {"date", "datetime", "timestamp", "datum"}
# Excel's day number for 1954. Under a date's name, larger numbers are days or seconds.
_EARLIEST_SERIAL = 20_000

# In a shorter table, 1, 2, 3, … is as likely a feature as a row count.
_FEWEST_COUNTED_ROWS = 12
# Row numbers stay row numbers after some rows are deleted, up to about half of them.
_MOST_NUMBERS_A_ROW = 2
# A column that counts up from here is a serial number. From less, it may be an age.
_SMALLEST_SERIAL = 100
# A first column with no name, whose whole numbers are this large and hardly repeat, is a code.
_SMALLEST_CODE, _DISTINCT_CODES = 100_000, 0.9
# Under an identifier's name, fewer different values than this are kinds of row, such as plans.
_FEWEST_REPEATED_NAMES = 10
# With fewer values than this, real categories may well all differ.
_FEWEST_NAMES = 5
_FEWEST_FREE_TEXTS = 20
# More one-hot columns than this from one column swamp the others; the user may still choose it.
_MOST_CATEGORIES = 100
# With fewer of its cells filled, a column would consist of the value that fills its gaps.
_LEAST_FILLED_SHARE = 0.2
# Enough rows to see what kind of text a column holds.
_GLANCE = 100


def left_out(table: Table, label: str | None = None) -> dict[str, str]:
    """The columns that would make poor features, each with the reason."""
    frame = table.frame
    reasons = {name: reason for name, reason in _reasons(table).items() if name != label}
    if all(reasons.values()) and table.schema.has_header:
        # When nothing else is left, a column such as x = 1, 2, 3, … is the feature.
        for name, reason in reasons.items():
            serial = name == unnamed(0) or _is_serial_name(name)
            if reason == IDENTIFIER and is_numeric(frame[name]) and not serial:
                reasons[name] = None
    return {name: reason for name, reason in reasons.items() if reason}


def words(name: str) -> str:
    """'PassengerId' and 'passenger_id' both give 'passenger id'."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+|#", spaced.casefold()))


# Choosing the label, the features and the notes each ask, and so does every run of a page.
@cached(WeakKeyDictionary(), key=lambda table: table, lock=Lock())
def _reasons(table: Table) -> dict[str, str | None]:
    reasons = {name: _reason(name, column) for name, column in table.frame.items()}
    if _names_the_rows(table, first := table.frame.columns[0]):
        reasons[first] = IDENTIFIER
    return reasons | dict.fromkeys(_answers(table.frame.columns), ANSWER)


def _answers(names: Iterable[str]) -> list[str]:
    """They end with the warning. A later "Rank" or "Votes" is the user's own."""
    leading = list(takewhile(_ANSWER_NAME.fullmatch, names))
    ends = [place for place, name in enumerate(leading, 1) if name.startswith("Warning")]
    return leading[: ends[-1]] if ends and leading[0].startswith("Predicted class") else []


def _is_serial_name(name: str) -> bool:
    return bool(_IDENTIFIER_NAME.fullmatch(words(name)) or _SERIAL_NAME.fullmatch(words(name)))


def _names_the_rows(table: Table, first: str) -> bool:
    """Whether the first column is an identifier by its place, whatever its name."""
    column = table.frame[first]
    if column.dtype.kind == "f" or table.schema.sparse:
        return False
    if first == unnamed(0) and table.schema.has_header:
        return bool(column.is_unique)  # pandas and R write their row names so
    if not is_numeric(column) or len(column) < _FEWEST_COUNTED_ROWS:
        return False
    values = column.to_numpy()
    if column.is_unique and values.min() < _SMALLEST_SERIAL and _counts_rows(np.sort(values)):
        return True
    if table.schema.has_header:
        return False
    rising = bool((np.diff(values) > 0).all())
    distinct = column.nunique() >= _DISTINCT_CODES * len(values)
    return rising or bool(distinct and np.median(values) >= _SMALLEST_CODE)


def _reason(name: str, column: pd.Series) -> str | None:
    values = column.to_numpy() if is_numeric(column) else column.dropna()
    if is_numeric(column):
        values = values[~np.isnan(values)]
    if len(values) == 0:
        return EMPTY
    spoken = words(name)
    if _names_repeatedly(spoken, column):
        return IDENTIFIER
    reason = _number_reason(spoken, values) if is_numeric(column) else _text_reason(spoken, values)
    if reason is None and _SPLIT_NAME.fullmatch(spoken) and _is_split(spoken, column):
        return SPLIT
    return reason or (MOSTLY_EMPTY if len(values) < _LEAST_FILLED_SHARE * len(column) else None)


def _names_repeatedly(spoken: str, column: pd.Series) -> bool:
    """Whether it names customers, patients or the like, who may each have many rows."""
    if not (_PERSON_NAME.fullmatch(spoken) or spoken.split()[-1:] in (["id"], ["uuid"], ["guid"])):
        return False
    names = column.dropna().drop_duplicates()
    return len(names) >= _FEWEST_REPEATED_NAMES and (
        not is_numeric(column) or are_whole(names.to_numpy())
    )


def _is_split(spoken: str, column: pd.Series) -> bool:
    """A column called "test" is a marker if it says true or false, and otherwise a result."""
    values = column.dropna().drop_duplicates().astype("str")
    pattern = r"\d\d?" if "fold" in spoken else r"(?i)true|false|t|f"
    if spoken in ("is train", "is test", "train"):
        pattern += "|0|1"
    return bool(values.str.fullmatch(pattern).all())


def _number_reason(spoken: str, values: NDArray[np.float64]) -> str | None:
    if values.min() == values.max():
        return CONSTANT
    if values.min() > _EARLIEST_SERIAL and _DATE_NAMES.intersection(spoken.split()):
        return DATE
    if _IDENTIFIER_NAME.fullmatch(spoken):
        if are_whole(values) and 2 * len(np.unique(values)) > len(values):
            return IDENTIFIER
    elif _SERIAL_NAME.fullmatch(spoken) and are_whole(values):
        return IDENTIFIER if len(np.unique(values)) == len(values) >= _FEWEST_COUNTED_ROWS else None
    return IDENTIFIER if _counts_rows(values) else None


def _counts_rows(values: NDArray[np.float64]) -> bool:
    """Whether these are 1, 2, 3, … or 1001, 1002, …, perhaps with some left out."""
    if len(values) < _FEWEST_COUNTED_ROWS:
        return False
    from_the_start = 0 <= values[0] <= _MOST_NUMBERS_A_ROW
    dense = len(values) - 1 <= values[-1] - values[0] <= _MOST_NUMBERS_A_ROW * len(values)
    if not dense or not (from_the_start or values[0] >= _SMALLEST_SERIAL):
        return False
    return are_whole(values) and bool((np.diff(values) > 0).all())


def _text_reason(spoken: str, values: pd.Series) -> str | None:
    distinct = values.nunique()
    if distinct == 1:
        return CONSTANT
    glance = values.iloc[:_GLANCE]
    mostly_distinct = 2 * distinct > len(values)
    if mostly_distinct and _IDENTIFIER_NAME.fullmatch(spoken):
        return IDENTIFIER
    if glance.str.fullmatch(f"(?:{_DATE}|{_MONTH})").mean() > 0.5:
        return DATE
    if distinct == len(values) >= _FEWEST_NAMES:
        # A code or a person's name has up to three words; more make a sentence.
        return IDENTIFIER if glance.str.count(" ").median() < 3 else FREE_TEXT
    if mostly_distinct and distinct >= _FEWEST_FREE_TEXTS:
        return FREE_TEXT
    if distinct > _MOST_CATEGORIES:
        return MANY_CATEGORIES
    return SPLIT if values.drop_duplicates().str.fullmatch(_SPLIT_VALUES).all() else None
