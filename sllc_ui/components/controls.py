"""The sidebar: the data, the three main controls, and the rest folded away."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager, suppress

import streamlit as st

from sllc_core.datasets.catalogue import CATALOGUE
from sllc_core.datasets.dataset import Dataset
from sllc_core.errors import SLLCError
from sllc_core.messages import shortened
from sllc_core.run.setting import Panel
from sllc_core.run.settings import DATASETS, DRAWN, SETTINGS, UPLOAD, Settings, in_panel
from sllc_ui.components import files, job_progress, loading, shell, widgets
from sllc_ui.components.text import plain
from sllc_ui.session import data_in_use, state, tuning
from sllc_ui.session.own_data import drawing, training_file
from sllc_ui.session.slots import Slot, callback, set_widget_value

_SHORTCUTS = {
    "moons": "Moons",
    "rings": "Rings",
    "digits": "Digits",
    UPLOAD: "Upload a file",
    DRAWN: "Draw your own",
}
_SEARCH_HELP = {
    "Tune for me": (
        "Choose β, σ, the components, the scaling and the unit ball by cross-validation on the training "
        "rows. The automatic settings stay unless others are clearly better."
    ),
    "Shrink the model": (
        "Our extension of the paper: tune a model in which a few learned prototypes replace kernel PCA. It "
        "takes the fewest that cross-validate as well as the best. To go back to kernel PCA, turn the "
        "Prototypes setting off."
    ),
}
_IS_UNFOLDED = Slot("more_settings", bool)
"""Streamlit forgets a widget on another page."""


def sidebar(
    *, model: bool = True, embedding: bool = False, without: Collection[str] = ()
) -> AbstractContextManager[object]:
    """Draw the sidebar, and give the place under its main controls, for the page's own buttons.

    Without `model`, only what decides the data and its split is shown, and with `embedding` the kernel.
    `without` names the settings that the page has its own sliders for.
    """
    with st.sidebar, st.container(gap="xsmall"):
        if not state.presenting():
            shell.title()
            _data_controls()
        if model and (main := [name for name in in_panel(Panel.MAIN) if name not in without]):
            _main_sliders(main)
        actions = st.container()
        if not state.presenting():
            _more_settings(model=model, embedding=model or embedding, without=without)
            shell.presenter_toggle()
    return actions


def _main_sliders(names: Sequence[str]) -> None:
    """Draw the main sliders. An automatic β shows its chosen value, and moving any of them pins it."""
    settings, chosen = state.settings(), {}
    if settings.beta is None:
        with suppress(SLLCError):  # the page shows the refusal
            chosen = {"beta": loading.run(settings, with_cosine=False).resolved.beta}
    for name in names:
        widgets.control(name, chosen)
        if name == "beta" and settings.beta is not None:
            st.button(
                "↺ Automatic β",
                key="automatic_beta",
                type="tertiary",
                on_click=lambda: state.update(beta=None),
            )


def choose_dataset(name: str | None) -> None:
    """Choose a dataset. Outside a lesson that is the visitor's own work, so it lifts a lesson's settings."""
    if name and name != state.settings().dataset:
        if not state.view("lesson"):
            state.use_lesson_settings(None)
        if name != (before := state.settings()).dataset:
            state.set_settings(before.with_dataset(name))
            drawing.switch(before)
            training_file.restore_classes()
        state.reset_views()


def _data_controls() -> None:
    name = state.settings().dataset
    st.selectbox(
        SETTINGS["dataset"].label,
        **widgets.titled(DATASETS, name),
        help=CATALOGUE[name].description if name in CATALOGUE else SETTINGS["dataset"].help,
        **widgets.bound("dataset", name, choose_dataset),
    )
    shortcut = name if name in _SHORTCUTS else None
    st.pills(
        "Shortcuts",
        list(_SHORTCUTS),
        default=shortcut,
        format_func=_SHORTCUTS.__getitem__,
        label_visibility="collapsed",
        **widgets.bound("shortcut", shortcut, _take_shortcut),
    )
    with st.container():
        if name == UPLOAD:
            _upload_controls()
        elif name == DRAWN:
            _drawing_controls()
        elif state.settings().generated:
            _generator_controls()
        _class_controls()
        _restore_button()


def _take_shortcut(name: str | None) -> None:
    choose_dataset(name)
    if state.settings().dataset == DRAWN:
        shell.switch_to("Explore")


def _restore_button() -> None:
    """Offer the way back from a lesson's settings, which follow the visitor to the other pages."""
    if state.has_lesson_settings() and not state.view("lesson"):
        st.button(
            "Back to my settings",
            key="restore",
            on_click=state.use_lesson_settings,
            args=(None,),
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
            classes = data_in_use.source(settings).whole_dataset(settings).classes
        except SLLCError:
            return  # the page shows the refusal
    class_picker("classes", classes, SETTINGS["classes"].label, SETTINGS["classes"].help)


def class_picker(key: str, classes: Sequence[str], label: str, help: str) -> None:
    """Offer a choice of classes, unless there are only two and none is picked."""
    picked = state.settings().classes
    if len(classes) > 2 or picked:
        names = list(dict.fromkeys([*classes, *picked]))
        # The box cuts off a name's end, so those that start alike lose their middle first.
        cuts = zip(names, shortened(names, 16), strict=True)
        titles = {name: name if name.startswith(cut[:-1]) else cut for name, cut in cuts}
        st.multiselect(
            label,
            names,
            default=picked,
            format_func=titles.__getitem__,
            placeholder="All, one against the rest",
            help=help,
            **widgets.bound(key, list(picked), lambda names: state.update(classes=tuple(names))),
        )


def _upload_controls() -> None:
    with st.container(key="sidebar_upload", gap="xxsmall"):
        files.uploader("upload", "Another file" if training_file.current() else "File", training_file.accept)
        reading = training_file.reading()
        if reading:
            files.file_in_use("remove_upload", reading.upload.name, training_file.remove)
            if reading.upload.test_name:
                st.caption(f"Tested on {plain(reading.upload.test_name)}")
            if notice := training_file.notice():
                st.warning(plain(notice))
            files.label_picker("label_column", reading)
        st.page_link(
            shell.PAGES["Data"], label="Check how it is read →" if reading else "Formats and limits →"
        )


def _drawing_controls() -> None:
    if state.view("points") or state.settings().edits:
        st.button("Start a new drawing", key="new_drawing", on_click=drawing.start_afresh, width="stretch")


def _more_settings(*, model: bool, embedding: bool, without: Collection[str]) -> None:
    """Draw the fold. Its widgets exist only while it is open, since the browser redraws each at any move."""
    if state.has_arrived() and _IS_UNFOLDED.get():
        set_widget_value("more_settings", True)
    box = st.expander("More settings", key="more_settings", on_change="rerun")
    _IS_UNFOLDED.set(bool(box.open))
    if not box.open:
        return
    with box:
        for panel, is_shown in ((Panel.MODEL, model), (Panel.EMBEDDING, embedding), (Panel.SPLIT, True)):
            for name in in_panel(panel) if is_shown else ():
                if name not in without:
                    widgets.control(name)
        st.button("Reset all settings", on_click=_reset, help="Return to the defaults, on the same data.")


def _reset() -> None:
    state.set_settings(Settings(dataset=state.settings().dataset))
    state.reset_views()


def tune_button(dataset: Dataset, settings: Settings) -> None:
    """Both searches' buttons, with the progress and outcome of the latest."""
    study = tuning.current(dataset, settings)
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, gap="xsmall"):
            for (label, help), fewest_prototypes in zip(_SEARCH_HELP.items(), (False, True), strict=True):
                st.button(
                    label,
                    key="shrink" if fewest_prototypes else "tune",
                    help=help,
                    on_click=callback(label, tuning.start, dataset, fewest_prototypes),
                    disabled=bool(study and study.active),
                    width="stretch",
                )
        follow_search(study)
        if study and (outcome := tuning.outcome()):
            st.caption(plain(outcome))


def follow_search(study: tuning.SearchStudy | None) -> None:
    """Shows its progress, and reruns the page when it ends, which sets the controls."""
    if study and study.request.is_pending:
        job_progress.watch(tuning.SEARCHES.name, study)
        if study.status == "done":  # it ended during this very run
            st.rerun()
