"""Problem sets: a different problem for each student, with sheets, keys and links."""

from typing import Any

import streamlit as st

from svmcore.experiment.settings import RANGES
from svmcore.theory.exercises.problems import LOCAL_APP, MARGINS, MAX_PROBLEMS, exercises
from svmcore.theory.exercises.sheets import to_zip
from svmcore.ui.widgets.downloads import download

SHEET_BYTES = 300_000  # what one problem's sheets take while they are written


def problem_sets(*_: object) -> None:
    """The sets do not depend on the experiment on show."""
    st.markdown(
        "A different problem for each student, to solve by hand: five to seven points with whole "
        "coordinates, and an answer in small fractions. To set the experiment on show instead, "
        "share it as an exercise."
    )
    kept: dict[str, Any] = {"persist_state": "session", "width": 170}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = st.number_input("Problems", 1, MAX_PROBLEMS, 30, key="set_count", **kept)
        help = "The same seed always gives the same problems."
        most = int(RANGES["seed"][1])
        seed = st.number_input("Seed of the set", 0, most, 1, key="set_seed", help=help, **kept)
        margin = st.segmented_control(
            "Kind of margin",
            MARGINS,
            default=MARGINS[0],
            required=True,
            format_func=str.title,
            key="set_margin",
            persist_state="session",
        )
    address = (st.context.url or LOCAL_APP).removesuffix("theory")
    with st.container(horizontal=True, vertical_alignment="center"):
        download(
            "Download the set",
            lambda: to_zip(exercises(count, seed, margin=margin, address=address)),
            f"svm-problems-{margin}-{seed}.zip",
            count * SHEET_BYTES,
            type="primary",
        )
        (first,) = exercises(1, seed, margin=margin, address=address)
        st.link_button("Try problem 1", first.link, icon=":material/open_in_new:", size="small")
    st.caption(
        "The download holds question sheets and worked keys, to print from a browser, and a CSV of "
        "links and answers. A link can show its solution, so these are for practice, not an exam."
    )
