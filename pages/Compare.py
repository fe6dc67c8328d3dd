"""Compare: SLLC against cosine, LMNN, ITML and two SVMs, and the paper's experiments."""

from dataclasses import replace

import streamlit as st

from sllc_ui.components import controls, loading, shell, widgets
from sllc_ui.pages.compare import accuracy, maps, overfitting, paper
from sllc_ui.session import state

SECTIONS = {"accuracy": "Accuracy", "maps": "Maps", "overfitting": "Overfitting", "paper": "The paper"}
ON_THE_CHOSEN_DATA = {"accuracy": accuracy.section, "maps": maps.section, "overfitting": overfitting.section}

controls.sidebar(model=False, embedding=True)
settings = state.settings()
section = state.view("compare") if state.view("compare") in SECTIONS else "accuracy"
st.segmented_control(
    "Experiment",
    list(SECTIONS),
    format_func=SECTIONS.__getitem__,
    default=section,
    required=True,
    label_visibility="collapsed",
    **widgets.linked("compare", section),
)
if section == "paper":
    paper.section()
else:
    dataset = loading.dataset(settings)
    if section != "accuracy":  # only it has methods on prototypes
        settings = replace(settings, n_prototypes=None)
    ON_THE_CHOSEN_DATA[section](dataset, settings)
    if not state.presenting():
        shell.notes(dataset.notices)
