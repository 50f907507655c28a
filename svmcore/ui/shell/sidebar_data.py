"""The sidebar's upper half: where the rows come from."""

from dataclasses import replace
from functools import partial

import streamlit as st

from svmcore.data.examples import EXAMPLES
from svmcore.data.generators import SHAPES
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.sources import Drawn, Example, Generated
from svmcore.ui.shell import state
from svmcore.ui.shell.sidebar_table import column_controls, upload_controls
from svmcore.ui.widgets.controls import choice, exact, select
from svmcore.wording import counted


def data_controls() -> None:
    experiment = state.current()
    source = experiment.source
    kind = "Upload" if "awaiting_upload" in st.session_state else state.kind_of(experiment)
    kinds = {kind: kind for kind in state.KINDS.values()}
    choice("**Data**", "source", kind, kinds, _switch, width="stretch", size="small")
    if kind == "Upload":
        upload_controls()
    elif isinstance(source, Generated):
        _generator(source)
    elif isinstance(source, Example):
        select("Dataset", "example", source.name, EXAMPLES, _open_example)
    elif isinstance(source, Drawn):
        st.caption(f"{counted(len(source.points), 'point')}. Edit them on the Margin page.")
        st.button("New drawing", icon=":material/add:", on_click=state.new_drawing, size="small")
    if kind == state.kind_of(experiment):
        column_controls()


def _switch(kind: str) -> None:
    if earlier := state.latest(kind):
        state.adopt(earlier)
    elif kind == "Upload":
        st.session_state["awaiting_upload"] = True
    elif kind == "Example":
        _open_example(Example().name)
    else:
        state.adopt(Experiment(Drawn() if kind == "Draw" else Generated()))
    state.set_editing(kind == "Draw")


def _open_example(name: str) -> None:
    state.adopt(Experiment.on_table(Example(name)))


def _generator(source: Generated) -> None:
    def change(name: str, value: object) -> None:
        experiment = state.current()
        if isinstance(experiment.source, Generated):
            changed = replace(experiment.source, **{name: value})  # type: ignore[arg-type]
            state.adopt(replace(experiment, source=changed).with_view(lesson=None))

    select(
        "Shape",
        "shape",
        source.shape,
        SHAPES,
        partial(change, "shape"),
        label_visibility="collapsed",
    )
    numbers = {
        "size": (20, "The number of points, half in each class."),
        "spread": (0.25, "How far the points scatter."),
        "seed": (1, "The same seed always gives the same points."),
    }
    if source.shape == "blobs":
        numbers["gap"] = (0.25, "The width of the empty band, which is twice the hard margin.")
    with st.grid(2, min_column_width=100):
        for name, (step, help) in numbers.items():
            value = getattr(source, name)
            exact(name.capitalize(), name, value, partial(change, name), step=step, help=help)
