"""The stage's sliders and sentences. The browser fills in the names in braces, and words nothing itself."""

from dataclasses import asdict
from functools import cache

from sllc_core.datasets.catalogue import CATALOGUE
from sllc_core.datasets.rules import is_imbalanced
from sllc_core.estimators.sllc import SLLC
from sllc_core.figures.figure import Spec
from sllc_core.figures.stage.subset import Subset, is_plane
from sllc_core.messages import counted
from sllc_core.run.faults import guessing_rate
from sllc_core.run.settings import LIVE_SLIDERS, PATH_SLIDERS, SETTINGS, span_of

BETA_ENDS = {"l21": "keeps nothing", "identity": "stays at A = I"}
"""What a large β does, where that is not what the slider says."""

_FIXED = {
    "door": "SLLC learns what makes two examples alike, then compares new ones with just a few: the "
    "landmarks ★.",
    "course": "Take the course →",
    "result": "{standing} cosine, with {ours} {instead}",
    "same": "As accurate as",
    "close": "About as accurate as",
    "ahead": "More accurate than",
    "behind": "Less accurate than",
    "instead": "instead of {count}",
    "too": "like cosine",
    "alone": "{accuracy} right, with {ours}",
    "guessing": "With these settings, SLLC does little better than guessing, or worse",
    "noLandmarks": "No landmark is left, so every row gets the same answer",
    "mapOf": "{name}'s map, ★ {count}",
    "replay": "▶ from cosine",
    "aboutReplay": "Move each row from its place in cosine's map to its place in SLLC's.",
    "fewerComponents": "{count} exist",
    "fromSample": "≈ a quick fit; let go for the exact one",
    "editKeys": "Shift and the arrows move the selected point, A adds one beside it, F flips it, Delete "
    "erases it, and Z undoes.",
    "tooManyEdits": "A link holds at most {count} edited points. Undo or erase some.",
    "lastOfClass": "Each class needs a row to learn from, and one row must stay held out.",
    "SLLC": "learned similarity",
    "Cosine": "fixed similarity",
    "noCosine": "Cosine is not fitted yet.",
    "stripes": "Stripes, because A has rank one",
    "noModel": "Lower β, or λ.",
    "matrixOf": "For “{name}” against the rest",
    "multiplications": "A prediction takes {count} multiplications.",
    "aboutCost": "Both methods share the embedding, and sum their landmarks beforehand, so they cost alike.",
    "prototypes": "The prototypes",
    "aboutPrototypes": "Our extension: made-up rows, one for each axis of A. A new row meets only these.",
    "interval": "95% CI {low}–{high}",
    "apart": "A sets “{name}” apart",
    "keys": "Arrow keys select rows, + and − zoom, Enter sets an anchor, and Escape clears.",
    "onOneLine": "One number a row is all that is left",
    "says": "says {name}",
    "lead": "own score − best other",
    "automatic": "auto",
    "isAutomatic": "The recipe chose this value. Press to keep it fixed.",
    "backToAutomatic": "Let the recipe choose again.",
    "threshold": "Threshold {threshold}: SLLC says “{name}” above this score. Cosine stays at 0.",
    "backToZero": "Back to 0",
    "badNumber": "Type a number from {low} to {high}, such as {example}.",
    "noRow": "Row {row} is not in this page. Click a point instead.",
    "approximate": "≈ marks figures that are interpolated between exact fits.",
    "pinned": "before: {accuracy}",
    "hint": "Click a point, a landmark or a count to see its row here.",
    "selected": "{place} of {count} selected",
    "outOf": ", a sample of {count}",
    "mostLike": "“{name}” is what is most like this row",
    "leastLike": "“{name}” is what is least like this row",
    "typical": "Its top score:",
    "noLandmark": "None is left.",
    "someLandmarks": "The heaviest are listed. The download has them all.",
    "cost": "C = ‖μ‖² / (2Nβγ²) = {cost}.",
}


@cache
def sliders() -> list[Spec]:
    return [
        {"name": name, "label": SETTINGS[name].label, "low": span_of(name).low, "high": span_of(name).high}
        | {"help": SETTINGS[name].help, "isWhole": span_of(name).whole, "hasAuto": span_of(name).automatic}
        | {"isOnPath": name in PATH_SLIDERS}
        | asdict(slider)
        for name, slider in LIVE_SLIDERS.items()
    ]


def row_words(scored: str) -> Spec:
    """The words of any picture of rows. `scored` is what the scored rows are called."""
    return {
        "testRow": f"{scored} row",
        "testError": f"{scored} error",
        "rankOne": "Each row is one number",
        "line": "The rows vary in one direction only",
        "point": "Every row has the same similarities",
        "separator": "This view explains {share} of answers",
    }


def words(subset: Subset, n_columns: int) -> Spec:
    run, plane = subset.run, is_plane(subset.run)
    dataset, size = run.dataset, run.data.train.shape[1]
    sampled = len(subset.sample) < len(dataset)
    hidden = len(dataset.feature_names) - n_columns
    built_in = CATALOGUE.get(dataset.name)
    fairly = f", but only {guessing_rate(run):.1%} balanced, which this fit aims at" * run.settings.balanced
    scored = run.data.scored_rows
    own = {
        "accuracy": f"of {scored} rows right",
        "confusion": f"{{wrong}} of {{count}} {scored} rows wrong",
        "name": built_in.title.split(" (")[0] if built_in else dataset.name,
        "steps": ["The data", "Learn a similarity", "Pick landmarks"],
        "titles": {
            "given": "The training rows",
            "decision": "The boundary" if plane else f"The {scored} rows, by score",
            "matrix": "The matrix A",
            "similarity": "Likeness to the circled point" if plane else "Row against row",
            "map": "The similarity map",
        },
        "drag": "Drag a point or a slider, and the boundary follows",
        "heaviest": f"Weights A: {{count}} of {size:,} axes",
        "size": size,
        "majority": f"Always guessing the commonest class gets {run.data.majority_rate:.1%} of the "
        f"{counted(len(run.data.test_labels), f'{scored} row')}{fairly}.",
        "byEye": f"Tuning by eye on the {scored} rows flatters the figures.",
        "sample": f"{len(subset.sample):,} of {len(dataset):,} rows are drawn" if sampled else "",
        "neighbours": f"Nearest training rows in the embedding{', of those drawn' if sampled else ''}. "
        "A of rank one would give every row the same ones.",
        "otherColumns": f"{counted(hidden, 'more column')} not shown" if hidden else "",
        "balanced": "balanced {share}" if run.settings.balanced or is_imbalanced(dataset) else "",
    }
    return _FIXED | row_words(scored) | own


def fine_print(learner: SLLC) -> str:
    role = (
        "β, γ and the reasonable points act only through C, the cost of the SVM that SLLC equals."
        if learner.regularizer == "frobenius"
        else f"With the {learner.regularizer} regulariser, C is not all that matters."
    )
    return (
        f"{role} In the last exact fit, A has rank {learner.matrix_.rank():,} and norm "
        f"{learner.matrix_.norm():.3g}, and is proved to be within {learner.duality_gap_:.1e} "
        "(relative) of the best possible."
    )
