"""Files to take away. Each is made only when asked for, by a callable that has no session."""

from collections.abc import Callable

import streamlit as st

from svmcore.experiment.result import Result
from svmcore.reports.document import to_report
from svmcore.reports.script import to_script
from svmcore.ui import analysis, state, work

_TYPES = {"csv": "text/csv", "html": "text/html", "py": "text/x-python"}


def download(
    label: str,
    make: Callable[[], bytes | str],
    name: str,
    heavy: bool = False,
    help: str | None = None,
) -> None:
    def in_turn() -> bytes | str:
        with work.in_turn(heavy):
            return make()

    st.download_button(
        label,
        in_turn,
        name,
        _TYPES[name.rpartition(".")[2]],
        key=f"download {name}",
        help=help,
        icon=":material/download:",
        on_click="ignore",
        size="small",
    )


def take_away(result: Result) -> None:
    """The report and the script, for the experiment and the measurements as they stand now."""
    experiment, found = state.current(), analysis.findings()
    download(
        "Report",
        lambda: to_report(experiment, result, analysis.completed(found, result)),
        "report.html",
        work.is_heavy(*result.X.shape),
        "One HTML file with live plots, which works offline. It includes some of your rows. Work "
        "that starts from a button is in it once you have run it.",
    )
    download(
        "Script",
        lambda: to_script(experiment, found.tuning is not None),
        "experiment.py",
        help="A short Python script that reproduces these numbers.",
    )
