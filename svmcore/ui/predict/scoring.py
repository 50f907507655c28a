"""Scoring a table: taking in the file, and showing what the model says of each row."""

from collections.abc import Hashable, Sequence
from pathlib import PurePath

import pandas as pd
import streamlit as st

from svmcore.data.spreadsheet import beside, to_csv
from svmcore.data.table import Table
from svmcore.errors import MarginLabError
from svmcore.evaluation.prediction import Prediction, predict
from svmcore.evaluation.summaries import headlines
from svmcore.evaluation.tables import decision_meaning, scored_rows
from svmcore.experiment.result import Result
from svmcore.experiment.sources import Upload, digest
from svmcore.ui.host import work
from svmcore.ui.predict.explanation import show_explanation
from svmcore.ui.shell import long_work, state
from svmcore.ui.widgets.downloads import download
from svmcore.ui.widgets.file_input import FileInput, Incoming
from svmcore.ui.widgets.scorecard import show_classes, show_curves, show_headlines
from svmcore.ui.widgets.text import literal, show_table
from svmcore.wording import counted

# Every rerun sends the table to the browser again. The CSV has all the rows and columns.
MAX_ROWS_SHOWN = 5_000
MAX_COLUMNS_SHOWN = 40
OPEN_NOTES = 5  # more than this start folded away
PRECISE_ROWS = 1_000  # past this, one decimal no longer tells one more right answer from another

FILE_INPUT = FileInput("score waiting")
_FILE, _REFUSAL = "score file", "score refusal"


def file_to_score() -> Upload | None:
    """The uploader, and the last file that could be read."""
    label = "A file with the same features, in any order. With the label too, you get its accuracy."
    FILE_INPUT.uploader(label, "score upload")
    with st.container():
        FILE_INPUT.receive(_read)
        if refusal := st.session_state.get(_REFUSAL):
            title, reason = map(literal, refusal)
            st.error(reason, title=title, icon=":material/error:")
        upload: Upload | None = st.session_state.get(_FILE)
        if upload is not None:
            _describe(upload)
    return upload


def show_scored(
    result: Result,
    table: Table,
    title: str,
    slot: str,
    version: Hashable = None,
    invitation: long_work.Invitation | None = None,
) -> None:
    """`version` tells one table in this `slot` from another."""
    experiment = state.current()
    key, heavy = (experiment.key, version), work.is_heavy(len(table.frame), result.X.shape[1])
    prediction = long_work.run(
        slot,
        key,
        lambda progress: predict(result, table, experiment.source.table, progress),
        "Scoring",
        heavy,
        invitation if heavy else None,
    )
    if prediction is None:
        return
    with st.container():
        _summary(prediction, slot)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Predictions", anchor=False)
        name = f"{PurePath(title).stem}_scored.csv"
        download("Download CSV", lambda: to_csv(scored_rows(prediction)), name, heavy)
    row = _rows(prediction, f"{slot} {digest(repr((experiment.data_key, version)).encode())}")
    show_explanation(result, prediction.features.iloc[[row - 1]], slot)


def _read(file: Incoming) -> None:
    st.session_state.pop(_REFUSAL, None)
    try:
        st.session_state[_FILE] = Upload.read(file.title, file.content, file.corrections)
    except MarginLabError as error:
        st.session_state[_REFUSAL] = file.refusal_title, str(error)


def _describe(upload: Upload) -> None:
    def remove() -> None:
        for name in (_FILE, _REFUSAL):
            st.session_state.pop(name, None)

    table = upload.table
    with st.container(horizontal=True, vertical_alignment="center"):
        size = counted(len(table.frame), "row")
        st.markdown(f":material/description: **{literal(upload.title)}**, {size}", width="content")
        if table.format != "libsvm":
            with st.popover("Read it differently", type="tertiary"):
                FILE_INPUT.reading_controls("score", Incoming.again(upload), table)
        st.button("Remove", type="tertiary", icon=":material/close:", on_click=remove)
    _show_notes([str(note) for note in table.notes], "on reading the file")


def _summary(prediction: Prediction, slot: str) -> None:
    if (scores := prediction.scores) is not None:
        kind = "Training" if prediction.familiar else "Test"
        show_headlines(headlines(scores, kind, 3 if scores.rows > PRECISE_ROWS else 1))
        if prediction.familiar:
            st.caption(
                "The model was fitted on these rows, so this is no guide to new ones. The Evaluate "
                "page has a fair score."
            )
        panel = st.expander("Scores by class", key=f"{slot} classes", on_change="rerun")
        if panel.open:
            with panel:
                show_classes(scores, slot)
                show_curves(scores, slot)
    expanded = not prediction.familiar and len(prediction.notes) <= OPEN_NOTES
    _show_notes(prediction.notes, "on matching the columns", expanded)


def _show_notes(notes: Sequence[str], subject: str, expanded: bool = False) -> None:
    if notes:
        with st.expander(f"{counted(len(notes), 'note')} {subject}", expanded=expanded):
            st.markdown("\n".join(f"- {literal(note)}" for note in notes))


def _rows(prediction: Prediction, key: str) -> int:
    """Show the scored rows, and return the number of the one to explain."""
    total, columns = prediction.table.frame.shape
    shown = scored_rows(prediction, MAX_ROWS_SHOWN, MAX_COLUMNS_SHOWN)
    text = decision_meaning(prediction.classes)
    if total > MAX_ROWS_SHOWN or columns > MAX_COLUMNS_SHOWN:
        part = (
            f"{counted(len(shown), 'row')} and {counted(min(columns, MAX_COLUMNS_SHOWN), 'column')}"
        )
        text += f" The first {part} are shown; the CSV has all."
    st.caption(literal(text))

    def select() -> None:
        if picked := st.session_state[f"{key} table"]["selection"]["rows"]:
            st.session_state[f"{key} row"] = picked[0] + 1

    show_table(
        beside(pd.DataFrame({"Row": range(1, len(shown) + 1)}), shown),
        digits=10,
        column_config={"f(x)": st.column_config.NumberColumn(format="%.4g")},
        key=f"{key} table",
        on_select=select,
        selection_mode="single-row",
        most=8,
        alt="The predicted class of each row",
    )
    row: int = st.number_input(
        "Row to explain",
        min_value=1,
        max_value=total,
        key=f"{key} row",
        help="Type its number, or select it in the table.",
        width=190,
        persist_state="session",
    )
    return row
