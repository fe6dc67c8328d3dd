"""The page's own controls. Their values live in the URL, and one that cannot be used gives the default."""

from collections.abc import Mapping, Sequence

import streamlit as st

from sllc_core.datasets.dataset import Dataset
from sllc_core.evaluation.methods import ALL_METHODS, REFERENCE, TITLES, UNTUNED
from sllc_ui.components import widgets
from sllc_ui.session import state

_SPLITS = (1, 2, 3, 5, 10, 20, 50, 100)


def several(
    name: str, label: str, titles: Mapping[str, str], default: Sequence[str], help: str
) -> tuple[str, ...]:
    written = state.view(name).split(",")
    chosen = [each for each in titles if each in written] or ([] if written == ["none"] else list(default))
    st.pills(
        label,
        list(titles),
        selection_mode="multi",
        default=chosen,
        wrap=True,
        format_func=titles.__getitem__,
        help=help,
        **widgets.linked(name, chosen, lambda new: ",".join(new) or "none"),
    )
    return tuple(chosen)


def count(
    name: str,
    label: str,
    stops: Sequence[int],
    default: int,
    help: str,
    *,
    written: str = "{}",
    disabled: bool = False,
) -> int:
    """Offer a choice of numbers. A link may give any whole one in their range, which then joins them."""
    allowed = {str(number): number for number in range(stops[0], stops[-1] + 1)}
    chosen = default if disabled else allowed.get(state.view(name), default)
    st.selectbox(
        label,
        **widgets.titled({each: written.format(each) for each in sorted({*stops, chosen})}, chosen),
        help=help,
        disabled=disabled,
        width=175 if state.presenting() else 130,
        **widgets.linked(name, chosen),
    )
    return chosen


def methods(name: str, offered: Sequence[str], default: Sequence[str]) -> tuple[str, ...]:
    """SLLC, from which every difference is taken, and the chosen rivals. Prototypes bring cosine's too."""
    titles = {
        method: TITLES[method] for method in offered if method not in (REFERENCE.method, "cosine-prototypes")
    }
    if "sllc-prototypes" in titles:
        titles["sllc-prototypes"] = "Prototypes (our extension)"
    titles |= {method: f"{method.capitalize()} (untuned)" for method in UNTUNED if method in titles}
    rivals = several(
        name,
        "Compare SLLC with",
        titles,
        [method for method in default if method in titles],
        "Each is tuned on validation rows, unless marked untuned, and tested on the same splits as SLLC.",
    )
    if "sllc-prototypes" in rivals:
        rivals += ("cosine-prototypes",)
    return tuple(method for method in ALL_METHODS if method in (REFERENCE.method, *rivals))


def splits(name: str, default: int, dataset: Dataset | None = None) -> int:
    given = dataset is not None and dataset.n_train is not None
    help = (
        "This data comes with its own test rows, so it is run once, on those."
        if given
        else "How many random splits into training and test rows to average over; the paper used 100."
    )
    return count(name, "Splits", _SPLITS, 1 if given else default, help, disabled=given)
