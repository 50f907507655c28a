"""Scoring a table: taking in the file, and showing what the model says of each row."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np
import pandas as pd
import streamlit as st

from svmcore.data.cells import Cells
from svmcore.data.schema import Schema
from svmcore.data.spreadsheet import beside, to_csv
from svmcore.errors import MarginLabError
from svmcore.evaluation.gain_words import later_outcome
from svmcore.evaluation.prediction import Prediction, predict
from svmcore.evaluation.summaries import headlines
from svmcore.experiment.rule_words import columns_text
from svmcore.experiment.scored import Scored
from svmcore.experiment.sources import Content, LaterFile, digest
from svmcore.ui.host import estimates, work
from svmcore.ui.predict.explanation import show_explanation
from svmcore.ui.predict.model_file import Answering
from svmcore.ui.shell import long_work
from svmcore.ui.widgets.downloads import download
from svmcore.ui.widgets.file_input import FileInput, Incoming
from svmcore.ui.widgets.scorecard import show_classes, show_curves, show_headlines
from svmcore.ui.widgets.text import literal, show_list, show_table
from svmcore.wording import counted, quoted

# Every rerun sends the table to the browser again. The CSV has all the rows and columns.
MAX_ROWS_SHOWN = 5_000
MAX_COLUMNS_SHOWN = 40
OPEN_NOTES = 3  # more than this start folded away, or they would push the predictions out of view
CLASSES_COUNTED = 4  # in the sentence above the predictions
PRECISE_ROWS = 1_000  # past this, one decimal no longer tells one more right answer from another

FILE_INPUT = FileInput("score waiting")
_FILE, _REFUSAL, _READ_FOR = "score file", "score refusal", "score file schema"


@dataclass(frozen=True)
class Rows:
    """Some rows to score, which are read only if their answers are not known already."""

    title: str
    key: str  # with the model's, it covers all that the answers depend on
    read: Callable[[], Cells]
    shape: tuple[int, int]
    content: Content  # of the file that `read` reads, if there is one


def file_to_score(schema: Schema) -> LaterFile | None:
    """The uploader, and the last file that could be read."""
    label = "A file with the same features, in any order. With the label too, you get its accuracy."
    FILE_INPUT.uploader(label, "score upload")
    with st.container():
        FILE_INPUT.receive(lambda sent: _read(sent, schema))
        # Another model may cut the file otherwise, and the menu must show how it is read now.
        if _FILE in st.session_state and st.session_state.get(_READ_FOR) != repr(schema):
            st.session_state[_READ_FOR] = repr(schema)
            FILE_INPUT.send(Incoming.again(st.session_state[_FILE]))
            FILE_INPUT.receive(lambda sent: _read(sent, schema))
        if refusal := st.session_state.get(_REFUSAL):
            refused, reason = refusal
            st.error(literal(reason), title=literal(refused.refusal_title), icon=":material/error:")
            FILE_INPUT.reading_menu("score retry", refused, None, "Read that file differently")
        file: LaterFile | None = st.session_state.get(_FILE)
        if file is not None:
            _describe(file)
    return file


def show_scored(
    answering: Answering, rows: Rows, slot: str, invitation: long_work.Invitation | None = None
) -> None:
    model, (height, width) = answering.model, rows.shape
    training = answering.result.dataset if answering.result else None
    encoded = len(model.preprocessor.sources_)
    memory = estimates.scoring(rows.content, height, width, len(model.classes))
    prediction = long_work.run(
        slot,
        (answering.key, rows.key),
        lambda progress: predict(model, rows.read(), training, progress),
        "Scoring",
        memory,
        invitation if work.is_heavy(height, encoded) else None,
    )
    if prediction is None:
        return
    scored, memory = prediction.scored, estimates.csv(height, width)
    with st.container():
        if scored.rows.matching.by_position:
            _show_matching(scored)
        _summary(prediction, slot)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Predictions", anchor=False)
        name = f"{PurePath(rows.title).stem}_scored.csv"
        download("Download CSV", lambda: to_csv(scored.table()), name, memory)
        if scored.rule.goal is not None:
            name = f"{PurePath(rows.title).stem}_ranked.csv"
            help = "The same rows, sorted by Rank, to work down from the top."
            download("Download by rank", lambda: to_csv(scored.by_rank()), name, memory, help=help)
    key = f"{slot} {digest(repr((answering.rows_key, rows.key)).encode())}"
    if row := _rows(scored, answering, key):
        show_explanation(answering, scored.rows.features.iloc[[row - 1]], slot)


def _read(file: Incoming, schema: Schema) -> None:
    st.session_state.pop(_REFUSAL, None)
    try:
        st.session_state[_FILE] = LaterFile.read(file.title, file.content, file.corrections, schema)
        st.session_state[_READ_FOR] = repr(schema)
    except MarginLabError as error:
        st.session_state[_REFUSAL] = file, str(error)


def _describe(file: LaterFile) -> None:
    def remove() -> None:
        for name in (_FILE, _REFUSAL, _READ_FOR):
            st.session_state.pop(name, None)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f":material/description: **{literal(file.title)}**", width="content")
        FILE_INPUT.reading_menu("score", Incoming.again(file), file.guessed)
        st.button("Remove", type="tertiary", icon=":material/close:", on_click=remove)


def _show_matching(scored: Scored) -> None:
    sources = scored.rows.matching.sources
    text = "The file has no header, so its columns were matched by position. Check the matching."
    st.info(text, icon=":material/swap_horiz:")
    first = scored.cells.frame.iloc[0]
    matching = {
        "Place in the file": scored.cells.frame.columns.get_indexer(list(sources.values())) + 1,
        "Its first cell": [str(first[own]) for own in sources.values()],
        "Taken as": list(sources),
    }
    show_table(pd.DataFrame(matching), most=5, width="content", alt="How the columns were matched")


def _summary(prediction: Prediction, slot: str) -> None:
    scored = prediction.scored
    if (scores := prediction.scores) is not None:
        kind = "Training" if prediction.familiar else "Test"
        show_headlines(headlines(scores, kind, 3 if scores.rows > PRECISE_ROWS else 1))
        if goal := scored.rule.goal:
            st.caption(literal(later_outcome(scores, goal)))
        if prediction.familiar:
            st.caption(
                "The model was fitted on these rows, so this is no guide to new ones. The Evaluate "
                "page has a fair score."
            )
        if doubts := [note for note in prediction.notes if note not in scored.notes]:
            st.caption(literal(" ".join(doubts)))
        panel = st.expander("Scores by class", key=f"{slot} classes", on_change="rerun")
        if panel.open:
            with panel:
                show_classes(scores, slot)
                show_curves(scores, slot)
    if notes := [*scored.notes, *scored.cells.notes]:
        expanded = not prediction.familiar and len(notes) <= OPEN_NOTES
        with st.expander(f"{counted(len(notes), 'note')} on reading the rows", expanded=expanded):
            show_list(notes)


def _tally(scored: Scored) -> str:
    counts = np.bincount(scored.votes.winner, minlength=len(scored.classes))
    order = np.argsort(-counts, kind="stable")
    parts = [f"{counts[code]:,} {quoted(scored.classes[code])}" for code in order[:CLASSES_COUNTED]]
    if rest := counts[order[CLASSES_COUNTED:]].sum():
        parts.append(f"{rest:,} of other classes")
    return f"Predicted: {', '.join(parts)}."


def _rows(scored: Scored, answering: Answering, key: str) -> int | None:
    """Show the scored rows, and return the number of the one to explain, if one can be."""
    total, columns = scored.cells.frame.shape
    shown = scored.table(MAX_ROWS_SHOWN, MAX_COLUMNS_SHOWN)
    explained, balanced = answering.result is not None, answering.model.settings.balanced
    text = f"{scored.summary}. {columns_text(scored.rule, scored.classes, balanced)}"
    if total > MAX_ROWS_SHOWN or columns > MAX_COLUMNS_SHOWN:
        part = (
            f"{counted(len(shown), 'row')} and {counted(min(columns, MAX_COLUMNS_SHOWN), 'column')}"
        )
        text += f" The first {part} are shown; the CSV has all."
    st.markdown(f"**{literal(_tally(scored))}**")

    def select() -> None:
        if picked := st.session_state[f"{key} table"]["selection"]["rows"]:
            st.session_state[f"{key} row"] = picked[0] + 1

    table = beside(pd.DataFrame({"Row": range(1, len(shown) + 1)}), shown)
    # Whom an answer is about must be in view beside it, on a narrow screen too.
    naming = [table.columns[0], *{answering.identifier}.intersection(scored.cells.frame, table)]
    show_table(
        table[list(dict.fromkeys([*naming, *table]))],
        digits=10,
        column_config={
            "f(x)": st.column_config.NumberColumn(format="%.4g"),
            "Probability": st.column_config.NumberColumn(format="%.3f"),
        },
        key=f"{key} table",
        on_select=select if explained else "ignore",
        selection_mode="single-row",
        most=8,
        alt="The predicted class of each row",
    )
    st.caption(literal(text))
    if not explained:
        return None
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
