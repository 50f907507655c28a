"""A file between Streamlit's uploader and the store."""

from collections.abc import Callable

import streamlit as st
from streamlit.typing import UploadedFile

from svmcore.data.limits import MAX_BYTES
from svmcore.experiment.sources import digest, reading_bytes
from svmcore.ui.host import disk, visitors, work
from svmcore.ui.host.process import STORE
from svmcore.ui.host.store import NoRoomError
from svmcore.ui.host.streamlit_internals import forget_upload

_REFUSED = "The file was not opened"


def take(file: UploadedFile) -> memoryview | None:
    """Move the file's bytes to the store. None, with a message, if there is no room for them."""
    visitor, content = visitors.current(), memoryview(file.getvalue())
    forget_upload(file.file_id)
    file.close()
    try:
        return STORE.keep(visitor, digest(content), content)
    except NoRoomError as error:
        st.error(str(error), title=_REFUSED, icon=":material/memory:")
        return None


def read(content: bytes | memoryview, reader: Callable[[], object]) -> None:
    """Call `reader` once there is memory to read `content`, or say that there never will be."""
    try:
        with st.spinner("Reading the file"):
            work.run(reader, reading_bytes(content))
    except NoRoomError as error:
        st.error(str(error), title=_REFUSED, icon=":material/memory:")


def warn_if_folder_is_full() -> None:
    """Streamlit receives a large file through the folder, and says only "500" if it cannot."""
    if disk.free_bytes() < MAX_BYTES:
        st.warning(
            "The server's temporary folder is full, so a file over 1 MB may not arrive. Try again "
            "later, or use fewer rows.",
            icon=":material/storage:",
        )
