"""Explore: move β, γ and the reasonable fraction, and see everything at once."""

from sllc_ui import cache, controls, downloads, play, shell, state
from sllc_ui.explore import panels
from sllc_ui.explore import view as views
from sllc_ui.explore.headline import headline
from sllc_ui.tune.button import tune_button
from sllc_ui.turns import in_turn

with in_turn(), shell.refusals():
    shell.start("Explore")
    actions = controls.draw_sidebar()
    with actions:
        play.button()
    run = cache.run(state.settings())
    view = views.current(run)
    headline(run, view)
    panels.pictures(run, view)
    if not state.presenting():
        with actions:
            tune_button(run.dataset, run.settings)
        shell.notes([*run.dataset.notices, *run.data.notices])
        panels.details(run)
        panels.reference_check(run, view)
        downloads.panel(run, view.problem, view.anchors)
    play.next_frame()
