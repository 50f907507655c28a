"""Which column to predict. The file settles that, or else the user is asked."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from svmcore.data import limits
from svmcore.data.cells import ONE_COLUMN
from svmcore.data.classes import class_text, is_numeric, natural_order
from svmcore.data.numbers import are_whole
from svmcore.data.poor_features import DATE, SPLIT, left_out, words
from svmcore.data.table import Table
from svmcore.errors import DataError
from svmcore.wording import counted, quoted, quoted_list

# Names that mean "label" wherever the column stands.
_USUAL_NAMES = {"label", "labels", "class", "classes", "class label", "target", "klasse", "classe"}
# Names that mean it at either end of a table. In the middle they may as well be features.
_LIKELY_NAMES = {"y", "outcome", "diagnosis", "species", "churn", "response", "result", "survived"}
# Words that only move a column up the list of candidates.
_HINTS = {"attrition", "default", "fraud", "kind", "passed", "purchased", "status", "type"}

_YEARS = (1900, 2100)
# Whole numbers with more values than this, or with fewer rows each, are more often a count.
_MOST_NUMBERED_CLASSES = 10
_FEWEST_ROWS_A_CLASS = 4
# In a shorter table, one row may well be a whole class.
_FEWEST_TELLING_ROWS = 12
# In such a table measurements recur by chance, so of numbers only these look like classes.
_CLASS_CODES = {"-1", "0", "1", "2"}
# Enough rows to see that a column is a measurement, without counting all its values.
_GLANCE = 100


@dataclass(frozen=True)
class Candidate:
    name: str
    classes: tuple[str, ...]
    doubt: str | None  # why it is an unlikely label, as the end of a sentence about it


class LabelQuestion(DataError):
    """The file does not say which column to predict."""

    def __init__(self, candidates: tuple[Candidate, ...], passed_over: tuple[str, ...]) -> None:
        self.candidates = candidates  # the best first
        self.passed_over = passed_over  # sentences on why the expected columns will not do
        names = quoted_list([candidate.name for candidate in candidates])
        opening = "Which column do you want to predict?"
        closing = f"Name the label; the candidates are {names}."
        if not candidates:
            opening = "No column looks like a label."
            closing = "Add a column that holds each row's class."
        super().__init__(" ".join([opening, *passed_over, closing]))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.candidates, self.passed_over)


def settled_label(table: Table) -> str:
    """The label, if the format declares it, its name says so, or only the last column will do."""
    frame = table.frame
    if table.label is not None and isinstance(found := _judged(table, table.label), Candidate):
        return found.name
    unused = left_out(table)
    judged = {name: _judged(table, name, unused.get(name)) for name in frame}
    candidates = {name: found for name, found in judged.items() if isinstance(found, Candidate)}
    plain = [name for name, candidate in candidates.items() if candidate.doubt is None]

    spoken = {name: words(name) for name in frame}
    likely = _LIKELY_NAMES - ({"y"} if "x" in spoken.values() else set())  # x and y are a place
    named = [name for name in frame if spoken[name] in _USUAL_NAMES | likely]
    usual = [name for name in named if spoken[name] in _USUAL_NAMES]
    first = next((name for name in frame if name not in unused), frame.columns[0])
    last = next((name for name in reversed(frame.columns) if frame[name].notna().any()), first)
    if len(frame) < _FEWEST_TELLING_ROWS and not is_numeric(frame[last]):
        coded = [name for name in plain if _CLASS_CODES.issuperset(candidates[name].classes)]
        plain = [name for name in plain if name in coded or not is_numeric(frame[name])]

    # A column that is plainly meant as the label is never passed over in silence.
    meant = [table.label] if table.label else [n for n in named if n in (*usual, last, *candidates)]
    if last in usual and len(usual) == 1:
        meant = meant if table.label else [last]
    if len(meant) == 1 and meant[0] in candidates:
        if meant[0] in (*usual, first, last) or plain == meant:
            return meant[0]
    elif not meant and plain == [last]:
        return last

    def rank(candidate: Candidate) -> tuple[object, ...]:
        name = candidate.name
        hinted = not _HINTS.isdisjoint(spoken[name].split())
        place = {first: 1, last: 0}.get(name, 2)
        oddities = candidate.doubt is not None, not hinted, frame[name].hasnans
        return name not in named, *oddities, place, len(candidate.classes), is_numeric(frame[name])

    passed_over = []
    for name in dict.fromkeys([*meant, last] + [first] * (not candidates)):
        found = judged[name]
        if reason := found.doubt if isinstance(found, Candidate) else found:
            which = f"The last column, {quoted(name)}," if name == last else quoted(name)
            passed_over.append(f"{which} {reason}.")
    if frame.shape[1] == 1:
        passed_over.append(ONE_COLUMN)
    raise LabelQuestion(tuple(sorted(candidates.values(), key=rank)), tuple(passed_over))


def likeliest_label(table: Table) -> str:
    """For opening a table that cannot be fitted as it is."""
    try:
        return settled_label(table)
    except LabelQuestion as question:
        return question.candidates[0].name if question.candidates else table.frame.columns[-1]


def label_column(table: Table, name: str) -> pd.Series:
    """A column as a label. There, 1.1 and 1.10 are two classes if both spellings recur."""
    column, written = table.frame[name], table.verbatim.get(name)
    corrected = any(table.frame.columns[position] == name for position, _ in table.options.types)
    if written is None or corrected or not is_numeric(column):
        return column
    # Only a point before trailing zeros: 1,1 beside 1.1 is one number written in two ways.
    fractions = written[(column > np.floor(column)) & written.str.fullmatch(r"[0-9]+\.[0-9]+")]
    sizes = fractions.value_counts()
    recurring = sizes.index[sizes > 1]
    if len(sizes) > limits.MAX_CLASSES or recurring.astype(float).is_unique:
        return column
    return written.where(column.notna())


def _judged(table: Table, name: str, unused_as: str | None = None) -> Candidate | str:
    """The column as a candidate, or why it is none."""
    column = table.frame[name]
    if is_numeric(column):
        glance = column.to_numpy()[:_GLANCE]
        if (glance > np.floor(glance)).any() and len(np.unique(glance)) > limits.MAX_CLASSES:
            return "is continuous"
    column = label_column(table, name)
    sizes = column.value_counts()
    filled, count = int(sizes.sum()), len(sizes)
    if count < 2:
        only = class_text(sizes.index.to_series()).tolist()
        return f"has one value, {quoted(only[0])}" if only else "is empty"
    scattered = count > min(limits.MAX_CLASSES, max(2, (filled + 1) // 2))
    doubt = None
    if is_numeric(column):
        values = sizes.index.to_numpy()
        if scattered or (count > 2 and not are_whole(values)):
            return "is continuous"
        if _YEARS[0] <= values.min() <= values.max() <= _YEARS[1]:
            return "holds years"
        if count == filled:
            doubt = "has no number that recurs"
        elif count > max(2, min(_MOST_NUMBERED_CLASSES, filled // _FEWEST_ROWS_A_CLASS)):
            doubt = f"looks like a count, with {count} different numbers"
    elif scattered:
        return f"has {count:,} different values"
    if unused_as in (DATE, SPLIT):
        doubt = f"looks like a {unused_as}"
    elif 2 * filled < len(column):
        doubt = f"is filled in only {filled:,} of {counted(len(column), 'row')}"
    elif filled >= _FEWEST_TELLING_ROWS and sizes.iloc[1] == 1:
        doubt = "has the same value in nearly every row"
    return Candidate(name, natural_order(class_text(sizes.index.to_series())), doubt)
