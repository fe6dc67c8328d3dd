"""Theory: goodness, Balcan's theorem, the bounds and stability, measured on the present data and settings."""

from sllc_ui.components import controls, shell
from sllc_ui.pages.theory import exhibit, online, sections

shell.start("Theory")
exhibit.keep_on_page("section", "delta", "rescale")
controls.sidebar()
section = sections.picker()
exhibit.introduce(section.idea, section.formulas)
with shell.refusals():
    problem = exhibit.chosen_problem()
    exhibit.show(section.name, section.exhibit(problem), problem)
online.next_frame()
