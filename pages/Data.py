"""Data: a built-in set, a file of your own, or points that you draw."""

from sllc_core.experiments.settings import DRAWN, UPLOAD
from sllc_ui import controls, shell, state
from sllc_ui.data_page import builtin, canvas, own_file, source

shell.start("Data")
settings = controls.sidebar(model=state.settings().dataset == DRAWN)
source.picker(settings)
if settings.dataset == UPLOAD:
    own_file.panel(settings)
elif settings.dataset == DRAWN:
    canvas.panel(settings)
else:
    with shell.refusals():
        builtin.panel(settings)
