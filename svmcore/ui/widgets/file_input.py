"""A file on its way in: the uploader, the wait for a turn, and corrections to how it is read."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from svmcore.data.cells import Cells, ReadOptions
from svmcore.data.limits import MAX_MEGABYTES
from svmcore.data.numbers import DECIMALS
from svmcore.data.reading import ENCODINGS, SEPARATORS
from svmcore.data.table import Table
from svmcore.experiment.sources import Content, LaterFile, Upload
from svmcore.ui.host import incoming
from svmcore.ui.widgets.controls import Titles, select
from svmcore.wording import shortened

MENU_WIDTH = 380
NO_HEADER = 0  # in the list of lines
CELLS_SHOWN, LONGEST_LINE = 5, 40  # of each line in that list


@dataclass(frozen=True)
class Incoming:
    title: str
    content: Content
    corrections: ReadOptions | None = None  # None for a new file
    label: str | None = None  # once the visitor has answered which column to predict
    uploader: str | None = None  # the key of the one that it came through

    @property
    def refusal_title(self) -> str:
        return f"“{self.title}” " + (
            "cannot be read that way" if self.corrections else "was not opened"
        )

    @classmethod
    def again(cls, file: Upload | LaterFile) -> "Incoming":
        return cls(file.title, file.content, file.corrections)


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
                st.session_state[f"{key} count"] = sent + 1
                if (content := incoming.take(file)) is not None:
                    self.send(Incoming(file.name, content, uploader=key))

        options.setdefault("max_upload_size", MAX_MEGABYTES)
        st.file_uploader(label, key=f"{key} {sent}", on_change=take, **options)
        incoming.warn_if_folder_is_full()

    def send(self, file: Incoming) -> None:
        st.session_state[self.name] = file

    def correct(self, file: Incoming, **changes: Any) -> None:
        """What the visitor has not corrected is guessed again, in the light of what they have."""
        if changes.keys() & {"sheet", "separator"}:
            changes["types"] = ()  # they are held by position, and these are other columns
        if "sheet" in changes:
            changes |= {"header": None, "header_line": None}
        self.send(replace(file, corrections=replace(file.corrections or ReadOptions(), **changes)))

    def receive(self, read: Callable[[Incoming], None]) -> None:
        """Pass on the waiting file, if any. A superseded run leaves it for the next."""
        file: Incoming | None = st.session_state.get(self.name)
        if file is not None:
            incoming.read(file.content, lambda: read(file))
            del st.session_state[self.name]

    def reading_menu(
        self,
        key: str,
        file: Incoming,
        read: Table | Cells | None,
        label: str = "Read it differently",
    ) -> None:
        """Show how a file was understood, if it was. A change reads it again."""
        understood = read.options if read else file.corrections or ReadOptions()
        form = read.format if read else "text"

        def offer(label: str, name: str, titles: Titles) -> None:
            value = getattr(understood, name)
            titles = titles if value in titles else {value: str(value or "Automatic"), **titles}
            select(
                label,
                f"{key} {name}",
                value,
                titles,
                lambda chosen: self.correct(file, **{name: chosen}),
                placeholder="Automatic",  # which Streamlit shows in place of an option of None
            )

        sheets, laid_out = read.sheets if read else (), form in ("text", "workbook")
        encoded = form in ("text", "arff", "libsvm")
        if not (laid_out or encoded or len(sheets) > 1 or understood.decimal):
            return  # the format leaves nothing to guess
        with st.popover(label, type="tertiary", key=f"{key} menu"), st.container(width=MENU_WIDTH):
            if len(sheets) > 1:
                offer("Sheet", "sheet", dict(enumerate(sheets)))
            if encoded:
                offer("Encoding", "encoding", ENCODINGS)
            if form == "text":
                offer("Separator", "separator", SEPARATORS)
            if understood.decimal or (laid_out and not isinstance(read, Table)):
                offer("Decimal mark", "decimal", DECIMALS)
            if laid_out:
                self._header_control(f"{key} header", file, read)

    def _header_control(self, key: str, file: Incoming, read: Table | Cells | None) -> None:
        def choose(line: int | str | None) -> None:
            if str(line).strip().isdecimal():  # a line that was typed comes as text
                number = int(str(line))
                self.correct(file, header=number != NO_HEADER, header_line=number or None)

        line = (read.header_line or NO_HEADER) if read else None
        titles: dict[int | None, str] = {NO_HEADER: "None: every line is data"}
        for number, row in read.first_rows.items() if read else ():
            cells = shortened(", ".join(row[:CELLS_SHOWN]), LONGEST_LINE)
            titles[number] = f"Line {number}: {cells}"
        titles.setdefault(line, f"Line {line}" if line else "Automatic")
        help = "The line that names the columns. For one that is not listed, type its number."
        select("Header", key, line, titles, choose, help=help, accept_new_options=True)
