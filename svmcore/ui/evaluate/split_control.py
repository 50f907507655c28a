"""The choice of how rows are held out: at random, by group or by time."""

from dataclasses import replace

import streamlit as st

from svmcore.data.dataset import Dataset
from svmcore.data.split import Split
from svmcore.ui.shell import state
from svmcore.ui.widgets.controls import choice, select
from svmcore.ui.widgets.text import literal
from svmcore.wording import shortened

KINDS = {"rows": "At random", "group": "By group", "time": "By time"}
_ADVICE = {
    "rows": "Right where each row is a separate case, and the past is like the future.",
    "group": "All the rows of one customer or patient are held out together, so that no model is "
    "tested on someone it has met.",
    "time": "Later rows are tested by models fitted on earlier ones. The column holds dates, or "
    "numbers that grow with time.",
}
_PENDING = "split without a column"


def split_control(dataset: Dataset) -> None:
    experiment, split = state.current(), dataset.split
    if (roles := experiment.roles) is None:
        return
    # Half a choice changes nothing yet, and lapses when the data does change.
    key, pending = st.session_state.get(_PENDING, (None, None))
    kind = pending if key == experiment.data_key else split.kind

    def use(chosen: Split) -> None:
        st.session_state.pop(_PENDING, None)
        state.adopt(replace(state.current(), roles=replace(roles, split=chosen)))

    def change_kind(chosen: str) -> None:
        if chosen == "rows":
            use(Split())
        else:
            st.session_state[_PENDING] = experiment.data_key, chosen

    title = "at random" if split.column is None else f"by {literal(shortened(split.column, 20))}"
    with st.popover(f"Held out {title}", icon=":material/call_split:", key="split", size="small"):
        choice("Hold rows out", "split kind", kind, KINDS, change_kind)
        if kind != "rows":
            select(
                f"{kind.capitalize()} column",
                "split column",
                split.column if kind == split.kind else None,
                {name: name for name in experiment.source.table.frame if name != roles.label},
                lambda column: use(Split() if column is None else Split(kind, column)),
                index=None,
            )
        st.caption(_ADVICE[kind], width=320)
