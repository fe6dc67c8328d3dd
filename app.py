"""Explore: move β, γ and the reasonable fraction, and see everything at once."""

from sllc_ui.components import connection, controls, downloads, loading, shell, widgets
from sllc_ui.pages.explore import notes, stage, verdict
from sllc_ui.session import background, state, tuning
from sllc_ui.session.rerun_queue import in_turn


@connection.fragment(page_shows=tuning.outcome)
def results() -> None:
    """A release of one of the stage's sliders reruns this alone."""
    with background.in_front(), in_turn(), shell.refusals():
        run = loading.run(state.settings(), with_cosine=False)
        verdict.fault(run)
        view = stage.show(run)
        verdict.with_baselines(run)
        notes.kept_by_l21(run, view.problem)
        if not state.presenting():
            shell.notes([*run.dataset.notices, *run.data.notices])
            notes.reference_check(run, view.problem)
            downloads.panel(run, view)


shell.start("Explore")
actions = None if state.presenting() else controls.sidebar(sliders=False)
results()
dataset = loading.dataset(state.settings())
if actions:
    with actions:
        controls.tune_button(dataset, state.settings())
else:
    controls.follow_search(tuning.current(dataset, state.settings()))
widgets.catch_up()
