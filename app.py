"""Explore: move β, γ and the reasonable fraction, and see everything at once."""

from sllc_ui import cache, controls, downloads, shell, state
from sllc_ui.explore import notes, stage
from sllc_ui.tune.button import tune_button
from sllc_ui.turns import in_turn

with in_turn(), shell.refusals():
    shell.start("Explore", hold_link=stage.is_moving())
    actions = None if state.presenting() else controls.draw_sidebar(sliders=False)
    run = cache.run(state.settings())
    view = stage.show(run)
    notes.about_the_fit(run, view.problem)
    if actions:
        with actions:
            tune_button(run.dataset, run.settings)
        shell.notes([*run.dataset.notices, *run.data.notices])
        notes.reference_check(run, view.problem)
        downloads.panel(run, view)
stage.send_path(run, view)
