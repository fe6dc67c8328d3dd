"""Under the stage: is it good, and why? A new fit gets only its verdict. The browser asks for the rest."""

from sllc_core.figures.figure import Spec
from sllc_core.figures.stage.judgement import importance_panel, judgement_panel, threshold_panel
from sllc_core.model.model import as_model
from sllc_core.run.fit import Run
from sllc_ui.components import connection, panels
from sllc_ui.session import state


@connection.fragment(page_shows=lambda: state.settings().threshold)
def show(run: Run) -> None:
    shown, asked = judgement_panel(run), panels.request("Judgement")
    fit = shown["fit"]
    if asked.get("fit", [])[:-1] == fit[:-1]:  # the same scores, at any threshold
        if asked.get("row"):
            shown["why"] = _why(run, asked)
        if asked.get("importance") and asked["fit"] == fit:
            shown["importance"] = run.stages.get(("importance", *fit), lambda: importance_panel(run))
        if asked.get("threshold"):
            shown["threshold"] = run.stages.get(("threshold", *fit), lambda: _threshold(run))
    panels.show("Judgement", shown, run)


def _why(run: Run, asked: Spec) -> Spec:
    """The stage names a row by its side of the split, since a test file's rows have numbers of their own."""
    _, number, is_test = asked["row"].split()
    side = run.data.split.test if int(is_test) else run.data.split.train
    row = run.dataset.take(side[run.dataset.source_rows[side] == int(number)])
    return panels.why(as_model(run), run, asked["row"], row, asked)


def _threshold(run: Run) -> Spec:
    from sllc_core.model.prediction import predict_test_rows  # with the readers, which are slow to import

    predictions = predict_test_rows(run)
    panel = threshold_panel(predictions, are_test_rows=True, held=run.held_out)
    return panel | {"model": panels.model_id(predictions.model)}
