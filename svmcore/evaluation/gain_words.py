"""What a model gains over having none, in sentences that claim nothing within the noise."""

import math

import numpy as np
import pandas as pd

from svmcore.data.dataset import Dataset
from svmcore.evaluation.cross_validation import Evaluation
from svmcore.evaluation.payoff import Payoff
from svmcore.evaluation.scores import Scores
from svmcore.evaluation.summaries import Headline, criterion
from svmcore.experiment.goal import Goal
from svmcore.wording import amount, counted, number, percent, quoted

TOP_SHARE = 0.2  # of the rows: a short list, where nobody has said how long theirs is
CENTS_BELOW = 1000  # as in `amount`, but for a whole column alike
NO_GAIN = "No gain is shown"
RELIABILITY = (
    "Held-out rows are grouped by the probability that they were given. On the dotted line, a "
    "probability comes true as often as it says. The probabilities are a sigmoid of f(x), fitted "
    "to these same rows, and follow the classes' real shares even after a balanced fit."
)


def purpose(dataset: Dataset, goal: Goal | None) -> str:
    label, classes = quoted(dataset.label), dataset.classes
    if len(classes) > 2:
        return f"This model sorts rows into the {len(classes)} classes of {label}."
    text = f"This model picks out the rows whose {label} is likely to be {quoted(classes[1])}."
    if goal is None or goal.gain is None or goal.cost is None:
        return text
    return f"{text} Acting on one costs {amount(goal.cost)}, and a hit earns {amount(goal.gain)}."


def gain_in_short(evaluation: Evaluation, payoff: Payoff | None, balanced: bool) -> str:
    """For a reader who will read nothing else. There is a payoff for two classes."""
    if payoff is None or (payoff.rule.goal is None and not payoff.informative):
        return score_verdict(evaluation, balanced)
    if payoff.rule.goal is None:
        return f"{_short_list(payoff)} {score_verdict(evaluation, balanced)}"
    return payoff_verdict(payoff)


def payoff_verdict(payoff: Payoff) -> str:
    """What following the goal's rule gains or, with no goal, what a short list would."""
    goal, positive = payoff.rule.goal, quoted(payoff.scores.classes[1])
    rows = counted(payoff.rows, "held-out row")
    if not payoff.informative:
        return f"{NO_GAIN}: on {rows}, the model ranks {positive} no better than luck could."
    if goal is None:
        return _short_list(payoff)
    if goal.kind == "profit":
        text = _profit_verdict(payoff, rows)
        shorter = f" The ranking does help where not all can be acted on. {_short_list(payoff)}"
        everyone_pays = payoff.profit(payoff.rows, payoff.positives) > 0
        return text + shorter * (everyone_pays and not payoff.gains)
    if payoff.acted in (0, payoff.rows):
        return (
            f"{NO_GAIN}: this goal acts on {'all' if payoff.acted else 'none'} of the {rows}. "
            "Rows with the same f(x) always go together."
        )
    text = (
        f"Acting on the best {payoff.acted:,} of {rows} finds {payoff.found:,} of the "
        f"{payoff.positives:,} {positive}, against {payoff.found_at_random:,.0f} at random"
    )
    if payoff.priced:
        earned = payoff.profit(payoff.acted, payoff.found)
        by_luck = payoff.profit(payoff.acted, payoff.found_at_random)
        text += f", and earns {amount(earned)} against {amount(by_luck)}"
    return f"{text}." if payoff.gains else f"{text}. {NO_GAIN}, since that is within the noise."


def _profit_verdict(payoff: Payoff, rows: str) -> str:
    earned, lead = payoff.profit(payoff.acted, payoff.found), payoff.advantage
    everyone = payoff.profit(payoff.rows, payoff.positives)
    simple = f"acting on everyone ({amount(everyone)})" if everyone > 0 else "acting on no one (0)"
    text = f"Acting on {payoff.acted:,} of {rows} earns {amount(earned)}"
    if payoff.gains:
        return f"{text}, against {amount(everyone)} for acting on everyone and 0 for no one."
    if payoff.acted in (0, payoff.rows) and not lead.amount:
        return f"{NO_GAIN}: at this gain and cost, the best rule is {simple}."
    if lead.is_loss:
        return f"{text}. {NO_GAIN}: {simple} does better."
    return f"{text}. {NO_GAIN} over {simple}, since the difference is within the noise."


