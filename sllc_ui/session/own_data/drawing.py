"""The points that the visitor has drawn. The link carries them while they are few enough."""

from collections import deque
from dataclasses import dataclass, field

from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.sketch import Sketch, first_sketch
from sllc_core.messages import counted
from sllc_core.run.settings import DRAWN
from sllc_ui.session import state
from sllc_ui.session.own_data import NeedsData
from sllc_ui.session.slots import Slot

MOST_LINKED = 200
"""This many points keep a link within about 2,000 characters."""
_NOT_LINKED = "too-many"


@dataclass
class _Drawing:
    sketch: Sketch
    lost: bool = False
    """The visitor came by a link that does not have its points, and has drawn nothing since."""
    history: deque[Sketch] = field(default_factory=lambda: deque(maxlen=200))
    made: dict[tuple[float, int], Dataset] = field(default_factory=dict)
    """The sketch's dataset for the last test share and seed."""

    def show(self, sketch: Sketch) -> None:
        self.sketch, self.lost, self.made = sketch, False, {}
        state.set_view("points", self.code, dataset=DRAWN)

    @property
    def code(self) -> str:
        return _NOT_LINKED if self.lost or len(self.sketch.points) > MOST_LINKED else self.sketch.code


def _first_drawing() -> _Drawing:
    return _Drawing(Sketch(), lost=True) if state.view("points") else _Drawing(first_sketch())


_DRAWING = Slot("drawing", _first_drawing)


def _drawing() -> _Drawing:
    """Give the drawing, in step with the link, which the browser's Back button may have changed."""
    code, drawing = state.view("points"), _DRAWING.get()
    if code != drawing.code:
        if linked := Sketch.from_code(code):
            if not drawing.lost:
                drawing.history.append(drawing.sketch)
            drawing.show(linked)
        state.set_view("points", drawing.code, dataset=DRAWN)
        state.write_url()
    return drawing


def sketch() -> Sketch:
    return _drawing().sketch


def change(new: Sketch) -> None:
    drawing = _drawing()
    if new != drawing.sketch:
        drawing.history.append(drawing.sketch)
        drawing.show(new)


def can_undo() -> bool:
    return bool(_drawing().history)


def undo() -> None:
    if (drawing := _drawing()).history:
        drawing.show(drawing.history.pop())


def dataset() -> Dataset:
    drawing, settings = _drawing(), state.settings()
    if drawing.lost:
        raise NeedsData("The drawing is not in this link. Draw on the Data page, or upload its points.")
    if shortfall := drawing.sketch.shortfall:
        wanted = " and ".join(counted(count, f"more {name} point") for name, count in shortfall.items())
        raise NeedsData(
            f"Add {wanted} to the drawing: each class needs one to learn from and one to test on."
        )
    key = (settings.test_share, settings.seed)
    if key not in drawing.made:
        drawing.made = {key: drawing.sketch.dataset(*key)}
    return drawing.made[key]


def link_status() -> str:
    if len(sketch().points) > MOST_LINKED:
        return (
            f"The drawing is not in the link, which holds up to {MOST_LINKED} points. Download it to keep it."
        )
    return "" if _drawing().lost else "The link carries the drawing."
