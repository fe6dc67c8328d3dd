"""Under the stage: is it good, and why? A new fit gets only its verdict. The browser asks for the rest."""

from sllc_core.figures.figure import Spec
from sllc_core.figures.stage.judgement import importance_panel, judgement_panel, threshold_panel
from sllc_core.model.model import as_model
from sllc_core.run.fit import Run
from sllc_ui.components import connection, panels


@connection.fragment()
def show(run: Run) -> None:
    shown, asked = judgement_panel(run), panels.request("Judgement")
    if asked.get("fit") == shown["fit"]:
        if asked.get("row"):
            shown["why"] = _why(run, asked)
        if asked.get("importance"):
            shown["importance"] = run.stages.get(("importance", *shown["fit"]), lambda: importance_panel(run))
        if asked.get("threshold"):
            shown["threshold"] = _threshold(run, shown["fit"])
    panels.show("Judgement", shown)


def _why(run: Run, asked: Spec) -> Spec:
    """The stage names a row by its side of the split, since a test file's rows have numbers of their own."""
    _, number, is_test = asked["row"].split()
    side = run.data.split.test if int(is_test) else run.data.split.train
    row = run.dataset.take(side[run.dataset.source_rows[side] == int(number)])
    return panels.why(as_model(run), run, asked["row"], row, asked)


def _threshold(run: Run, fit: list[str | float]) -> Spec:
    from sllc_core.model.prediction import predict_test_rows  # with the readers, which are slow to import

    model = as_model(run)
    chosen = panels.threshold(model)
    panel = run.stages.get(
        ("threshold", *fit), lambda: threshold_panel(predict_test_rows(run), are_test_rows=True)
    )
    if chosen not in panel["stops"]:  # it was chosen on Predict, among other rows
        panel = threshold_panel(predict_test_rows(run).at_threshold(chosen), are_test_rows=True)
    sentence = f"{panel['words']['sentence']} Predict and its download will use it; the stage stays at 0."
    words = panel["words"] | {"sentence": sentence}
    return panel | {"model": panels.model_id(model), "threshold": chosen, "words": words}
