"""The Share panel: a link or an iframe, and a saved experiment for what a link cannot hold."""

from html import escape

import streamlit as st

from svmcore.errors import FormatError
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.link import MAX_LENGTH, Link, to_link
from svmcore.experiment.formats.saved import MAX_SAVED_MEGABYTES, to_saved
from svmcore.experiment.sources import Absent, Upload
from svmcore.ui.host import estimates
from svmcore.ui.shell import fitted, state
from svmcore.ui.shell.uploads import FILE_INPUT
from svmcore.ui.widgets.browser_button import copy_button
from svmcore.ui.widgets.downloads import download

FRAME_WIDTH = 700
FRAME_HEIGHT = 700  # the compact view, with three lines of facts
EXERCISE_FRAME_HEIGHT = 900


def share_panel() -> None:
    experiment = state.current()
    source = experiment.source
    with st.container(gap="xsmall"):
        # Consent is for this data alone, so the key changes with it.
        consent = experiment.private and st.checkbox(
            "Put my data in the link", key=f"consent {getattr(source, 'digest', '')}"
        )
        help = "The link shows the points and the question, and keeps the solution back."
        if _has_two_classes() and st.checkbox("Share as an exercise", help=help):
            # A lesson's advice may give the answer away.
            experiment = experiment.with_view(exercise=True, lesson=None, tab=None, plot="data")
        help = "An iframe for a course page: the plot and its numbers, with no sidebar."
        embedded = st.checkbox("Embed in a web page", help=help)
    shared = experiment.with_view(compact=True, lesson=None, tab=None) if embedded else experiment
    try:
        link = to_link(shared, consent)
    except FormatError as error:
        st.warning(f"{error} Send the saved experiment instead.")
    else:
        text = _iframe(link, shared) if embedded else f"{st.context.url or ''}?{link}"
        st.code(text, language=None, width=440)
        copy_button("Copy", text)
        _say_what_it_holds(link, shared, consent)

    download(
        "Save the experiment",
        lambda: to_saved(experiment),
        "experiment.json",
        estimates.saved_experiment(source.content) if isinstance(source, Upload) else 0,
        help="One file with the settings and all the data.",
        disabled=isinstance(source, Absent),
    )
    FILE_INPUT.uploader(
        "Open a saved experiment", "saved", type="json", max_upload_size=MAX_SAVED_MEGABYTES
    )


def _iframe(link: Link, shared: Experiment) -> str:
    """`embed` is Streamlit's own flag: it drops the menu, and Community Cloud requires it."""
    margin_page = (st.context.url or "").removesuffix(f"/{st.session_state['page'].lower()}")
    address = escape(f"{margin_page.rstrip('/')}/?embed=true&{link}")
    height = EXERCISE_FRAME_HEIGHT if shared.view.exercise else FRAME_HEIGHT
    return (
        f'<iframe src="{address}" title="Margin Lab" '
        f'width="{FRAME_WIDTH}" height="{height}" style="border: 0; max-width: 100%"></iframe>'
    )


def _say_what_it_holds(link: Link, shared: Experiment, consent: bool) -> None:
    named = " and the file's name" if isinstance(shared.source, Upload) else ""
    if link.complete and consent:
        st.warning(
            "This link contains your data and its column names. Anyone with it can read them."
        )
    elif link.complete:
        what = "the plot" if shared.view.compact else "this page"
        what = "an exercise" if shared.view.exercise else what
        st.caption(f"Opens {what} with the same data and settings. Nothing is stored.")
    elif shared.private and not consent:
        st.caption(f"Holds the settings{named}, but no data and no column names.")
    elif not isinstance(shared.source, Absent):
        st.warning(
            f"The data does not fit in {MAX_LENGTH:,} characters, so this link holds only the "
            "settings. Send the saved experiment instead."
        )


def _has_two_classes() -> bool:
    dataset = fitted.dataset_or_reason()
    return not isinstance(dataset, str) and len(dataset.classes) == 2