def score_verdict(evaluation: Evaluation, balanced: bool) -> str:
    """What the model's own classes, at f = 0, gain over always giving one answer."""
    scores = evaluation.scores
    ours = scores.balanced_accuracy if balanced else scores.accuracy
    theirs = scores.balanced_baseline if balanced else scores.baseline
    text = (
        f"rows that it had not seen, the model's {criterion(balanced)} is {percent(ours)}, against "
        f"{percent(theirs)} for always answering {quoted(scores.classes[scores.majority])}"
    )
    lead = evaluation.over_baseline(balanced)
    if lead.is_gain:
        return f"On {text}."
    return f"{NO_GAIN}: on {text}{'' if lead.is_loss else ', which is within the noise'}."


def _short_list(payoff: Payoff) -> str:
    ranking, listed = payoff.ranking, math.ceil(TOP_SHARE * payoff.rows)
    found = float(np.interp(listed, ranking.acted, ranking.found)) / payoff.positives
    return (
        f"The {percent(listed / payoff.rows, 0)} of held-out rows that the model ranks highest "
        f"hold {percent(found, 0)} of all the {quoted(payoff.scores.classes[1])}."
    )


def later_outcome(scores: Scores, goal: Goal) -> str:
    """What the goal's rule made of a scored file that has labels."""
    (_, wasted), (missed, found) = scores.confusion.tolist()
    text = (
        f"These scores are at the goal's threshold. It acts on {counted(wasted + found, 'row')}, "
        f"and finds {found:,} of the {missed + found:,} {quoted(scores.classes[1])}."
    )
    if not goal.priced:
        return text
    earned, everyone = goal.profit(wasted + found, found), goal.profit(scores.rows, missed + found)
    return f"{text} That earns {amount(earned)}, against {amount(everyone)} for acting on everyone."


def payoff_headlines(payoff: Payoff) -> list[Headline]:
    positive, lift = quoted(payoff.scores.classes[1]), payoff.lift
    headlines = [
        Headline(
            "Rows acted on",
            f"{payoff.acted:,}",
            f"{percent(payoff.acted / payoff.rows)} of {payoff.rows:,}",
            "The held-out rows that pass the threshold.",
        ),
        Headline(
            "Found",
            f"{payoff.found:,}",
            f"{percent(payoff.found / payoff.positives)} of {payoff.positives:,} {positive}",
            "Those of them that are in the +1 class. As a share of that class, it is the recall.",
        ),
        Headline(
            "Lift",
            "–" if lift is None else f"{number(lift, 3)}×",
            "Everyone, or at random: 1×",
            "How many times as many it finds as the same number of rows taken at random.",
        ),
    ]
    if not payoff.priced:
        return headlines
    profit = Headline(
        "Held-out profit",
        amount(payoff.profit(payoff.acted, payoff.found)),
        f"Everyone: {amount(payoff.profit(payoff.rows, payoff.positives))}",
        "The gain for each row found, less the cost of each row acted on. No one earns 0.",
    )
    return [profit, *headlines]


def policy_table(payoff: Payoff) -> pd.DataFrame:
    """The rule beside f(x) ≥ 0, and beside the ways of acting that need no model."""
    wasted, found = payoff.at_boundary.confusion[:, 1].tolist()
    policies = {
        "This rule": (payoff.acted, payoff.found),
        "The boundary's choice": (wasted + found, found),
        "As many at random": (payoff.acted, payoff.found_at_random),
        "Everyone": (payoff.rows, payoff.positives),
        "No one": (0, 0),
    }
    table = {
        "Act on": list(policies),
        "Rows": [f"{acted:,}" for acted, _ in policies.values()],
        "Found": [f"{found:,.0f}" for _, found in policies.values()],
    }
    if payoff.priced:
        profits = np.array([payoff.profit(*counts) for counts in policies.values()])
        shown = profits.round() if np.abs(profits).max() >= CENTS_BELOW else profits
        table["Profit"] = list(map(amount, shown))
    return pd.DataFrame(table)
