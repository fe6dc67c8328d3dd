"""Colours, marker shapes and the layout that every figure starts from.

The colours are Okabe and Ito's and Paul Tol's, which are safe for colour-blind readers, and shapes back them.
"""

from sllc_core.figures.figure import Spec, literal

INK = "#1f2430"
"""Lines and marks that must stand out. The app swaps it, and `PAPER`, for the theme's own."""
PAPER = "#fefefd"
MUTED = "#8a8f99"
POSITIVE, NEGATIVE = "#1b9e62", "#9a4fb5"

CLASS_COLOURS = (
    "#2f8fd6", "#e69f00", "#009e73", "#cc79a7", "#d55e00",
    "#56c4e9", "#999933", "#aa4499", "#8877dd", "#8a8f99",
)  # fmt: skip
_SHAPES = (
    "circle", "triangle-up", "square", "diamond", "triangle-down", "cross", "triangle-left", "triangle-right",
    "hourglass",
)  # fmt: skip

METHOD_COLOURS = {"SLLC": "#009e73", "Cosine": "#8877dd", "LMNN": "#d55e00", "ITML": "#2f8fd6"}
METHOD_SYMBOLS = {"SLLC": "circle", "Cosine": "square", "LMNN": "triangle-up", "ITML": "diamond"}
METHOD_COLOURS |= {"Logistic regression (untuned)": "#cc79a7", "Gradient boosting (untuned)": "#e69f00"}
METHOD_SYMBOLS |= {"Logistic regression (untuned)": "cross", "Gradient boosting (untuned)": "triangle-down"}


def class_colour(position: int) -> str:
    return CLASS_COLOURS[position % len(CLASS_COLOURS)]


def class_symbol(position: int) -> str:
    """A class's shape. Nine shapes against ten colours give ninety classes a pair of their own."""
    return _SHAPES[position % len(_SHAPES)]


def faded(colour: str, opacity: float) -> str:
    red, green, blue = (int(colour[start : start + 2], 16) for start in (1, 3, 5))
    return f"rgba({red},{green},{blue},{opacity})"


def axis(title: str = "", **options: object) -> Spec:
    """An axis, whose `title` is plain text."""
    return {"title": {"text": literal(title, 48), "standoff": 4}, "zeroline": False, **options}


def layout(xaxis: Spec, yaxis: Spec, margin: Spec | None = None, **options: object) -> Spec:
    """A layout with fixed margins, because Plotly's automatic ones draw every chart twice."""
    return {
        "xaxis": xaxis,
        "yaxis": yaxis,
        "margin": {"l": 50, "r": 8, "t": 6, "b": 40} | (margin or {}),
        "hovermode": "closest",
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        **options,
    }
