"""What surrounds every page: its title, the menu, and the link with the visitor's settings."""

import time
from pathlib import Path
from urllib.parse import urlencode

import streamlit as st

from sllc_ui.components import loading, scripts, shell
from sllc_ui.session import actions, state, tuning, visitors
from sllc_ui.session.own_data import overrides, training_file

_STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
_LARGE_TYPE = "html { font-size: 135% !important; --stage-type: 17px; }"


def show() -> None:
    """Draw the page that the address names, under the menu."""
    visitor = visitors.arrive()
    page = st.navigation([st.Page(path) for path in shell.PAGES.values()], position="hidden")
    st.set_page_config(f"{page.title} · SLLC Explorer", _icon(), layout="wide")
    state.SHOWS_RELEASES.set(True)
    state.note_releases()
    link_place = st.container(key="link-place")
    _rerun_on_reconnection()
    before = state.settings()
    state.read_url(page.title, _whole_link(page.title))
    training_file.follow_link(before)
    _apply_tuning()
    st.html(f"<style>{_STYLE}{_LARGE_TYPE if state.presenting() else ''}</style>")
    with st.container(key="page", gap="xsmall"), actions.renewed():
        with st.container(horizontal=True, gap="xxsmall", key="menu"):
            for name, path in shell.PAGES.items():
                st.page_link(path, label=name)
            if state.presenting():
                shell.presenter_toggle()
        notices = state.link_notices()
        shell.warnings([*notices, *overrides.unusable()], key="link-notices")
        loading.read_upload()
        with link_place:
            _write_link(visitor)
        with shell.refusals():
            page.run()
    if notices:
        state.SHOWS_RELEASES.set(True)  # a release ends them


def _write_link(visitor: visitors.Visitor) -> None:
    """Write the address, and mount the script that keeps it up with the sliders."""
    state.write_url()
    data = {"visitor": visitor.key, "heard": state.HEARD_BY_PAGE.get(), "run": time.time()}
    arrival = [urlencode(st.query_params.to_dict()), urlencode(state.link())] if state.has_arrived() else None
    scripts.mount("scripts/page", "link", data | {"arrival": arrival}, on_rerun_change=_nothing)


def _whole_link(page: str) -> dict[str, str]:
    """Give the URL's query. One that only names a lesson gains its settings; a whole link has its own."""
    query = shell.SWITCHED_TO.pop().get(page, st.query_params.to_dict())
    if page != "Lessons":
        return query
    from sllc_ui.session import course  # slow to import

    return course.whole_link(query)


def _nothing() -> None:
    """Stand for a callback: Streamlit keeps only those values of a component that have one."""


@st.fragment(run_every=24 * 3600)
def _rerun_on_reconnection() -> None:
    """Hold a timer. With one, Streamlit draws the page as soon as it reconnects, so the visitor is back."""


def _apply_tuning() -> None:
    untuned = state.settings()
    if tuning.apply_finished():
        effect = "changed nothing" if state.settings() == untuned else "set the controls"
        st.toast(f"Tuning has finished, and has {effect}.")


def _icon() -> str:
    """Draw the icon as SVG, since Streamlit fetches its named icons from another host."""
    cells = "".join(
        f'<rect x="{x}" y="{y}" width="15" height="15" rx="3" fill="{"#1b9e62" if x == y else "#9a4fb5"}"/>'
        for x in (0, 17)
        for y in (0, 17)
    )
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">{cells}</svg>'
