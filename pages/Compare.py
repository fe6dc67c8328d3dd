"""Compare: SLLC against cosine, LMNN, ITML and two SVMs, and the experiments of the paper's slides."""

from sllc_ui import cache, controls, shell
from sllc_ui.compare import accuracy, choices, maps, overfitting, paper

ON_THE_CHOSEN_DATA = {"accuracy": accuracy.section, "maps": maps.section, "overfitting": overfitting.section}

shell.start("Compare")
settings = controls.sidebar()
section = choices.section()
with shell.refusals():
    if section == "paper":
        paper.section()
    else:
        ON_THE_CHOSEN_DATA[section](cache.dataset(settings), settings)
