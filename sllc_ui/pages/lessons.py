"""The app's part of the Lessons page. The course draws itself, from the routes' answers."""

import streamlit as st

from sllc_core.course.answers import outline
from sllc_core.course.handout import answer_sheet, handout
from sllc_core.course.slide import Slide, pinned
from sllc_ui.components import downloads, scripts, shell
from sllc_ui.session import state
from sllc_ui.session.course import PAGE_VIEWS, place

_OUTLINE = outline()


def show(slide: Slide | None) -> None:
    for name in PAGE_VIEWS:
        state.set_view(name, state.view(name) or None, page_only=True)
    own_data = {}
    with st.container(), shell.refusals():
        own_data = scripts.own_data(state.settings()) if slide else {}
    data = {"outline": _OUTLINE, "place": place(), "heard": state.HEARD_BY_PAGE.get(), "own": own_data}
    scripts.mount("scripts/course", "course", data)


def extras() -> None:
    """Offer the handout, the answers, and a step beyond the paper."""
    with st.container(horizontal=True, vertical_alignment="center", key="extras"):
        with st.popover("Handout and answers"):
            address = st.text_input(
                "The address that the handout links to",
                st.context.url or "",
                help="For a published site, give the address of its course.html.",
            )
            with st.container(horizontal=True):
                downloads.button(
                    "Handout", "sllc", "-handout.html", lambda: handout(address), "The questions, to print."
                )
                downloads.button("Answers", "sllc", "-answers.html", answer_sheet, "For the lecturer.")
        selection = pinned(dataset="breast-cancer", regularizer="l21", kernel="none", beta=0.05)
        label = ":primary[Their future work: selecting features →]"
        st.page_link(shell.PAGES["Explore"], label=label, query_params=state.lesson_link(selection))
