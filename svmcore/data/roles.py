"""Which column is the label, which are features, and which only names the rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

from svmcore.data.cells import ONE_COLUMN, Cells
from svmcore.data.classes import class_order, class_text
from svmcore.data.label import LabelQuestion, label_column, settled_label
from svmcore.data.poor_features import IDENTIFIER, left_out
from svmcore.data.split import Split, repeats
from svmcore.data.table import Table
from svmcore.errors import DataError
from svmcore.wording import MOST_NAMED, quoted, quoted_list


@dataclass(frozen=True)
class Roles:
    """What each column is for. `positive` is the +1 class of two, as it is displayed."""

    label: str
    features: tuple[str, ...]
    identifier: str | None = None
    positive: str | None = None
    split: Split | None = None  # None is by the identifier if that repeats, and else at random


def guess_roles(table: Table, label: str | None = None) -> Roles:
    """Sensible roles around the label. Without one, raises LabelQuestion unless the file says.

    The +1 class is spelt out, so that a link does not rest on a default.
    """
    if label is None:
        label = _label(table)
    require_columns(table, [label])
    reasons = left_out(table, label)
    features = tuple(name for name in table.frame if name != label and name not in reasons)
    identifiers = [name for name, reason in reasons.items() if reason == IDENTIFIER]
    # One that repeats comes first, since its rows must be held out together.
    identifier = max(identifiers, key=lambda name: repeats(table.frame[name]), default=None)
    classes = two_classes(table, label)
    return Roles(label, features, identifier, classes[1] if classes else None)


def two_classes(table: Table, label: str) -> tuple[str, ...]:
    """The label's classes, with the usual +1 second, if a model would have two. Otherwise none."""
    sizes = label_column(table, label).value_counts()
    if len(sizes) > 2:
        sizes = sizes[sizes > 1]  # one-row classes are set aside
    return class_order(class_text(sizes.index.to_series())) if len(sizes) == 2 else ()


def require_columns(table: Table | Cells, names: Iterable[str]) -> None:
    """Refuse a name that is not one of the table's columns."""
    for name in names:
        if name not in table.frame.columns:
            present = table.frame.columns.tolist()
            # Of many columns only a few are named, so those most like it come first.
            ranked = list(dict.fromkeys(get_close_matches(str(name), present) + present))
            advice = f"Choose among {quoted_list(ranked)}." if len(present) > 1 else ONE_COLUMN
            raise DataError(f"The table has no column {quoted(name)}. {advice}")


def no_features(table: Table, label: str) -> DataError:
    """The refusal of a label with nothing to predict it from."""
    reasons = left_out(table, label)
    opening = f"There are labels in {quoted(label)}, but no features to predict them from."
    if len(reasons) < table.frame.shape[1] - 1:
        return DataError(f"{opening} Choose at least one other column as a feature.")
    why = [f"{quoted(name)} ({reason})" for name, reason in reasons.items()][:MOST_NAMED]
    left = f" Left out: {', '.join(why)}." if why else ""
    return DataError(f"{opening}{left} Add columns of numbers or categories.")


def _label(table: Table) -> str:
    try:
        return settled_label(table)
    except LabelQuestion as question:
        # There is no use in asking if even the best answer would be refused.
        best = question.candidates[0].name if question.candidates else None
        if best is not None and len(left_out(table, best)) == table.frame.shape[1] - 1:
            raise no_features(table, best) from None
        raise
