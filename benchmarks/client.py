"""A visitor without a browser, who speaks Streamlit's own protocol to a server on loopback."""

import asyncio
import time
from typing import Any, Self

import requests
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol


class Client:
    socket: ClientConnection

    def __init__(self, url: str, query: str = "") -> None:
        self.url, self.query, self.page, self.session = url, query, "", ""
        self.widgets: dict[str, tuple[Any, str]] = {}  # by key: the element and its fragment
        self.words: list[str] = []
        self.tabs: list[str] = []  # the titles on the page
        self.buttons: set[str] = set()  # the keys of those on the page
        self.downloads: dict[str, Any] = {}  # the buttons on the page, by key
        self.errors: list[str] = []
        self.warnings: list[str] = []

    async def __aenter__(self) -> Self:
        address = f"{self.url.replace('http', 'ws', 1)}/_stcore/stream"
        self.socket = await connect(
            address,
            subprotocols=[Subprotocol("streamlit")],
            max_size=None,
            open_timeout=120,
            ping_interval=None,
            proxy=None,
        )
        await self.rerun()
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.socket.close()

    @property
    def sees_a_model(self) -> bool:
        return any("Optimal" in words for words in self.words)

    async def rerun(self, key: str = "", **value: Any) -> float:
        """Give the widget `key` a value, and return the seconds until the run has finished."""
        request = BackMsg(rerun_script={"query_string": self.query, "page_name": self.page})
        if key:
            widget, request.rerun_script.fragment_id = self.widgets[key]
            request.rerun_script.widget_states.widgets.add(id=widget.id, **value)
        self.words, self.tabs, self.buttons, self.downloads = [], [], set(), {}
        began = time.perf_counter()
        await self.socket.send(request.SerializeToString())
        while True:
            message = await self._receive()
            ended = message.HasField("script_finished")
            if ended and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return time.perf_counter() - began

    async def upload(self, name: str, content: bytes) -> float:
        """Send the visitor's first file through the sidebar."""
        await self.rerun("source", string_array_value={"data": ["Upload"]})
        return await self.send_file("upload 0", name, content)

    async def send_file(self, uploader: str, name: str, content: bytes) -> float:
        request = BackMsg(file_urls_request={"file_names": [name], "session_id": self.session})
        await self.socket.send(request.SerializeToString())
        while not (message := await self._receive()).HasField("file_urls_response"):
            pass
        (urls,) = message.file_urls_response.file_urls
        sent = await asyncio.to_thread(
            requests.put, self.url + urls.upload_url, files={"file": (name, content)}, timeout=120
        )
        sent.raise_for_status()
        file = {"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}
        return await self.rerun(uploader, file_uploader_state_value={"uploaded_file_info": [file]})

    async def prepare(self, key: str) -> str | None:
        """Press one of `downloads`, for the file's address. A disabled one gives a warning."""
        if (button := self.downloads[key]).disabled:
            self.warnings.append(button.help)
            return None
        wanted = {"session_id": self.session, "deferred_file": {"file_id": button.deferred_file_id}}
        await self.socket.send(BackMsg(backend_operation_request=wanted).SerializeToString())
        while not (message := await self._receive()).HasField("backend_operation_response"):
            pass
        if (answer := message.backend_operation_response).error_msg:
            self.errors.append(f"{key}: {answer.error_msg}")
            return None
        return f"{self.url}{answer.deferred_file.url}"

    async def download(self, key: str) -> bytes:
        if (address := await self.prepare(key)) is None:
            return b""
        got = await asyncio.to_thread(requests.get, address, timeout=120)
        got.raise_for_status()
        return got.content

    async def _receive(self) -> ForwardMsg:
        message = ForwardMsg.FromString(await self.socket.recv(decode=False))
        if message.HasField("new_session"):
            self.session = message.new_session.initialize.session_id
        block, element = message.delta.add_block, message.delta.new_element
        if block.HasField("tab"):
            self.tabs.append(block.tab.label)
        elif block.tab_container.id:
            self.widgets["tabs"] = block.tab_container, message.delta.fragment_id
        elif block.popover.id:
            self.widgets[_key(block.popover)] = block.popover, message.delta.fragment_id
        if kind := element.WhichOneof("type"):
            body = getattr(element, kind)
            if kind == "exception" or (kind == "alert" and body.format == Alert.ERROR):
                self.errors.append(str(body))
            elif kind == "alert" and body.format == Alert.WARNING:
                self.warnings.append(body.body)
            elif kind == "markdown":
                self.words.append(body.body)
            elif kind == "download_button":
                self.downloads[_key(body)] = body
            elif getattr(body, "id", ""):
                self.widgets[_key(body)] = body, message.delta.fragment_id
                if kind == "button":
                    self.buttons.add(_key(body))
        return message


def _key(widget: Any) -> str:
    return str(widget.id.split("-", 2)[-1])
