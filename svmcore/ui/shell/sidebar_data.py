"""The sidebar's upper half: where the rows come from, and which columns play which part."""

from dataclasses import replace
from functools import partial

import streamlit as st

from svmcore.data.dataset import Dataset
from svmcore.data.examples import EXAMPLES
from svmcore.data.generators import SHAPES
from svmcore.data.roles import Roles, guess_roles
from svmcore.experiment.experiment import Experiment, View, first_roles
from svmcore.experiment.sources import Drawn, Example, Generated, Upload
from svmcore.ui.shell import fitted, state
from svmcore.ui.shell.uploads import FILE_INPUT
from svmcore.ui.widgets.controls import bound, choice, exact, select
from svmcore.wording import counted


def data_controls() -> None:
    experiment = state.current()
    source = experiment.source
    kind = "Upload" if "awaiting_upload" in st.session_state else state.kind_of(experiment)
    kinds = {kind: kind for kind in state.KINDS.values()}
    choice("**Data**", "source", kind, kinds, _switch, width="stretch", size="small")
    if kind == "Upload":
        FILE_INPUT.uploader(
            "CSV, Excel or LIBSVM file",
            "upload",
            help="It needs a column of classes. The server keeps it only while you are here.",
        )
        if isinstance(source, Upload):
            st.text(f"{source.title}: {counted(len(source.table.frame), 'row')}")
    elif isinstance(source, Generated):
        _generator(source)
    elif isinstance(source, Example):
        select("Dataset", "example", source.name, EXAMPLES, _open_example)
    elif isinstance(source, Drawn):
        st.caption(f"{counted(len(source.points), 'point')}. Edit them on the Margin page.")
    if experiment.roles and kind == state.kind_of(experiment):
        _columns(experiment.roles, list(source.table.frame.columns))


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


def _columns(roles: Roles, columns: list[str]) -> None:
    help = "The column that holds each row's class."
    select("Label", "label", roles.label, {name: name for name in columns}, _relabel, help=help)
    dataset = fitted.dataset_or_reason()
    if isinstance(dataset, Dataset) and len(dataset.classes) == 2:
        select(
            "Class +1",
            "positive",
            dataset.classes[1],
            {name: name for name in sorted(dataset.classes)},
            lambda positive: _reassign(positive=positive),
            help="The class on the side where f(x) is positive.",
        )
    candidates = [name for name in columns if name != roles.label]
    with st.expander(f"Features: {len(roles.features)} of {len(candidates)}", key="feature list"):
        bound(
            st.multiselect,
            "Features",
            "features",
            list(roles.features),
            lambda names: _reassign(features=tuple(names)),
            options=candidates,
            label_visibility="collapsed",
        )


def _relabel(label: str) -> None:
    experiment = state.current()
    table, before = experiment.source.table, experiment.roles
    roles = first_roles(table, label)
    if before and before.features != guess_roles(table, before.label).features:
        # The user chose the features, so they stay.
        roles = replace(roles, features=tuple(f for f in before.features if f != label))
    state.adopt(replace(experiment, roles=roles, view=View(experiment.view.plot)))


def _reassign(**changes: object) -> None:
    experiment = state.current()
    if experiment.roles:
        roles = replace(experiment.roles, **changes)  # type: ignore[arg-type]
        state.adopt(replace(experiment, roles=roles).with_view(up=None))
