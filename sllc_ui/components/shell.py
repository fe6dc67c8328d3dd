"""What every page starts with: configuration, the menu, the URL, and the handling of refusals."""

import gc
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import streamlit as st

from sllc_core.errors import OUT_OF_MEMORY, SLLCError
from sllc_core.messages import counted
from sllc_core.progress import watched
from sllc_core.run.fit import set_up_front_end
from sllc_ui import streamlit_private
from sllc_ui.components import connection, loading, widgets
from sllc_ui.components.text import bullets, plain
from sllc_ui.session import state, tuning
from sllc_ui.session.own_data import NeedsData, overrides, training_file
from sllc_ui.session.slots import stop_if_superseded

PAGES = {name: f"pages/{name}.py" for name in ("Data", "Tune", "Compare", "Lessons", "Predict")}
_STYLE = "".join(
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("shell.css", "streamlit_private.css")
)
_LARGE_TYPE = "html { font-size: 135% !important; --stage-type: 17px; }"


def start(title: str) -> None:
    """Call first on every page: a deep link to a cold server runs that page alone."""
    _prepare_process()
    st.set_page_config(f"{title} · SLLC Explorer", _icon(), layout="wide")
    before = state.settings()
    state.read_url(title)
    training_file.follow_link(before)
    untuned = state.settings()
    if tuning.apply_finished():
        effect = "changed nothing" if state.settings() == untuned else "set the controls"
        st.toast(f"Tuning has finished, and has {effect}.")
    st.html(f"<style>{_STYLE}{_LARGE_TYPE if state.presenting() else ''}</style>")
    with st.container(horizontal=True, gap="xxsmall", key="menu"):
        for name, path in ({"Explore": "app.py"} | PAGES).items():
            st.page_link(path, label=name)
        if state.presenting():
            presenter_toggle()
        connection.keep_in_step()
    warnings([*state.link_notices(), *overrides.unusable()], key="link-notices")
    loading.read_upload()
    state.write_url()


def presenter_toggle() -> None:
    st.toggle(
        "Presenter mode",
        help="Large type and no sidebar. Lessons become a slide show: ← and → step, and ↓ shows the answer.",
        **widgets.linked("presenter", state.presenting(), lambda on: "1" if on else None),
    )


@contextmanager
def refusals() -> Iterator[None]:
    """Show an `SLLCError` as a plain message, and end the page there. Work within stops when superseded."""
    try:
        with watched(lambda share: stop_if_superseded()):
            yield
    except (SLLCError, MemoryError) as error:
        refuse(error if isinstance(error, SLLCError) else SLLCError(OUT_OF_MEMORY))
        widgets.catch_up()
        st.stop()


def refuse(error: SLLCError) -> None:
    """Data yet to come is no mistake, and nor is the first class picked on the way to two."""
    unfinished = isinstance(error, NeedsData) or len(state.settings().classes) == 1
    (st.info if unfinished else st.error)(plain(error))


def warnings(messages: Iterable[str], key: str) -> None:
    """The container is there even when empty, so that the elements after it keep their place."""
    with st.container(key=key, gap="xsmall"):
        for message in messages:
            st.warning(plain(message))


def notes(messages: Iterable[str], *, expanded: bool = False) -> None:
    """Notices about the data, folded away."""
    if listed := list(messages):
        with st.expander(f"{counted(len(listed), 'note')} on this data", expanded=expanded):
            st.markdown(bullets(listed))


def metric(label: str, value: str, detail: str, help: str) -> None:
    st.metric(label, value, delta=detail, delta_color="off", delta_arrow="off", help=help, width="content")


def _icon() -> str:
    """Inline, since Streamlit fetches its named icons from another host."""
    cells = "".join(
        f'<rect x="{x}" y="{y}" width="15" height="15" rx="3" fill="{"#1b9e62" if x == y else "#9a4fb5"}"/>'
        for x in (0, 17)
        for y in (0, 17)
    )
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">{cells}</svg>'


@cache
def _prepare_process() -> None:
    """On a thread of its own: what it leaves behind would hold on to the first visitor's stack."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(_prepare).result()


def _prepare() -> None:
    streamlit_private.free_expired_sessions()
    streamlit_private.hold_downloads()
    streamlit_private.screen_fragment_requests()
    set_up_front_end()
    gc.freeze()  # the collector need never again walk the imported libraries
