"""Compare: SLLC against cosine, LMNN, ITML and two SVMs, and the paper's experiments."""

from dataclasses import replace

from sllc_ui.components import controls, loading, shell, widgets
from sllc_ui.pages.compare import accuracy, maps, overfitting, paper
from sllc_ui.session import state

SECTIONS = {"accuracy": "Accuracy", "maps": "Maps", "overfitting": "Overfitting", "paper": "The paper"}
ON_THE_CHOSEN_DATA = {"accuracy": accuracy.section, "maps": maps.section, "overfitting": overfitting.section}

shell.start("Compare")
controls.sidebar(model=False, embedding=True)
settings = state.settings()
section = widgets.tabs(SECTIONS, "Experiment", "compare")
with shell.refusals():
    if section == "paper":
        paper.section()
    else:
        dataset = loading.dataset(settings)
        if section != "accuracy":  # only it has methods on prototypes
            settings = replace(settings, n_prototypes=None)
        ON_THE_CHOSEN_DATA[section](dataset, settings)
        if not state.presenting():
            shell.notes(dataset.notices)
widgets.catch_up()
