"""Tune: how validation accuracy answers to β, σ, γ, the reasonable points and λ."""

from sllc_ui.components import controls, loading
from sllc_ui.pages import tune
from sllc_ui.session import state

actions = controls.sidebar()
settings = state.settings()
dataset = loading.dataset(settings)
with actions:
    controls.tune_button(dataset, settings)
numbers = settings if settings.beta else loading.run(settings, with_cosine=False).resolved
automatic = tune.automatic_choice(dataset, settings)
tune.sweep_panel(dataset, tune.heading(dataset, numbers, automatic), automatic)
