"""Data: a built-in set, a file of your own, or points that you draw."""

from sllc_ui import cache, controls, shell

shell.start("Data")
settings = controls.sidebar(model=False)
with shell.refusals():
    shell.notes(cache.dataset(settings).notices, expanded=True)
