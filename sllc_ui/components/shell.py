"""Small parts that many pages have: refusals, warnings, notes and figures."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import streamlit as st

from sllc_core.errors import OUT_OF_MEMORY, SLLCError
from sllc_core.messages import counted
from sllc_core.progress import watched
from sllc_ui import APP
from sllc_ui.components import widgets
from sllc_ui.components.text import bullets, plain
from sllc_ui.session import state
from sllc_ui.session.own_data import NeedsData
from sllc_ui.session.slots import Slot, stop_if_superseded

_NAMES = ("Explore", "Data", "Tune", "Compare", "Lessons", "Predict")
PAGES = {name: APP.parent / "pages" / f"{name}.py" for name in _NAMES}
SWITCHED_TO = Slot[dict[str, dict[str, str]]]("switched_to", dict)
"""The page that is being opened, with the query to read in place of the address's."""


def title() -> None:
    st.container(key="side_title").title("SLLC Explorer", anchor=False)


def switch_to(name: str, **query: str) -> None:
    """Open a page as a link with this query would. Streamlit is given the present one, or it adds a step."""
    SWITCHED_TO.set({name: query})
    st.switch_page(PAGES[name], query_params=state.link())


def presenter_toggle() -> None:
    st.toggle(
        "Presenter mode",
        state.presenting(),
        help="Large type, few controls. Lessons become a slide show: ← and → step, and ↓ shows the answer.",
        **widgets.linked("presenter", state.presenting(), lambda on: "1" if on else None),
    )


@contextmanager
def refusals() -> Iterator[None]:
    """Show an `SLLCError` as a plain message, and leave the block. Work within stops when superseded."""
    try:
        with watched(lambda share: stop_if_superseded()):
            yield
    except (SLLCError, MemoryError) as error:
        refuse(error if isinstance(error, SLLCError) else SLLCError(OUT_OF_MEMORY))


def refuse(error: SLLCError) -> None:
    """Show a refusal. Data yet to come is no mistake, and nor is the first class picked on the way to two."""
    unfinished = isinstance(error, NeedsData) or len(state.settings().classes) == 1
    (st.info if unfinished else st.error)(plain(error))


def warnings(messages: Iterable[str], key: str) -> None:
    """Show warnings. Their container is there even when empty, so that later elements keep their place."""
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
