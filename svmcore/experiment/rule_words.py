"""A decision rule in plain words, the same on the pages, in the report and in the shell."""

import math

import numpy as np

from svmcore.experiment.decision_rule import DecisionRule
from svmcore.wording import amount, counted, number, percent, quoted


def rule_text(rule: DecisionRule, classes: tuple[str, ...]) -> str:
    """Which rows a rule with a goal acts on, and why there."""
    goal, positive = rule.goal, quoted(classes[1])
    assert goal is not None
    assert rule.calibration is not None
    if math.isinf(rule.threshold):
        which = f"{'Every' if rule.threshold < 0 else 'No'} row is predicted {positive}"
    else:
        bar = rule.calibration.probabilities(np.array([[rule.threshold]]))[0, 1]
        which = (
            f"A row is predicted {positive} from a probability of {percent(bar)} up "
            f"(f(x) ≥ {number(rule.threshold, 3)})"
        )
    if goal.kind == "profit":
        assert goal.gain is not None
        assert goal.cost is not None
        return f"{which}: acting pays when probability × {amount(goal.gain)} > {amount(goal.cost)}."
    if goal.recall is not None:
        return (
            f"{which}, so as to find {number(100 * goal.recall)}% of the held-out {positive} rows. "
            "The threshold is fixed, so in a later file it may find somewhat more or fewer."
        )
    assert goal.capacity is not None
    assert goal.out_of is not None
    return (
        f"{which}, so that at most {counted(goal.capacity, 'held-out row')} in every "
        f"{goal.out_of:,} would pass. The threshold is fixed, so in a later file more or fewer may "
        "pass: to act on an exact number, go down the Rank column."
    )


def columns_text(rule: DecisionRule, classes: tuple[str, ...], balanced: bool) -> str:
    """What the answers beside a scored row mean."""
    if len(classes) > 2:
        sentences = [
            "Each pair of classes casts one vote, and a tie goes to the earlier class. f(x) is the "
            "decision value of the predicted class's pair with the runner-up."
        ]
    elif rule.goal is None:
        sentences = [
            f"The class goes by the boundary: f(x) ≥ 0 means {quoted(classes[1])}, and ±1 are the "
            "margins."
        ]
    else:
        sentences = [
            f"Rank is a row's place in this file, with 1 for the likeliest {quoted(classes[1])}. "
            "It is the only answer that depends on the other rows."
        ]
    return " ".join([*sentences, probability_text(rule, classes, balanced)])


def probability_text(rule: DecisionRule, classes: tuple[str, ...], balanced: bool) -> str:
    if rule.calibration is None:
        return "There are no probabilities, since the model could not be cross-validated."
    whose = quoted(classes[1]) if len(classes) == 2 else "the predicted class"
    text = f"The probability is that of {whose}, true to the classes' shares of the training rows."
    if balanced and rule.goal is None:
        text += " The fit was balanced, so a rare class can be predicted at well under 50%."
    return text
