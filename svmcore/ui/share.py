"""The Share panel: a link, and a saved experiment for what a link cannot hold."""

import streamlit as st

from svmcore.errors import FormatError
from svmcore.experiment.link import MAX_LENGTH, to_link
from svmcore.experiment.saved import to_saved
from svmcore.experiment.sources import Absent, Upload
from svmcore.ui import state, work
from svmcore.ui.uploads import HEAVY_BYTES, uploader


def share_panel() -> None:
    experiment = state.current()
    source = experiment.source
    # Consent is for this data alone, so the key changes with it.
    consent = experiment.private and st.checkbox(
        "Put my data in the link",
        key=f"consent {source.digest if isinstance(source, Upload) else experiment.data_key}",
    )
    try:
        link = to_link(experiment, consent)
    except FormatError as error:
        st.warning(f"{error} Send the saved experiment instead.")
    else:
        st.code(f"{st.context.url or ''}?{link}", language=None, width=440)
        if link.complete and consent:
            st.warning(
                "This link contains your data and its column names. Anyone with it can read them."
            )
        elif link.complete:
            st.caption("Opens this page with the same data and settings. Nothing is stored.")
        elif experiment.private and not consent:
            st.caption("Holds the settings and the file's name, but no data and no column names.")
        elif not isinstance(source, Absent):
            st.warning(
                f"The data does not fit in {MAX_LENGTH:,} characters, so this link holds only the "
                "settings. Send the saved experiment instead."
            )

    def saved() -> bytes:
        with work.in_turn(isinstance(source, Upload) and len(source.content) > HEAVY_BYTES):
            return to_saved(experiment)

    st.download_button(
        "Save the experiment",
        saved,
        "experiment.json",
        "application/json",
        icon=":material/download:",
        on_click="ignore",
        help="One file with the settings and all the data.",
        disabled=isinstance(source, Absent),
    )
    uploader("Open a saved experiment", "saved", "It replaces the current one.", saved=True)
