"""Tune: how validation accuracy answers to β, γ, the reasonable fraction and λ."""

import streamlit as st

from sllc_ui import cache, controls, shell
from sllc_ui.tune import panels
from sllc_ui.tune.button import tune_button

shell.start("Tune")
settings = controls.sidebar()
with shell.refusals():
    dataset = cache.dataset(settings)
    with st.sidebar:
        tune_button(dataset, settings)
    plan = panels.heading(dataset, settings)
    panels.sweep_panel(dataset, plan)
