"""The Share panel: a link, and a saved experiment for what a link cannot hold."""

import streamlit as st

from svmcore.errors import FormatError
from svmcore.experiment.formats.link import MAX_LENGTH, to_link
from svmcore.experiment.formats.saved import MAX_SAVED_MEGABYTES, to_saved
from svmcore.experiment.sources import Absent, Upload
from svmcore.ui.host import work
from svmcore.ui.shell import fitted, state
from svmcore.ui.shell.uploads import FILE_INPUT
from svmcore.ui.widgets.downloads import download


def share_panel() -> None:
    experiment = state.current()
    source = experiment.source
    # Consent is for this data alone, so the key changes with it.
    consent = experiment.private and st.checkbox(
        "Put my data in the link",
        key=f"consent {getattr(source, 'digest', '')}",
    )
    exercise = _has_two_classes() and st.checkbox(
        "Share as an exercise",
        help="The link shows the points and the question, and keeps the solution back.",
    )
    try:
        link = to_link(experiment.with_view(exercise=exercise), consent)
    except FormatError as error:
        st.warning(f"{error} Send the saved experiment instead.")
    else:
        st.code(
            f"{st.context.url or ''}?{link}", language=None, wrap_lines=True, height=110, width=440
        )
        named = " and the file's name" if isinstance(source, Upload) else ""
        if link.complete and consent:
            st.warning(
                "This link contains your data and its column names. Anyone with it can read them."
            )
        elif link.complete:
            st.caption("Opens this page with the same data and settings. Nothing is stored.")
        elif experiment.private and not consent:
            st.caption(f"Holds the settings{named}, but no data and no column names.")
        elif not isinstance(source, Absent):
            st.warning(
                f"The data does not fit in {MAX_LENGTH:,} characters, so this link holds only the "
                "settings. Send the saved experiment instead."
            )

    download(
        "Save the experiment",
        lambda: to_saved(experiment),
        "experiment.json",
        isinstance(source, Upload) and len(source.content) > work.HEAVY_BYTES,
        help="One file with the settings and all the data.",
        disabled=isinstance(source, Absent),
    )
    FILE_INPUT.uploader(
        "Open a saved experiment", "saved", type="json", max_upload_size=MAX_SAVED_MEGABYTES
    )


def _has_two_classes() -> bool:
    dataset = fitted.dataset_or_reason()
    return not isinstance(dataset, str) and len(dataset.classes) == 2
