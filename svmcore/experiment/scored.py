"""A later file with the model's answer for each of its rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from svmcore.data.cells import Cells
from svmcore.data.later_rows import LaterRows
from svmcore.data.spreadsheet import beside
from svmcore.experiment.decision_rule import DecisionRule
from svmcore.experiment.votes import Votes
from svmcore.kernels import Ints
from svmcore.wording import counted, on_lines, quoted_list


@dataclass(frozen=True, eq=False)
class Scored:
    cells: Cells
    rows: LaterRows
    votes: Votes
    classes: tuple[str, ...]
    rule: DecisionRule

    @property
    def y(self) -> Ints:
        """Each row's own class: −1 without a label, or with one that the model does not know."""
        if self.rows.labels is None:
            return np.full(len(self.cells.frame), -1)
        return pd.Index(self.classes, dtype="str").get_indexer(self.rows.labels)

    @property
    def notes(self) -> tuple[str, ...]:
        """On matching the columns, and on the cells that could not be taken as they are."""
        labels = self.rows.labels
        if labels is None or not (unknown := labels.notna().to_numpy() & (self.y < 0)).any():
            return self.rows.notes
        return (
            *self.rows.notes,
            f"The model cannot predict {quoted_list(labels[unknown].unique().tolist())}, which it "
            f"was not trained on ({on_lines(self.cells.lines[unknown])}).",
        )

    @property
    def summary(self) -> str:
        warned = int((self.rows.warnings != "").sum())
        return f"{counted(len(self.cells.frame), 'row')}, {warned:,} with a warning"

    @property
    def ranks(self) -> Ints:
        """Each row's place in this file, from 1 for the highest f(x). A tie goes to the earlier."""
        return rankdata(-self.votes.decision, method="ordinal").astype(np.intp)

    def table(self, rows: int | None = None, columns: int | None = None) -> pd.DataFrame:
        """The answers beside the cells as written, for all the file or its first part."""
        return self.beside(self.cells.frame.iloc[:rows, :columns])

    def by_rank(self) -> pd.DataFrame:
        """The whole table, with the likeliest +1 first."""
        return self.table().iloc[np.argsort(self.ranks)]

    def beside(self, theirs: pd.DataFrame) -> pd.DataFrame:
        """The answers for the first rows, then these columns of the user's, with their index."""
        votes, y = self.votes.take(np.arange(len(theirs))), self.y
        ours = _answers(votes, self.classes)
        ours["Probability"] = votes.probability
        if self.rule.goal is not None:
            ours["Rank"] = self.ranks[: len(theirs)]
        if self.rows.labels is not None:
            y = y[: len(theirs)]
            ours["Correct"] = named(np.where(y < 0, -1, y == votes.winner), ("no", "yes"))
        ours["Warning"] = pd.array(self.rows.warnings[: len(theirs)], dtype="str")
        return beside(pd.DataFrame(ours), theirs).set_axis(theirs.index)


def named(codes: Ints, names: tuple[str, ...]) -> Any:
    """A column of these names, with a gap for a code of −1."""
    return pd.array(names, dtype="str").take(codes, allow_fill=True)


def _answers(votes: Votes, classes: tuple[str, ...]) -> dict[str, Any]:
    answers = {"Predicted class": named(votes.winner, classes)}
    if len(classes) == 2:
        return answers | {"f(x)": votes.decision}
    rows = np.arange(len(votes.winner))
    return answers | {
        "Votes": votes.counts[rows, votes.winner],
        "Runner-up": named(votes.runner_up, classes),
        "Its votes": votes.counts[rows, votes.runner_up],
        "f(x)": votes.decision,
        "f(x) > 0 means": named(np.maximum(votes.winner, votes.runner_up), classes),
    }
