"""Every use of Streamlit's private Python. Check it and components/streamlit_private.* at an upgrade."""

import gc
import zlib
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

from streamlit.components.v1 import declare_component
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState

Value = TypeVar("Value")
_SWEEP_SECONDS = 5


def once_per_runtime(register: Callable[[], Value]) -> Callable[[], Value]:
    """Components belong to a runtime, and `st.cache_resource` outlives one."""
    cached = lru_cache(maxsize=1)(lambda runtime: register())
    return lambda: cached(Runtime.instance())


def connection_check() -> Callable[[], bool]:
    """A function that tells, on any thread, whether the present visitor is still connected."""
    context = get_script_run_ctx()
    return partial(Runtime.instance().is_active_session, context.session_id if context else "")


def sent_by_browser(key: str, default: Any) -> Any:
    """The value that came with this run for a widget, even if the run has assigned it another."""
    if not (context := get_script_run_ctx()):
        return default
    state = context.session_state._state
    return state._new_widget_state.get(state._get_widget_id(key), default)


def changed_elsewhere() -> set[str]:
    """In a fragment's run, the widgets outside it that came with a new value: their keys, or else ids."""
    context = get_script_run_ctx()
    if not (context and (running := set(context.fragment_ids_this_run or ()))):
        return set()
    state, fragments = context.session_state._state, context.fragment_storage
    return {
        state._key_id_mapper.id_key_mapping.get(name, name)
        for name, widget in state._new_widget_state.widget_metadata.items()
        if name in state._new_widget_state.states
        and widget.fragment_id not in running
        and not fragments.has_ancestor_in(widget.fragment_id or "", running)
        and state._widget_changed(name)
    }


def drop_requests_from_pages_left() -> None:
    """From now on. Streamlit answers such a fragment's request by going back to its page, and blanks it."""
    request_rerun = AppSession.request_rerun

    def unless_left(session: AppSession, client_state: ClientState | None) -> None:
        runner = session._scriptrunner
        page = (runner._requests._rerun_data if runner else session._client_state).page_script_hash
        if not (client_state and client_state.fragment_id and page and client_state.page_script_hash != page):
            request_rerun(session, client_state)

    AppSession.request_rerun = unless_left  # type: ignore[method-assign, assignment]


def release_upload(file_id: str) -> None:
    """Streamlit would keep every file until the session ends, even one that the visitor has removed."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def free_expired_sessions() -> None:
    """From now on. Streamlit drops them only when another visitor leaves, and frees nothing even then."""
    runtime: Any = Runtime.instance()
    loop = runtime._get_async_objs().eventloop
    waiting: dict[str, Any] = {}  # our own list, since Streamlit may drop a session between two sweeps

    def close_expired() -> bool:
        stored = runtime._session_mgr._session_storage._cache
        waiting.update(stored._data)
        stored.expire()
        gone = [waiting.pop(key).session for key in list(waiting) if key not in stored]
        expired = [session for session in gone if not runtime.is_active_session(session.id)]
        for session in expired:
            session.shutdown()
            # The runtime still points at the last session that it served, so empty it.
            session._session_state = SessionState()
            session._fragment_storage.clear()
        return bool(expired)

    def sweep() -> None:
        loop.call_later(_SWEEP_SECONDS, sweep)
        if close_expired():
            gc.unfreeze()  # whoever was here at the last freeze was frozen with the libraries
            gc.collect()
            gc.freeze()

    loop.call_soon_threadsafe(sweep)


def served(folder: Path) -> str:
    """The address of a folder of scripts, so that they are not sent again with every rerun.

    Call it once for each runtime. Streamlit serves the files of any declared component.
    Browsers cache them, so the address changes with them.
    """
    stamps = sorted((path.name, path.stat().st_mtime_ns) for path in folder.iterdir() if path.is_file())
    name = f"{folder.name}-{zlib.crc32(repr(stamps).encode()):x}"
    return f"component/{declare_component(name, path=folder).name}/"
