"""Work that may be long or may fail: behind a button if need be, and with remedies if refused."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import streamlit as st

from svmcore.errors import DataError, FitError
from svmcore.experiment.held_out import FoldError
from svmcore.experiment.remedies import fold_remedies
from svmcore.progress import Progress
from svmcore.ui.host import work
from svmcore.ui.shell import fitted, state
from svmcore.ui.widgets.text import literal

T = TypeVar("T")


@dataclass(frozen=True)
class Invitation:
    """What stands in for long work until the visitor asks for it."""

    text: str
    button: str


@dataclass(frozen=True)
class _Failure:
    message: str
    of_a_fold: bool  # so other settings may help


def run(
    slot: str,
    key: Hashable,
    job: Callable[[Progress], T],
    label: str,
    memory: int,
    invitation: Invitation | None = None,
) -> T | None:
    """`work.compute`, behind a button if there is an invitation. None means a message is shown.

    Work that was asked for with the button goes on while the visitor looks at other pages.
    """

    def attempt(progress: Progress) -> T | _Failure:
        try:
            return job(progress)
        except (DataError, FitError) as error:
            return _Failure(str(error), isinstance(error, FoldError))

    asked = f"{slot} asked"
    with st.container():
        if invitation and st.session_state.get(asked) != key:
            # One element, so that the progress bar replaces all of it.
            with st.container():
                st.markdown(invitation.text)
                ask = partial(st.session_state.update, {asked: key})
                st.button(invitation.button, key=f"{slot} start", type="primary", on_click=ask)
            return None
        found = work.compute(slot, key, attempt, label, memory, lasting=invitation is not None)
        if not isinstance(found, _Failure):
            return found
        st.warning(literal(found.message), icon=":material/block:")
        if found.of_a_fold:
            experiment = state.current()
            find = partial(fold_remedies, fitted.dataset(), experiment.settings)
            fitted.show_remedies("fold remedies", find, memory)
    return None
