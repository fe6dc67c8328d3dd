"""Tune: how validation accuracy answers to β, γ, the reasonable fraction and λ."""

from sllc_ui import cache, controls, shell, state
from sllc_ui.tune import panels
from sllc_ui.tune.button import tune_button

shell.start("Tune")
actions = controls.draw_sidebar()
settings = state.settings()
with shell.refusals():
    dataset = cache.dataset(settings)
    with actions:
        tune_button(dataset, settings)
    plan = panels.heading(dataset, settings)
    panels.sweep_panel(dataset, plan)
