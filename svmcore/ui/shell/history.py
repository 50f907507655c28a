"""The changes that Undo takes back: edits of points, and whatever took a drawing's place."""

from dataclasses import dataclass, field

from svmcore.experiment.experiment import Experiment

MAX_STEPS = 100


@dataclass(frozen=True, eq=False)
class Step:
    before: Experiment
    after: str  # the data_key that it led to
    drawing: Experiment | None  # what the Draw source held before it
    edit: bool  # only the points changed, so undoing it keeps later settings


@dataclass
class History:
    """Undo takes back the latest step that led to the data on show.

    So looking at other data, and coming back, loses no step.
    """

    steps: list[Step] = field(default_factory=list)

    def add(self, step: Step) -> None:
        self.steps = [*self.steps, step][-MAX_STEPS:]

    def leading_to(self, experiment: Experiment) -> Step | None:
        return next((s for s in reversed(self.steps) if s.after == experiment.data_key), None)
