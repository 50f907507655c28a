"""The current model's cross-validation, which Evaluate and Predict share."""

from svmcore.errors import DataError, FitError
from svmcore.evaluation.cross_validation import Evaluation, cross_validate, evaluate
from svmcore.experiment.held_out import HeldOut, hold_out
from svmcore.experiment.result import Result
from svmcore.progress import Progress
from svmcore.ui.host import estimates, work
from svmcore.ui.shell import long_work, state

_INVITATION = long_work.Invitation(
    "Cross-validation fits the model five more times, each time holding out some of the rows to "
    "test it on. With this much data that can take a while.",
    "Cross-validate",
)


def evaluation(result: Result) -> Evaluation | None:
    """None means that a button or a message is shown."""
    held = known_held_out()
    return long_work.run(
        "evaluation",
        state.current().key,
        lambda progress: (
            evaluate(result, held, progress) if held else cross_validate(result, progress)
        ),
        "Cross-validation",
        estimates.refit(result),
        _INVITATION if work.is_heavy(*result.X.shape) and not held else None,
    )


def held_out(result: Result) -> HeldOut | str:
    """The held-out rows, without waiting for a button, or else why there are none."""

    def attempt(progress: Progress) -> HeldOut | str:
        try:
            return hold_out(result.dataset, result.settings, progress)
        except (DataError, FitError) as error:
            return str(error)

    label, memory = "Calibrating the probabilities", estimates.refit(result)
    found = known_held_out() or work.compute(
        "held out", state.current().key, attempt, label, memory
    )
    return found or "Cross-validation did not finish."


def known_evaluation() -> Evaluation | None:
    found = work.recall("evaluation", state.current().key)
    return found if isinstance(found, Evaluation) else None


def known_held_out() -> HeldOut | None:
    evaluated = known_evaluation()
    found = evaluated.held if evaluated else work.recall("held out", state.current().key)
    return found if isinstance(found, HeldOut) else None
