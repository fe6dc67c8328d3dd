"""The sidebar: the data, the three main controls, and the rest folded away."""

from contextlib import AbstractContextManager

import streamlit as st

from sllc_core.datasets.catalogue import CATALOGUE
from sllc_core.errors import SLLCError
from sllc_core.run.setting import Panel
from sllc_core.run.settings import DATASETS, DRAWN, SETTINGS, UPLOAD, Settings, in_panel
from sllc_ui.components import more_settings, own_data, shell, widgets
from sllc_ui.session import cache, state
from sllc_ui.session.slots import Slot

_SHORTCUTS = {
    "moons": "Moons",
    "rings": "Rings",
    "digits": "Digits",
    UPLOAD: "Upload a file",
    DRAWN: "Draw your own",
}
_WANTS_CANVAS = Slot("wants_canvas", bool)
"""A callback cannot switch pages, so it leaves that to the run that follows."""


def sidebar(*, model: bool = True, embedding: bool = False) -> Settings:
    """Without `model`, only what decides the data and its split is shown, and with `embedding` the kernel."""
    draw_sidebar(model=model, embedding=embedding)
    return state.settings()


def draw_sidebar(
    *, model: bool = True, embedding: bool = False, sliders: bool = True
) -> AbstractContextManager[object]:
    """Returns the place under the main controls, for the page's own buttons."""
    with st.sidebar:
        if not state.presenting():
            st.title("SLLC Explorer", anchor=False)
            data_controls()
        if model and sliders:
            for name in in_panel(Panel.MAIN):
                widgets.control(name)
        actions = st.container()
        if not state.presenting():
            more_settings.expander(model=model, embedding=model or embedding)
            shell.presenter_toggle()
    return actions


def choose_dataset(name: str | None) -> None:
    if name and name != state.settings().dataset:
        state.set_settings(state.settings().with_dataset(name))
        state.forget_aside()
        state.reset_views()


def data_controls() -> None:
    name = state.settings().dataset
    st.selectbox(
        SETTINGS["dataset"].label,
        list(DATASETS),
        format_func=DATASETS.__getitem__,
        help=CATALOGUE[name].description if name in CATALOGUE else SETTINGS["dataset"].help,
        **widgets.bound("dataset", name, choose_dataset),
    )
    st.pills(
        "Shortcuts",
        list(_SHORTCUTS),
        format_func=_SHORTCUTS.__getitem__,
        label_visibility="collapsed",
        **widgets.bound("shortcut", name if name in _SHORTCUTS else None, _take_shortcut),
    )
    if _WANTS_CANVAS.pop():
        st.switch_page(shell.PAGES["Data"])
    with st.container():
        if name == UPLOAD:
            own_data.upload_controls()
        elif name == DRAWN:
            own_data.drawing_controls()
        elif state.settings().generated:
            _generator_controls()
        _class_controls()
        _restore_button()


def _take_shortcut(name: str | None) -> None:
    _WANTS_CANVAS.set((name or state.settings().dataset) == DRAWN)
    choose_dataset(name)


def _restore_button() -> None:
    """A lesson's settings follow the visitor to the other pages, so offer the way back."""
    own = state.settings_aside()
    if own and not state.view("lesson") and own not in (state.settings(), Settings()):
        st.button(
            "Back to my settings",
            key="restore",
            on_click=state.restore,
            help="Return to the data and settings that you had before the lesson.",
            width="stretch",
        )


def _generator_controls() -> None:
    names = in_panel(Panel.GENERATOR)
    for column, name in zip(st.columns(len(names)), names, strict=True):
        with column:
            widgets.control(name)


def _class_controls() -> None:
    settings = state.settings()
    if settings.dataset in CATALOGUE and CATALOGUE[settings.dataset].downloaded:
        classes: tuple[str, ...] = ()  # all have two, and the download's progress belongs on the page
    else:
        try:
            classes = cache.whole_dataset(settings).classes
        except SLLCError:
            return  # the page shows the refusal
    if len(classes) > 2 or settings.classes:
        st.multiselect(
            SETTINGS["classes"].label,
            list(dict.fromkeys([*classes, *settings.classes])),
            placeholder="All, one against the rest",
            help=SETTINGS["classes"].help,
            **widgets.bound(
                "classes", list(settings.classes), lambda names: state.update(classes=tuple(names))
            ),
        )
