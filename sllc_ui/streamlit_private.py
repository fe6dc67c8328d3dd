"""Every use of Streamlit's private Python. Check it and components/streamlit_private.* at an upgrade."""

import gc
import zlib
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakSet

from streamlit.components.v1 import declare_component
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import ScriptRunner, ScriptRunnerEvent, get_script_run_ctx
from streamlit.runtime.state import SessionState

Value = TypeVar("Value")
_SWEEP_SECONDS = 5
_DOWNLOAD_SECONDS = 10
_FRAGMENTS_MARK = "$$ID-fragment-None"
"""Among the widgets of a fragment's request. It stays with them if a rerun of the page takes them over."""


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


def unheard_presses() -> list[Callable[[], None]]:
    """The callbacks of the buttons that were pressed before this session first drew them."""
    if not (context := get_script_run_ctx()):
        return []
    state = context.session_state._state
    widgets = state._new_widget_state
    return [
        partial(widgets.call_callback, name)
        for name, widget in widgets.widget_metadata.items()
        if widget.value_type == "trigger_value" and widget.callback and not widget.disabled
        if name not in state._old_state and widgets.get(name)
    ]


def was_resent(key: str) -> bool:
    """Whether a widget's value only came along, with a button's press or a fragment's request."""
    context = get_script_run_ctx()
    assert context
    state = context.session_state._state
    widgets = state._new_widget_state
    known = widgets.widget_metadata
    if _FRAGMENTS_MARK in widgets.states and not known[state._get_widget_id(key)].fragment_id:
        return True
    return any(each.value_type == "trigger_value" and widgets.get(name) for name, each in known.items())


def changed_elsewhere() -> bool:
    """In a fragment's run, whether a widget outside it came with a new value."""
    context = get_script_run_ctx()
    if not (context and (running := set(context.fragment_ids_this_run or ()))):
        return False
    state, fragments = context.session_state._state, context.fragment_storage
    return any(
        name in state._new_widget_state.states
        and widget.fragment_id not in running
        and not fragments.has_ancestor_in(widget.fragment_id or "", running)
        and state._widget_changed(name)
        for name, widget in state._new_widget_state.widget_metadata.items()
    )


def screen_fragment_requests() -> None:
    """From now on, mark each, and drop those from a page that was left: Streamlit would blank the next.

    If one comes just as a run has ended, Streamlit would also discard what it has yet to send of that run.
    """
    request_rerun, handle = AppSession.request_rerun, AppSession._handle_scriptrunner_event_on_event_loop
    ended: WeakSet[ScriptRunner] = WeakSet()

    def screened(session: AppSession, client_state: ClientState | None) -> None:
        if not (client_state and client_state.fragment_id):
            request_rerun(session, client_state)
            return
        runner = session._scriptrunner
        page = (runner._requests._rerun_data if runner else session._client_state).page_script_hash
        if page and client_state.page_script_hash != page:
            return
        client_state.widget_states.widgets.add(id=_FRAGMENTS_MARK, bool_value=True)
        request_rerun(session, client_state)
        if runner and runner is not session._scriptrunner:
            ended.add(runner)

    def handled(session: AppSession, sender: ScriptRunner | None, event: Any, *details: Any) -> None:
        is_late = sender in ended and event is not ScriptRunnerEvent.SHUTDOWN
        handle(session, session._scriptrunner if is_late else sender, event, *details)

    AppSession.request_rerun = screened  # type: ignore[method-assign, assignment]
    AppSession._handle_scriptrunner_event_on_event_loop = handled  # type: ignore[method-assign, assignment]


def release_upload(file_id: str) -> None:
    """Streamlit would keep every file until the session ends, even one that the visitor has removed."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def hold_downloads() -> None:
    """From now on, for a while. The end of any visitor's run would drop one that is under way."""
    runtime: Any = Runtime.instance()
    loop, files = runtime._get_async_objs().eventloop, runtime.media_file_mgr
    held = files._files_by_session_and_coord["no session"]

    def holding(register: Callable[..., str]) -> Callable[..., str]:
        def call(*arguments: Any, **options: Any) -> str:
            name = held[key := object()] = register(*arguments, **options)
            loop.call_soon_threadsafe(loop.call_later, _DOWNLOAD_SECONDS, held.pop, key)
            return name

        return call

    files.add_deferred = holding(files.add_deferred)  # a button's promise of a file
    files._storage.load_and_get_id = holding(files._storage.load_and_get_id)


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
        runtime.media_file_mgr.remove_orphaned_files()  # otherwise only at the end of a run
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
