"""All that the app takes from outside Streamlit's public interface.

Each function is a nicety. If a release moves what it needs, it does nothing and the page goes on.
"""

import asyncio
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

_MOVED = (ImportError, AttributeError, TypeError, RuntimeError)


def came_by_back_or_forward() -> bool:
    """Whether the browser's history started this run. Without it, Back needs a reload."""
    with suppress(*_MOVED):
        return bool(_run_context().is_history_navigation)
    return False


def forget_upload(file_id: str) -> None:
    """Free Streamlit's copy of a file, which it would keep until the visitor leaves."""
    with suppress(*_MOVED):
        context = _run_context()
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def allow_uploads_of(megabytes: int) -> None:
    """Keep the server's own limit from undercutting ours, now and whenever config.toml changes."""

    def raise_limit() -> None:
        with suppress(*_MOVED):
            option = "server.maxUploadSize"
            config.set_option(option, max(config.get_option(option), megabytes))

    with suppress(*_MOVED):
        from streamlit import config

        raise_limit()
        config.on_config_parsed(raise_limit, force_connect=True)


def session_id() -> str | None:
    """This visitor's, if there is a server to ask about it."""
    with suppress(*_MOVED):
        _runtime().is_active_session("")
        return str(_run_context().session_id)
    return None


def is_connected(session: str | None) -> bool:
    """In doubt it is, so that nobody loses data that they are using."""
    with suppress(*_MOVED):
        return session is None or bool(_runtime().is_active_session(session))
    return True


def drop_expired_sessions() -> None:
    """Without this, a closed tab's state is dropped only when some later tab closes."""
    with suppress(*_MOVED):
        runtime = _runtime()
        sessions = runtime._session_mgr._session_storage._cache
        runtime._get_async_objs().eventloop.call_soon_threadsafe(sessions.expire)


def displace_last_session() -> None:
    """Give Streamlit's main loop an empty session to serve.

    Its local variables keep the last one that it served, with that visitor's state and messages.
    """

    async def serve_nobody() -> None:
        with suppress(*_MOVED):
            from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

            nobody = SimpleNamespace(write_forward_msg=lambda message: served.set())
            session = runtime.connect_session(nobody, {})
            try:
                runtime.get_app_session(session)._enqueue_forward_msg(ForwardMsg())
                await served.wait()
            finally:
                runtime.close_session(session)

    served = asyncio.Event()
    with suppress(*_MOVED):
        runtime = _runtime()
        loop = runtime._get_async_objs().eventloop
        loop.call_soon_threadsafe(lambda: loop.create_task(serve_nobody()))


def sweep_downloads() -> None:
    """Free the downloads that have been made. Streamlit does so only when some page runs."""
    with suppress(*_MOVED):
        _runtime().media_file_mgr.remove_orphaned_files()


def forget_compiled_pages() -> bool:
    """Have each page's file read again. Without it, a push needs a reboot."""
    with suppress(*_MOVED):
        _runtime()._script_cache.clear()
        return True
    return False


def _runtime() -> Any:
    from streamlit import runtime

    return runtime.get_instance()


def _run_context() -> Any:
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    return get_script_run_ctx()
