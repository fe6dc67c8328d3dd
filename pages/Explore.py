"""Explore: move a slider or a point, and see everything at once."""

from sllc_core.messages import Advice
from sllc_core.run.settings import LIVE_SLIDERS
from sllc_ui.components import controls, loading, shell, stage
from sllc_ui.pages import explore
from sllc_ui.session import state, tuning
from sllc_ui.session.slots import widget_value

actions = None if state.presenting() else controls.sidebar(without=LIVE_SLIDERS)
run = loading.run(state.settings(), with_cosine=False)
on_the_fit = [explore.fault(run), widget_value("more_settings"), tuning.is_shown()]
stage.show(run)
on_the_fit.append(explore.kept_by_l21(run))
if actions:
    shell.notes(each for each in (*run.dataset.notices, *run.data.notices) if not isinstance(each, Advice))
    with actions:
        controls.tune_button(run.dataset, state.settings())
else:
    controls.follow_search(tuning.current(run.dataset, state.settings()))
state.SHOWS_RELEASES.set(any(on_the_fit))
