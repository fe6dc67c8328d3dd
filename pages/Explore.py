"""Explore: move β, γ and the reasonable fraction, and see everything at once."""

from sllc_ui.components import controls, downloads, loading, shell, stage
from sllc_ui.pages import explore
from sllc_ui.session import state, tuning
from sllc_ui.session.slots import widget_value

actions = None if state.presenting() else controls.sidebar(sliders=False)
run = loading.run(state.settings(), with_cosine=False)
on_the_fit = [explore.fault(run), widget_value("more_settings"), tuning.outcome()]
stage.show(run)
on_the_fit.append(explore.kept_by_l21(run))
if actions:
    shell.notes([*run.dataset.notices, *run.data.notices])
    on_the_fit += [explore.reference_check(run), downloads.panel(run)]
    with actions:
        controls.tune_button(run.dataset, state.settings())
else:
    controls.follow_search(tuning.current(run.dataset, state.settings()))
state.SHOWS_RELEASES.set(any(on_the_fit))
