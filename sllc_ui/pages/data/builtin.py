"""A built-in set: what it is, whose it is, and what it holds."""

import streamlit as st

from sllc_core.datasets.catalogue import CATALOGUE
from sllc_core.run.settings import DATASETS, Settings
from sllc_ui.components import controls, widgets
from sllc_ui.components.text import plain
from sllc_ui.pages.data import previews, summary
from sllc_ui.session import cache


def panel(settings: Settings) -> None:
    entry = CATALOGUE[settings.dataset]
    st.selectbox(
        "Built-in set",
        list(CATALOGUE),
        format_func=DATASETS.__getitem__,
        help="Splice, Svmguide1 and Cod-RNA download on first use; the others need no network.",
        width=420,
        **widgets.bound("built_in", settings.dataset, controls.choose_dataset),
    )
    st.markdown(plain(entry.description))
    st.caption("Generated from the seed." if entry.generated else f"Credit: {plain(entry.credit)}.")
    chosen = summary.verdict(settings)
    if chosen is None and not settings.classes:
        return
    whole = cache.whole_dataset(settings)
    summary.notices((chosen or whole).notices, chosen)
    summary.classes(whole, chosen, settings)
    previews.of_dataset(whole)
