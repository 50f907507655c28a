"""A file on its way in: the uploader, the wait for a turn, and corrections to how it is read."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from svmcore.data.limits import MAX_MEGABYTES
from svmcore.data.on_disk import Content, content_on_disk
from svmcore.data.reading import DECIMALS, ENCODINGS, SEPARATORS
from svmcore.data.table import ReadOptions, Table
from svmcore.experiment.sources import Upload
from svmcore.ui.host import work
from svmcore.ui.host.streamlit_internals import forget_upload
from svmcore.ui.shell import state
from svmcore.ui.widgets.controls import Titles, select


@dataclass(frozen=True)
class Incoming:
    title: str
    content: Content
    corrections: ReadOptions | None = None  # None for a new file

    @property
    def refusal_title(self) -> str:
        return f"“{self.title}” " + (
            "cannot be read that way" if self.corrections else "was not opened"
        )

    @classmethod
    def again(cls, upload: Upload) -> "Incoming":
        return cls(upload.title, upload.content, upload.corrections)


@dataclass(frozen=True)
class FileInput:
    """Holds one waiting file in the visitor's state, since an uploader forgets it too easily."""

    name: str

    def uploader(self, label: str, key: str, **options: Any) -> None:
        # A fresh key empties the widget, which lets a file be sent again.
        sent = st.session_state.get(f"{key} count", 0)

        def take() -> None:
            file = st.session_state[f"{key} {sent}"]
            if file is not None and not file.closed:
                st.session_state[self.name] = Incoming(file.name, content_on_disk(file.getvalue()))
                st.session_state[f"{key} count"] = sent + 1
                forget_upload(file.file_id)
                file.close()

        options.setdefault("max_upload_size", MAX_MEGABYTES)
        st.file_uploader(label, key=f"{key} {sent}", on_change=take, **options)

    def receive(self, read: Callable[[Incoming], None]) -> None:
        """Pass on the waiting file, if any. A superseded run leaves it for the next."""
        file: Incoming | None = st.session_state.get(self.name)
        if file is None:
            return
        heavy = len(file.content) > work.HEAVY_BYTES
        # Reading the state while waiting lets Streamlit end a run that has been superseded.
        with st.spinner("Reading the file"), work.in_turn(heavy, state.current):
            read(file)
        del st.session_state[self.name]

    def reading_controls(self, key: str, file: Incoming, table: Table | None) -> None:
        """Show how a file was understood; a change reads it again."""
        corrections = file.corrections or ReadOptions()
        understood = table.options if table else corrections

        def offer(label: str, name: str, titles: Titles) -> None:
            def correct(value: Any) -> None:
                # What the user has not corrected is guessed again, in the light of what they have.
                changed = replace(corrections, **{name: value})
                st.session_state[self.name] = replace(file, corrections=changed)

            value = getattr(understood, name)
            titles = titles if value in titles else {value: str(value or "Guess"), **titles}
            select(
                label,
                f"{key} {name}",
                value,
                titles,
                correct,
                width=290 if name == "encoding" else 150,
            )

        form = table.format if table else "text"
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if table and len(table.sheets) > 1:
                offer("Sheet", "sheet", dict(enumerate(table.sheets)))
            if form == "text":
                offer("Encoding", "encoding", ENCODINGS)
                offer("Separator", "separator", SEPARATORS)
                offer("Decimal mark", "decimal", DECIMALS)
            if form != "libsvm":
                offer("First row", "header", {True: "Column names", False: "Data"})
