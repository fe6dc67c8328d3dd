"""Every use of Streamlit's private Python. Check it and components/streamlit_private.css at an upgrade."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import TypeVar

from streamlit.runtime import Runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

Value = TypeVar("Value")


def once_per_runtime(register: Callable[[], Value]) -> Callable[[], Value]:
    """Components belong to a runtime, and `st.cache_resource` outlives one."""
    cached = lru_cache(maxsize=1)(lambda runtime: register())
    return lambda: cached(Runtime.instance())


def connection_check() -> Callable[[], bool]:
    """A function that tells, on any thread, whether the present visitor is still connected."""
    context = get_script_run_ctx()
    return partial(Runtime.instance().is_active_session, context.session_id if context else "")


def release_upload(file_id: str) -> None:
    """Streamlit would keep every file until the session ends, even one that the visitor has removed."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)
