"""All that the app takes from outside Streamlit's public interface.

Privacy rests on some of it, so requirements.txt allows only the release that it was tested on. On
another, a function that misses what it needs says so in the log, and the page goes on.
"""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import SimpleNamespace
from typing import Any


class _NoServerError(Exception):
    """As under `AppTest`, where there is nothing for these functions to do."""


def came_by_back_or_forward() -> bool:
    """Whether the browser's history started this run. Without it, Back needs a reload."""
    with _unless_moved():
        return bool(_run_context().is_history_navigation)
    return False


def forget_upload(file_id: str) -> None:
    """Free Streamlit's copy of a file, which it would keep until the visitor leaves."""
    with _unless_moved():
        context = _run_context()
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def allow_uploads_of(megabytes: int) -> None:
    """Keep the server's own limit from undercutting ours, now and whenever config.toml changes."""

    def raise_limit() -> None:
        with _unless_moved():
            option = "server.maxUploadSize"
            config.set_option(option, max(config.get_option(option), megabytes))

    with _unless_moved():
        from streamlit import config

        raise_limit()
        config.on_config_parsed(raise_limit, force_connect=True)


def session_id() -> str | None:
    """This visitor's, if there is a server to ask about it."""
    with _unless_moved():
        _runtime()
        return str(_run_context().session_id)
    return None


def is_connected(session: str | None) -> bool:
    """In doubt it is, so that nobody loses data that they are using."""
    with _unless_moved():
        return session is None or bool(_runtime().is_active_session(session))
    return True


def drop_expired_sessions() -> None:
    """Without this, a closed tab's state is dropped only when some later tab closes."""
    with _unless_moved():
        runtime = _runtime()
        sessions = runtime._session_mgr._session_storage._cache
        runtime._get_async_objs().eventloop.call_soon_threadsafe(sessions.expire)


def displace_last_session() -> None:
    """Give Streamlit's main loop an empty session to serve.

    Its local variables keep the last one that it served, with that visitor's state and messages.
    """

    async def serve_nobody() -> None:
        with _unless_moved():
            from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

            nobody = SimpleNamespace(write_forward_msg=lambda message: served.set())
            session = runtime.connect_session(nobody, {})
            try:
                runtime.get_app_session(session)._enqueue_forward_msg(ForwardMsg())
                await served.wait()
            finally:
                runtime.close_session(session)

    served = asyncio.Event()
    with _unless_moved():
        runtime = _runtime()
        loop = runtime._get_async_objs().eventloop
        loop.call_soon_threadsafe(lambda: loop.create_task(serve_nobody()))


def sweep_downloads() -> None:
    """Free the downloads that were made before the last sweep, and be the only one to do so.

    Streamlit sweeps whenever any visitor's run ends. On an idle server a file would stay for good,
    and on a busy one it would be gone before the browser came for it.
    """
    with _unless_moved():
        files = _runtime().media_file_mgr
        type(files).remove_orphaned_files(files)
        files.remove_orphaned_files = lambda: None


def forget_compiled_pages() -> bool:
    """Have each page's file read again. Without it, a push needs a reboot."""
    with _unless_moved():
        _runtime()._script_cache.clear()
        return True
    return False


@contextmanager
def _unless_moved() -> Iterator[None]:
    try:
        yield
    except _NoServerError:
        pass
    except (ImportError, AttributeError, TypeError, RuntimeError) as error:
        _report(str(error))


@cache  # once each
def _report(cause: str) -> None:
    logging.getLogger(__name__).error(
        "This Streamlit is not one that Margin Lab knows (%s). Uploads may stay in memory after "
        "their tabs close. Install the version in requirements.txt.",
        cause,
    )


def _runtime() -> Any:
    from streamlit import runtime

    # `AppTest` has a mock in its place, which passes `isinstance`.
    if not runtime.exists() or type(runtime.get_instance()) is not runtime.Runtime:
        raise _NoServerError
    return runtime.get_instance()


def _run_context() -> Any:
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    return get_script_run_ctx()
