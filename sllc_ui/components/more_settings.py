"""The sidebar's folded-away settings."""

import streamlit as st

from sllc_core.run.settings import SPANS, Settings
from sllc_ui.components import scales, widgets
from sllc_ui.session import state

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


def expander(*, model: bool, embedding: bool) -> None:
    """Its dozen widgets exist only while it is open, since the browser redraws each at every slider move."""
    box = st.expander("More settings", key="more_settings", on_change="rerun")
    if not box.open:
        return
    with box:
        if model:
            _model_controls()
        if embedding:
            _embedding_controls()
        _split_controls()
        st.button("Reset all settings", on_click=_reset, help="Return to the defaults, on the same data.")


def _model_controls() -> None:
    widgets.slider(
        "l1_penalty",
        "λ, sparsity",
        scales.PENALTIES,
        "A larger λ leaves fewer landmarks, and in the end none.",
    )
    widgets.choice("regularizer", "Regulariser", _REGULARIZERS, "The penalty on A that β weighs.")
    widgets.choice("normalization", "Unit ball", _NORMALIZATIONS, "How rows are brought to length at most 1.")


def _embedding_controls() -> None:
    kernel = state.settings().kernel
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
        scales.TEST_SHARES,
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
    state.set_settings(Settings(dataset=state.settings().dataset))
    state.reset_views()
