"""What any dataset amounts to: its size, its notices and its classes."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.rules import cautions, is_imbalanced
from sllc_core.datasets.split import split_rows
from sllc_core.errors import SLLCError
from sllc_core.messages import counted, quoted, shortened
from sllc_core.run.settings import Settings
from sllc_ui.components import charts, controls, loading, shell, widgets
from sllc_ui.components.text import bullets, plain
from sllc_ui.session import state
from sllc_ui.session.slots import Slot

_MOST_UNSCROLLED = 10
_CAUTIONS = Slot[dict[str, list[str]]]("cautions", dict)
"""The last dataset's, by its fingerprint."""


def verdict(settings: Settings) -> Dataset | None:
    """Says that the data is ready, with the way on, or else why it is not."""
    with st.container(key="verdict"):
        try:
            dataset = loading.dataset(settings)
            split = split_rows(dataset, settings.test_share, settings.seed, settings.recipe)
        except SLLCError as error:
            shell.refuse(error)
            return None
        with st.container(horizontal=True, vertical_alignment="center"):
            st.success(
                f"**{counted(len(dataset), 'row')}, {counted(len(dataset.feature_names), 'feature')} and "
                f"{len(dataset.classes)} classes** of {plain(quoted(dataset.label_name))}: "
                f"{len(split.train):,} rows for training and {len(split.test):,} for testing."
            )
            explore_button()
    return dataset


def explore_button() -> None:
    st.button(
        "Explore this data →", type="primary", key="explore", on_click=shell.switch_to, args=("Explore",)
    )


def notices(messages: Sequence[str], dataset: Dataset | None) -> None:
    """Show every notice. A long list scrolls, with the warnings about accuracy first."""
    with st.container(key="notices"):
        if len(messages) > _MOST_UNSCROLLED:
            st.caption(f"{len(messages):,} notices; scroll for all of them.")
            st.container(height=260, border=False).warning(
                bullets(dict.fromkeys([*_cautions(dataset), *messages]))
            )
        elif messages:
            st.warning(bullets(dict.fromkeys(messages)))


def _cautions(dataset: Dataset | None) -> list[str]:
    if dataset is None:
        return []
    if dataset.fingerprint not in _CAUTIONS.get():
        _CAUTIONS.set({dataset.fingerprint: cautions(dataset)})
    return _CAUTIONS.get()[dataset.fingerprint]


def classes(whole: Dataset, chosen: Dataset | None, settings: Settings) -> None:
    """Show the classes and their picker. `chosen` has those picked, or is None if that is refused."""
    counts, choices = st.columns(2)
    with counts:
        charts.grid("class_counts", [_class_table(whole, settings)], columns=1, height=240)
    with choices:
        help = "Pick two for the paper's two-class problem, or any more to leave the others out."
        controls.class_picker("data_classes", whole.classes, "Classes to learn", help)
        if settings.balanced or (chosen is not None and is_imbalanced(chosen)):
            st.toggle(
                "Use class weights",
                settings.balanced,
                help="Weight the hinge losses so that a rare class counts as much as a common one.",
                **widgets.bound("data_balanced", settings.balanced, lambda on: state.update(balanced=on)),
            )
            st.caption("Without weights, a model can score well by ignoring a rare class.")


def _class_table(dataset: Dataset, settings: Settings) -> charts.Table:
    columns = {
        "class": [
            short if name in (settings.classes or dataset.classes) else f"{short} (left out)"
            for name, short in zip(dataset.classes, shortened(dataset.classes, 32), strict=True)
        ],
        "rows": [f"{count:,}" for count in dataset.class_counts().values()],
        "share": [f"{count / len(dataset):.1%}" for count in dataset.class_counts().values()],
    }
    if dataset.n_train is not None:
        tested = np.bincount(dataset.labels[dataset.n_train :], minlength=len(dataset.classes))
        columns["in the test file"] = [f"{count:,}" for count in tested]
    return charts.Table("Classes", list(columns), list(zip(*columns.values(), strict=True)))
