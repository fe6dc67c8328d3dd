"""Data: a built-in set, a file of your own, or points that you draw."""

from sllc_core.run.settings import DRAWN, UPLOAD
from sllc_ui.components import controls
from sllc_ui.pages.data import own_file, source
from sllc_ui.session import state

controls.sidebar(model=False)
settings = state.settings()
source.picker(settings)
if settings.dataset == UPLOAD:
    own_file.panel(settings)
elif settings.dataset == DRAWN:
    source.drawing_panel(settings)
else:
    source.built_in_panel(settings)
