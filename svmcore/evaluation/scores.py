"""Predictions against known classes."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import binomtest
from sklearn import metrics

from svmcore.experiment.votes import DECIMALS, Votes
from svmcore.kernels import Floats, Ints

CURVE_POINTS = 400  # more than a plot has room to show


@dataclass(frozen=True, eq=False)
class Curves:
    """One class against the rest, as the threshold on its lead falls."""

    roc: Floats  # (points, 2): false positive rate, recall
    precision_recall: Floats  # (points, 2): recall, precision
    area: float
    average_precision: float
    share: float  # of the rows that are in the class, which is a guess's precision


@dataclass(frozen=True, eq=False)
class Scores:
    """Per-class arrays hold NaN where there is nothing to divide by."""

    classes: tuple[str, ...]
    confusion: Ints  # (true class, predicted class)
    curves: dict[int, Curves]  # for the classes that have rows, and rows of others beside them
    majority: int  # the class that the baseline always answers
    overlap: float = 1.0  # rows that tell as much as one independent row; more within groups

    @property
    def rows(self) -> int:
        return int(self.confusion.sum())

    @property
    def sizes(self) -> Ints:
        return self.confusion.sum(axis=1)

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.rows)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the accuracy."""
        independent = max(round(self.rows / self.overlap), 1)
        test = binomtest(round(self.accuracy * independent), independent)
        low, high = test.proportion_ci(method="wilson")
        return float(low), float(high)

    @property
    def recall(self) -> Floats:
        return _share(self.confusion.diagonal(), self.sizes)

    @property
    def precision(self) -> Floats:
        return _share(self.confusion.diagonal(), self.confusion.sum(axis=0))

    @property
    def balanced_accuracy(self) -> float:
        return float(np.nanmean(self.recall))

    @property
    def baseline(self) -> float:
        return float(self.sizes[self.majority] / self.rows)

    @property
    def balanced_baseline(self) -> float:
        return float((self.sizes[self.majority] > 0) / np.count_nonzero(self.sizes))


def score(y: Ints, votes: Votes, classes: tuple[str, ...], training: Ints) -> Scores:
    """`training` holds the training rows' classes, which decide the baseline's answer."""
    confusion = metrics.confusion_matrix(y, votes.winner, labels=np.arange(len(classes)))
    curves = {
        code: _curves(y == code, votes.leads[:, code])
        for code, size in enumerate(confusion.sum(axis=1))
        if 0 < size < len(y)
    }
    return Scores(classes, confusion, curves, int(np.bincount(training).argmax()))


def _curves(members: np.ndarray, leads: Floats) -> Curves:
    ranks = np.unique(leads.round(DECIMALS), return_inverse=True)[1]  # scikit-learn takes no −∞
    false_alarms, found, _ = metrics.roc_curve(members, ranks)
    precision, recall, _ = metrics.precision_recall_curve(members, ranks, drop_intermediate=True)
    return Curves(
        thinned(false_alarms, found),
        thinned(recall, precision),
        float(metrics.auc(false_alarms, found)),
        float(metrics.average_precision_score(members, ranks)),
        float(members.mean()),
    )


def thinned(x: Floats | Ints, y: Floats | Ints) -> Floats:
    kept = np.linspace(0, len(x) - 1, min(len(x), CURVE_POINTS)).round().astype(int)
    return np.column_stack([x, y])[kept]


def _share(part: Ints, whole: Ints) -> Floats:
    return part / np.where(whole > 0, whole, np.nan)
