"""Each column's type and use, and the controls that correct them."""

from dataclasses import replace
from functools import partial

import streamlit as st

from svmcore.data.schema import KINDS, Number
from svmcore.experiment.column_table import column_table
from svmcore.experiment.corrections import USES, read_again, use_of, with_roles, with_use
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.sources import Example, Upload
from svmcore.ui.host import estimates, work
from svmcore.ui.shell import state
from svmcore.ui.shell.sidebar_table import relabel
from svmcore.ui.shell.uploads import FILE_INPUT
from svmcore.ui.widgets.controls import select
from svmcore.ui.widgets.file_input import Incoming
from svmcore.ui.widgets.text import show_table

_CHOSEN = "column to correct"
_TYPE_HELP = (
    "A category joins spellings that differ only in letter case, width or a final full stop, and "
    "takes NA and the like for gaps. “Exactly as written” does neither."
)


def show_columns(experiment: Experiment) -> None:
    table = experiment.source.table
    memory = estimates.table(len(table.frame), 1)
    described = work.remember(
        "columns", experiment.data_key, partial(column_table, experiment), memory
    )
    alt = "Each column's type and use"
    if experiment.roles is None:
        show_table(described, alt=alt)
        return

    def choose(position: int) -> None:
        st.session_state[_CHOSEN] = position

    def choose_row() -> None:
        for row, _ in st.session_state["column table"]["selection"]["cells"]:
            choose(row)

    names = table.frame.columns.tolist()
    position = min(st.session_state.get(_CHOSEN, 0), len(names) - 1)
    name, corrected = names[position], dict(table.options.types)
    found = "number" if isinstance(table.schema.types[name], Number) else "category"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        select("Correct a column", "column", position, dict(enumerate(names)), choose, width=190)
        select(
            "Type",
            "column type",
            corrected.get(position, found),
            KINDS,
            partial(_retype, position),
            help=_TYPE_HELP,
            width=225,
        )
        is_label = name == experiment.roles.label
        select(
            "Use",
            "column use",
            use_of(experiment.roles, name),
            USES,
            partial(_use, name),
            disabled=is_label,
            help="To free this column, make another the label." if is_label else None,
            width=125,
        )
    show_table(
        described, key="column table", on_select=choose_row, selection_mode="single-cell", alt=alt
    )


def _retype(position: int, kind: str) -> None:
    experiment = state.current()
    source = experiment.source
    types = tuple(sorted((dict(source.table.options.types) | {position: kind}).items()))
    if isinstance(source, Upload):
        FILE_INPUT.correct(Incoming.again(source), types=types)
    elif isinstance(source, Example):
        state.adopt(read_again(experiment, replace(source, types=types)))


def _use(name: str, use: str) -> None:
    experiment = state.current()
    if use == "label":
        relabel(name)
    elif experiment.roles:
        roles = with_use(experiment.source.table, experiment.roles, name, use)
        state.adopt(with_roles(experiment, roles))
