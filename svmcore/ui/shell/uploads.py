"""An upload as the new experiment. Until it can be fitted, the current one stays as it was."""

from dataclasses import dataclass, replace

import streamlit as st

from svmcore.data.label import LabelQuestion, likeliest_label
from svmcore.data.table import DecimalQuestion
from svmcore.errors import DataError, MarginLabError
from svmcore.experiment.corrections import read_again
from svmcore.experiment.experiment import Experiment
from svmcore.experiment.formats.model_file import is_model
from svmcore.experiment.formats.saved import from_saved, is_saved
from svmcore.experiment.sources import Absent, Upload, digest
from svmcore.ui.host import work
from svmcore.ui.shell import state
from svmcore.ui.shell.label_question import ask_for_label
from svmcore.ui.widgets.file_input import FileInput, Incoming
from svmcore.ui.widgets.text import literal

FILE_INPUT = FileInput("incoming")
SIDEBAR_UPLOADER = "upload"
DECIMAL_ANSWERS = {",": "Thousands: 1.250 is 1250", ".": "Decimals: 1.250 is 1¼"}
Question = LabelQuestion | DecimalQuestion


@dataclass(frozen=True)
class Rejected:
    """A file that did not become the experiment, and how far it got."""

    file: Incoming
    reason: str | Question
    upload: Upload | None  # if the file could be read
    experiment: Experiment | None  # if it also has a label


def take_in(file: Incoming) -> None:
    before, upload, after = _awaiting(file), None, None
    try:
        if is_model(file.content):
            raise DataError("This is a saved model. Open it on the Predict page.")
        if is_saved(file.content):
            state.adopt(_kept(from_saved(bytes(file.content))))
            return
        if file.corrections is None:
            upload = work.keep(before.read_file(file.title, file.content))
        else:
            upload = work.keep(Upload.read(file.title, file.content, file.corrections))
        if _is_corrected(before, upload) and file.corrections is not None:
            # Even if it cannot be fitted now, so that the next correction can mend that.
            after = read_again(before, upload, file.label)
        else:
            after = before.with_upload(upload, file.label)
            features = after.dataset().features
            if not (isinstance(before.source, Absent) and before.source.is_(upload.digest)):
                upload.table.require_decimal_mark(features)  # a link's own file opens as it did
    except MarginLabError as error:
        # An error's traceback would keep the whole reading alive.
        reason = error.with_traceback(None) if isinstance(error, Question) else str(error)
        st.session_state["rejected"] = Rejected(file, reason, upload, after)
        return
    state.adopt(after)
    if isinstance(before.source, Absent) and not before.source.is_(upload.digest):
        state.notify(
            "This is not the data that the link was made with. The kernel and margin are the "
            "link's, but the columns were chosen afresh."
        )


def show_rejection(in_sidebar: bool = False) -> None:
    """The refusal or the question, beside the control that the file came through."""
    rejected: Rejected | None = st.session_state.get("rejected")
    if rejected is None:
        return
    file, reason, upload = rejected.file, rejected.reason, rejected.upload
    if in_sidebar != (file.uploader == SIDEBAR_UPLOADER):
        if not in_sidebar:
            waits = "needs an answer" if isinstance(reason, Question) else "was not opened"
            text = f"“{file.title}” {waits}: see the sidebar. This is still the earlier experiment."
            st.info(literal(text), icon=":material/arrow_back:")
        return

    def answer(label: str) -> None:
        FILE_INPUT.send(replace(file, label=label))

    columns = upload.table.frame.columns.tolist() if upload else []
    with st.container(border=isinstance(reason, Question)):
        if isinstance(reason, LabelQuestion):
            ask_for_label(file.title, reason, columns, answer)
        elif isinstance(reason, DecimalQuestion):
            _ask_for_decimal_mark(file, reason)
        else:
            st.error(literal(reason), title=literal(file.refusal_title), icon=":material/error:")
        _ways_on(rejected)


def _ask_for_decimal_mark(file: Incoming, question: DecimalQuestion) -> None:
    def answer(mark: str) -> None:
        FILE_INPUT.correct(file, decimal=mark)

    st.markdown(f"**What does the point mean in {literal(f'“{file.title}”')}?**")
    st.caption(literal(str(question)))
    with st.container(gap="xsmall"):
        for mark, text in DECIMAL_ANSWERS.items():
            st.button(text, key=f"decimal {mark}", on_click=answer, args=(mark,), width="stretch")


def _ways_on(rejected: Rejected) -> None:
    file, upload, experiment = rejected.file, rejected.upload, rejected.experiment
    with st.container(horizontal=True):
        if upload and not isinstance(rejected.reason, Question):
            st.button("Open it and choose the columns", on_click=_open, args=(upload, experiment))
        if not (is_saved(file.content) or is_model(file.content)):
            table = upload.table if upload else None
            FILE_INPUT.reading_menu("retry", replace(file, label=None), table)
        st.button(
            "Dismiss", type="tertiary", on_click=st.session_state.pop, args=("rejected", None)
        )


def _open(upload: Upload, experiment: Experiment | None) -> None:
    state.adopt(experiment or Experiment.on_table(upload, likeliest_label(upload.table)))


def _awaiting(file: Incoming) -> Experiment:
    """A link's settings wait for their file, even if another has been tried first."""
    wanted = st.session_state.get("wanted")
    if file.corrections is None and wanted and wanted.source.is_(digest(file.content)):
        experiment: Experiment = st.session_state.pop("wanted")
        return experiment
    return state.current()


def _is_corrected(before: Experiment, upload: Upload) -> bool:
    return isinstance(before.source, Upload) and before.source.digest == upload.digest


def _kept(experiment: Experiment) -> Experiment:
    source = experiment.source
    return (
        replace(experiment, source=work.keep(source)) if isinstance(source, Upload) else experiment
    )
