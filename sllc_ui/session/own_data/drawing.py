"""The points that a drawing starts from: a link's `points`, or else the first sketch."""

from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.sketch import FEWEST_OF_A_CLASS, Sketch, first_sketch
from sllc_core.run.settings import DRAWN, Settings
from sllc_ui.session import state
from sllc_ui.session.own_data import NeedsData
from sllc_ui.session.slots import Slot

_MADE = Slot[dict[tuple[str, float, int], Dataset]]("drawing", dict)
"""The dataset for the last points, test share and seed."""
_EDITS = Slot("drawing_edits", str)
"""Those of the drawing, while another dataset is in use."""


def dataset() -> Dataset:
    code, settings = state.view("points"), state.settings()
    state.set_view("points", code or None, dataset=DRAWN)
    sketch = Sketch.from_code(code) if code else first_sketch()
    if not sketch or min(sketch.counts) < FEWEST_OF_A_CLASS:
        cause = "has too few points to learn from" if sketch else "is not in this link"
        raise NeedsData(f"The drawing {cause}. Start a new drawing, or upload its points.")
    key = code, settings.test_share, settings.seed
    if key not in _MADE.get():
        _MADE.set({key: sketch.dataset(*key[1:])})
    return _MADE.get()[key]


def switch(before: Settings) -> None:
    """Put the drawing's edits by on leaving it for another dataset, and take them up on coming back."""
    if before.dataset == DRAWN:
        _EDITS.set(before.edits)
    elif state.settings().dataset == DRAWN:
        state.update(edits=_EDITS.get())


def start_afresh() -> None:
    state.set_view("points", None)
    state.update(edits="")
