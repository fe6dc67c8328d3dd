"""The sidebar: the data, the three main controls, and the rest folded away."""

from dataclasses import replace

import streamlit as st

from sllc_core.data.catalogue import CATALOGUE
from sllc_core.errors import SLLCError
from sllc_core.experiments.settings import DRAWN, SPANS, UPLOAD, Settings
from sllc_ui import cache, play, scales, state, widgets
from sllc_ui.own_data import uploads

DATASETS = {name: entry.title for name, entry in CATALOGUE.items()} | {
    UPLOAD: "Your file",
    DRAWN: "Your drawing",
}
_SHORTCUTS = {"moons": "Moons", "rings": "Rings", UPLOAD: "Upload a file"}
_REGULARIZERS = {
    "frobenius": "Frobenius (the paper)",
    "l21": "l21 (selects features)",
    "symmetric": "Symmetric",
    "identity": "Identity (stays near I)",
}
_KERNELS = {"auto": "Automatic", "gaussian": "Gaussian", "polynomial": "Polynomial", "none": "None"}
_SCALINGS = {"standard": "Standardise", "range": "To [−1, 1]", "none": "As given"}
_NORMALIZATIONS = {
    "unit": "Each row to length 1",
    "box": "Even out components",
    "global": "One factor for all",
}


def sidebar(*, model: bool = True, with_play: bool = False) -> Settings:
    """Without `model`, only what decides the data and its split is shown."""
    with st.sidebar:
        if not state.presenting():
            st.title("SLLC Explorer", anchor=False)
            data_controls()
        if model:
            main_controls()
        if with_play:
            play.button()
        if not state.presenting():
            with st.expander("More settings"):
                if model:
                    _model_controls()
                _split_controls()
                st.button(
                    "Reset all settings", on_click=_reset, help="Return to the defaults, on the same data."
                )
        presenter_toggle()
    return state.settings()


def presenter_toggle() -> None:
    st.toggle(
        "Presenter mode",
        help="Large type, with only the three main controls and the charts.",
        **widgets.bound(
            "presenter", state.presenting(), lambda on: state.set_view("presenter", "1" if on else None)
        ),
    )


def choose_dataset(name: str | None) -> None:
    if name and name != state.settings().dataset:
        state.set_settings(state.settings().with_dataset(name))
        for view in ("class", "anchors"):
            state.set_view(view, None)


def data_controls() -> None:
    name = state.settings().dataset
    st.selectbox(
        "Dataset",
        list(DATASETS),
        format_func=DATASETS.__getitem__,
        help=CATALOGUE[name].description if name in CATALOGUE else "A built-in set, or data of your own.",
        **widgets.bound("dataset", name, choose_dataset),
    )
    st.pills(
        "Shortcuts",
        list(_SHORTCUTS),
        format_func=_SHORTCUTS.__getitem__,
        label_visibility="collapsed",
        **widgets.bound("shortcut", name if name in _SHORTCUTS else None, choose_dataset),
    )
    with st.container():
        if name == UPLOAD:
            uploads.sidebar_controls()
        elif name in CATALOGUE and CATALOGUE[name].generated:
            _generator_controls()
        _class_controls()


def main_controls() -> None:
    widgets.slider(
        "beta", "β, regularisation", scales.BETAS, "A larger β shrinks A and gives a simpler, smoother model."
    )
    widgets.slider(
        "gamma",
        "γ, margin",
        scales.GAMMAS,
        "How much more similar, on average, a row must be to the reasonable points of its own class.",
    )
    widgets.slider(
        "reasonable_fraction",
        "Reasonable fraction",
        scales.FRACTIONS,
        "The share of the training rows against which similarity is measured while A is learned.",
        written=scales.percent,
    )


def _generator_controls() -> None:
    size, noise = st.columns(2)
    with size:
        widgets.slider(
            "n_samples", "Rows", scales.SIZES, "How many points to generate.", written="{:,}".format
        )
    with noise:
        stops = [step / 20 for step in range(21)]
        widgets.slider("noise", "Noise", stops, "How far points scatter from their shape.")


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
            "Classes",
            list(dict.fromkeys([*classes, *settings.classes])),
            placeholder="All, one against the rest",
            help="Pick two or more classes to leave the others out.",
            **widgets.bound(
                "classes", list(settings.classes), lambda names: state.update(classes=tuple(names))
            ),
        )


def _model_controls() -> None:
    kernel = state.settings().kernel
    widgets.slider(
        "l1_penalty",
        "λ, sparsity",
        scales.PENALTIES,
        "A larger λ leaves fewer landmarks, and in the end none.",
    )
    widgets.choice("regularizer", "Regulariser", _REGULARIZERS, "The penalty on A that β weighs.")
    widgets.choice(
        "kernel",
        "Kernel",
        _KERNELS,
        "Kernel PCA lets the boundary curve; automatic is Gaussian, or none for wide sparse data.",
    )
    widgets.slider(
        "sigma",
        "σ, kernel width",
        scales.SIGMAS,
        "A smaller σ follows finer detail; auto is the mean distance between training rows.",
        automatic=True,
        disabled=kernel == "none",
    )
    if kernel == "polynomial":
        widgets.slider("degree", "Degree", range(1, 7), "The highest power in the polynomial kernel.")
    widgets.slider(
        "n_components",
        "Components",
        scales.COMPONENTS,
        "How many kernel PCA components to keep; auto is three a feature, or four below eight features.",
        automatic=True,
        disabled=kernel == "none",
    )
    widgets.choice(
        "scaling", "Feature scaling", _SCALINGS, "How features are put on one scale before the kernel."
    )
    widgets.choice("normalization", "Unit ball", _NORMALIZATIONS, "How rows are brought to length at most 1.")
    st.toggle(
        "Intercept",
        help="Add a constant coordinate, since the method has no intercept.",
        **widgets.setting("intercept"),
    )
    st.toggle(
        "Balance the classes",
        help="Weight the hinge losses so that a rare class counts as much as a common one.",
        **widgets.setting("balanced"),
    )


def _split_controls() -> None:
    widgets.slider(
        "test_share",
        "Test share",
        [step / 20 for step in range(1, 19)],
        "The share of rows held out for testing, unless the data comes with its own test file.",
        written=scales.percent,
    )
    st.number_input(
        "Seed",
        0,
        int(SPANS["seed"].high),
        help="Decides generated data, the split and the reasonable points.",
        **widgets.setting("seed"),
    )


def _reset() -> None:
    state.set_settings(replace(Settings(), dataset=state.settings().dataset))
