"""The current model's cross-validation, which Evaluate and Predict share, and its warnings."""

from dataclasses import replace

import streamlit as st

from svmcore.errors import DataError, FitError
from svmcore.evaluation.cross_validation import Evaluation, cross_validate, evaluate
from svmcore.experiment.corrections import with_roles
from svmcore.experiment.held_out import HeldOut, hold_out
from svmcore.experiment.leaks import Leak, find_leaks
from svmcore.experiment.result import Result
from svmcore.experiment.sources import Upload
from svmcore.progress import Progress
from svmcore.ui.host import estimates, work
from svmcore.ui.shell import long_work, state
from svmcore.ui.widgets.text import literal
from svmcore.wording import quoted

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


def leaks(result: Result) -> tuple[Leak, ...]:
    """Only a user's own table can have one."""
    experiment = state.current()
    if not isinstance(experiment.source, Upload):
        return ()
    return work.remember("leaks", experiment.data_key, lambda: find_leaks(result.dataset))


def flag_leaks(result: Result) -> None:
    """Each possible leak, until the visitor leaves it out or vouches for it."""
    experiment, vouched = state.current(), st.session_state.setdefault("not leaks", set())
    for leak in leaks(result):
        name = repr(experiment.source), leak.label, leak.feature
        if name in vouched:
            continue
        st.warning(literal(leak), title="A possible leak", icon=":material/water_drop:")
        with st.container(horizontal=True):
            label, key = f"Leave out {literal(quoted(leak.feature))}", f"leak {leak.feature}"
            st.button(label, key=key, type="primary", on_click=_leave_out, args=(leak.feature,))
            st.button("Keep it", key=f"no {key}", on_click=vouched.add, args=(name,))
        return  # one at a time keeps the page calm


def _leave_out(feature: str) -> None:
    experiment = state.current()
    if roles := experiment.roles:
        features = tuple(name for name in roles.features if name != feature)
        state.adopt(with_roles(experiment, replace(roles, features=features)))
