"""The lessons in order, the contents, and how a visitor moves between them."""

from pathlib import Path

import jinja2
import streamlit as st

from sllc_ui.components import downloads, shell
from sllc_ui.components.text import plain
from sllc_ui.pages.lessons import goodness, guarantees, method, online, rivals, solution
from sllc_ui.pages.lessons.lesson import Lesson, pinned
from sllc_ui.session import state

PARTS = {
    "The idea": (method.PICTURE, method.KERNEL, method.SEPARATOR, goodness.GOODNESS, goodness.LANDMARKS),
    "What SLLC learns": (solution.RANK_ONE, solution.ONE_KNOB, solution.REASONABLE),
    "What it is worth": (
        rivals.SVM,
        rivals.RESULTS,
        rivals.MAHALANOBIS,
        rivals.OVERFITTING,
        guarantees.BOUND,
        rivals.PROTOTYPES,
    ),
    "Appendix": (guarantees.STABILITY, guarantees.HELD_OUT, online.ONLINE),
}
LESSONS = {lesson.name: lesson for part in PARTS.values() for lesson in part}
NUMBERS = {name: number for number, name in enumerate(LESSONS, 1)}
_SKIPPED = (goodness.LANDMARKS, solution.REASONABLE, rivals.MAHALANOBIS, rivals.OVERFITTING)
ROUTE = tuple(name for name, each in LESSONS.items() if each not in (*_SKIPPED, *PARTS["Appendix"]))
"""Twenty minutes, at two a lesson."""
_SOURCE = "After Bellet, Habrard and Sebban's paper and slides (ICML 2012)."
_LESSON_VIEWS = ("answer", "delta", "rescale")


def start() -> Lesson | None:
    """Begin the page, and give the lesson in the link."""
    for name in ("lesson", "route", *_LESSON_VIEWS):
        state.set_view(name, state.view(name) or None, page_only=True)
    st.html(Path(__file__).with_name("course.css"))
    return LESSONS.get(state.view("lesson"))


def _open(name: str | None, route: bool = False) -> None:
    """Open a lesson. None returns to the contents, and to the settings that the visitor had there."""
    online.pause()
    state.use_lesson_settings(LESSONS[name].settings if name else None)
    views = dict.fromkeys(_LESSON_VIEWS) | {"lesson": name, "route": "1" if route else None}
    for view, value in views.items():
        state.set_view(view, value)


def navigation(lesson: Lesson) -> str:
    """Draw the buttons, and give the lesson's place in words."""
    names = _sequence()
    place = names.index(lesson.name) + 1
    st.button("Previous", key="previous", on_click=_step, args=(-1,), disabled=place == 1)
    st.button("Contents", key="contents", on_click=_open, args=(None,))
    st.button("Next", key="next", on_click=_step, args=(1,), disabled=place == len(names))
    return f"{place} of {len(names)}{' on the route' * (names == ROUTE)}"


def _sequence() -> tuple[str, ...]:
    """List the lessons that Previous and Next step through."""
    return ROUTE if state.view("route") == "1" and state.view("lesson") in ROUTE else tuple(LESSONS)


def _step(by: int) -> None:
    """Step from the lesson in force, which quick presses can have moved past the one on screen."""
    names, lesson = _sequence(), state.view("lesson")
    if lesson in names and 0 <= (place := names.index(lesson) + by) < len(names):
        _open(names[place], names == ROUTE)


def contents() -> None:
    if not state.presenting():
        with st.sidebar:
            shell.title()
            shell.presenter_toggle()
    if unknown := state.view("lesson"):
        st.warning(plain(f"There is no lesson called “{unknown[:60]}”. Choose one below."))
    st.subheader("Similarity Learning for Linear Classification (SLLC)", anchor=False)
    address = st.context.url or ""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Start the 20-minute route ●", key="route", type="primary", on_click=_open, args=(ROUTE[0], True)
        )
        downloads.button(
            "Handout",
            "sllc",
            "-handout.html",
            lambda: handout(address),
            "A page to print, with the answers on another.",
        )
    with st.container(key="parts", gap="small"):
        for title, lessons in PARTS.items():
            with st.container(gap=None):
                st.markdown(f"**{title}**")
                for name in (each.name for each in lessons):
                    label = f"{NUMBERS[name]} · {LESSONS[name].question}{' :primary[●]' * (name in ROUTE)}"
                    st.button(label, key=f"open-{name}", type="tertiary", on_click=_open, args=(name,))
    selection = pinned(dataset="breast-cancer", regularizer="l21", kernel="none", beta=0.05)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(_SOURCE, width="content")
        label = ":primary[Their future work: selecting features →]"
        st.page_link(shell.PAGES["Explore"], label=label, query_params=state.lesson_link(selection))


def handout(address: str) -> str:
    """Write the handout, with links to the Lessons page at `address`."""
    template = jinja2.Template(
        Path(__file__).with_name("handout.html").read_text(encoding="utf-8"), autoescape=True
    )
    return template.render(
        parts=PARTS, lessons=LESSONS.values(), numbers=NUMBERS, route=ROUTE, source=_SOURCE, address=address
    )
