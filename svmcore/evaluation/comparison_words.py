"""A comparison as sentences and a table, the same on the page and in the report."""

import pandas as pd

from svmcore.evaluation.comparison import BASELINE, LOGISTIC, OWN, Comparison, Contender
from svmcore.evaluation.summaries import criterion
from svmcore.wording import counted, percent


def comparison_verdict(comparison: Comparison) -> str:
    best, logistic = comparison.ranked[0], comparison.named(LOGISTIC)
    measure = criterion(comparison.balanced)
    if not comparison.lead(best, comparison.named(BASELINE)).is_gain:
        return f"No model's {measure} beats the baseline by more than the noise."
    text = f"The best {measure} is {percent(comparison.score(best))}, from {_spoken(best)}."
    if best is logistic:
        return f"{text} No SVM here is better."
    if not comparison.lead(best, logistic).is_gain:
        return f"{text} Logistic regression is as good: the difference is within the noise."
    return f"{text} It beats logistic regression by more than the noise."


def standing(comparison: Comparison, contender: Contender) -> str:
    """Against the best, in points of the score."""
    best = comparison.ranked[0]
    if contender is best:
        return "Best"
    lead = comparison.lead(best, contender)
    if not lead.noise:
        return "Level with the best"
    verdict, noise = "beyond" if lead.is_gain else "within", f"{100 * lead.noise:.1f}"
    return f"{100 * abs(lead.amount):.1f} points behind: {verdict} the noise (±{noise})"


def comparison_table(comparison: Comparison) -> pd.DataFrame:
    ranked = comparison.ranked
    table = {
        "Model": [each.name for each in ranked],
        criterion(comparison.balanced).capitalize(): [percent(comparison.score(c)) for c in ranked],
    }
    if ranked[0].area is not None:
        table["ROC area"] = [f"{each.area:.3f}" for each in ranked]
    return pd.DataFrame(table | {"Standing": [standing(comparison, each) for each in ranked]})


def comparison_method(comparison: Comparison) -> str:
    folds = comparison.folds
    sentences = [
        f"Each model answered the same {counted(len(folds.tested), 'held-out row')}, at its own "
        "boundary. The kernels and logistic regression are untuned: standardised, with C = 1"
        f"{' and balanced classes' * comparison.balanced}. The baseline always answers the most "
        "common class. The noise is three standard errors of the row-by-row difference from the "
        "best.",
        *folds.notes,
        *(f"{name}: the solver could not fit every fold." for name in comparison.refused),
    ]
    return " ".join(sentences)


def _spoken(contender: Contender) -> str:
    name = contender.name
    if name in (LOGISTIC, OWN):
        return name.lower()
    return f"the {name if name.startswith('RBF') else name.lower()}"
