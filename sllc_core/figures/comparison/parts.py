"""What the comparison's figures share: a method's marker, whiskers, and the frame that awaits results."""

from collections.abc import Sequence

from sllc_core.evaluation.intervals import Estimate
from sllc_core.evaluation.methods import TITLES
from sllc_core.figures import style
from sllc_core.figures.figure import Spec


def colour(method: str) -> str:
    return style.METHOD_COLOURS.get(TITLES[method], style.MUTED)


def marker(method: str, size: int = 10, *, hollow: bool = False) -> Spec:
    symbol = style.METHOD_SYMBOLS.get(TITLES[method], "hexagon")
    return {"color": colour(method), "symbol": f"{symbol}-open" if hollow else symbol, "size": size}


def whiskers(method: str, estimates: Sequence[Estimate]) -> Spec:
    """In percent."""
    return {
        "array": [100 * (each.high - each.value) for each in estimates],
        "arrayminus": [100 * (each.value - each.low) for each in estimates],
        "color": colour(method),
        "thickness": 2,
        "width": 3,
    }


def awaiting(layout: Spec, text: str = "No results yet") -> Spec:
    """The layout with a message in the middle, and no scale on an axis that has nothing to measure."""
    place = {"xref": "paper", "yref": "paper", "x": 0.5, "y": 0.5, "showarrow": False}
    blank = {"showticklabels": False, "showgrid": False, "zeroline": False}
    axes = {name: layout[name] | blank for name in ("xaxis", "yaxis") if "tickvals" not in layout[name]}
    note = place | {"text": text, "bgcolor": style.PAPER, "borderpad": 6}
    return layout | axes | {"annotations": [note], "plot_bgcolor": style.faded(style.MUTED, 0.08)}
