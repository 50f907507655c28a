"""What a decision rule would have earned on the held-out rows, beside doing without a model."""

from dataclasses import dataclass, replace

import numpy as np

from svmcore.estimator.ties import later_wins
from svmcore.evaluation.cross_validation import Evaluation
from svmcore.evaluation.noise import Difference, over_chance, ranks_better_than_chance
from svmcore.evaluation.scores import Scores
from svmcore.experiment.decision_rule import DecisionRule
from svmcore.experiment.goal import Goal, Ranking


@dataclass(frozen=True, eq=False)
class Payoff:
    """For two classes. To act on a row is to predict +1, and it is found if it is in that class."""

    rule: DecisionRule
    scores: Scores  # at the rule's threshold
    at_boundary: Scores  # at f = 0
    ranking: Ranking
    informative: bool  # whether the model ranks rows better than chance
    # Over the best that can be done with no model: where only a gain and a cost are given, in
    # profit over everyone or no one; otherwise in rows found, over as many rows at random.
    advantage: Difference

    @property
    def rows(self) -> int:
        return self.scores.rows

    @property
    def positives(self) -> int:
        return int(self.scores.sizes[1])

    @property
    def acted(self) -> int:
        return int(self.scores.confusion[:, 1].sum())

    @property
    def found(self) -> int:
        return int(self.scores.confusion[1, 1])

    @property
    def found_at_random(self) -> float:
        return self.acted * self.positives / self.rows

    @property
    def lift(self) -> float | None:
        """How many times as many it finds as acting on as many rows at random would."""
        return self.found / self.found_at_random if self.found_at_random else None

    @property
    def priced(self) -> bool:
        return self.rule.goal is not None and self.rule.goal.priced

    @property
    def gains(self) -> bool:
        """Whether a gain may be claimed."""
        return self.informative and self.advantage.is_gain

    def profit(self, acted: float, found: float) -> float:
        assert self.rule.goal is not None
        return self.rule.goal.profit(acted, found)


def measure_payoff(evaluation: Evaluation, goal: Goal | None) -> Payoff:
    held = evaluation.held
    rule = held.rule(goal)
    f, positive = held.votes.decision, held.y == 1
    acts = later_wins(f, rule.threshold).astype(np.intp)
    confusion = np.bincount(2 * held.y + acts, minlength=4).reshape(2, 2)
    advantage = over_chance(acts.astype(float), positive, held.groups)
    if rule.goal is not None and rule.goal.kind == "profit":
        worth = np.where(positive, rule.goal.profit(1, 1), rule.goal.profit(1, 0))
        without_model = int(worth.sum() > 0)  # everyone or no one
        advantage = Difference.of((acts - without_model) * worth.astype(float), held.groups)
    return Payoff(
        rule,
        replace(evaluation.scores, confusion=confusion),
        evaluation.scores,
        Ranking.of(f, positive),
        ranks_better_than_chance(f, positive, held.groups),
        advantage,
    )
