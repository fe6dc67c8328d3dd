"""One self-contained HTML page about a run. It loads nothing."""

from sllc_core import __version__
from sllc_core.export.templates import TEMPLATES
from sllc_core.figures.stage import SCRIPTS
from sllc_core.figures.stage.judgement import importance_panel, judgement_panel, threshold_panel
from sllc_core.figures.stage.standalone import import_map, stage_html
from sllc_core.figures.stage.subset import subset_of
from sllc_core.figures.stage.view import DEFAULT_VIEW, View
from sllc_core.messages import counted
from sllc_core.model.model import as_model, model_cost
from sllc_core.model.prediction import predict_test_rows
from sllc_core.run.baselines import fit_baselines
from sllc_core.run.chosen import recipe_sentence
from sllc_core.run.explanation import fit_warnings, run_notices
from sllc_core.run.fit import Run
from sllc_core.run.setting import spelt
from sllc_core.run.settings import UPLOAD
from sllc_core.run.slider_path import has_path


def report_html(run: Run, view: View = DEFAULT_VIEW, *, with_rows: bool = False) -> str:
    """Write the page. For the user's own file, the stage and the notices show cells, so need `with_rows`."""
    unused: tuple[str, ...] = () if run.settings.generated else ("n_samples", "noise")
    unused += () if run.settings.n_prototypes else ("n_prototypes",)
    unused += () if run.settings.tuned else ("tuned",)
    run.fit_cosine()
    fit_baselines(run)
    subset = subset_of(run, view) if with_rows or run.settings.dataset != UPLOAD else None
    unused += () if run.settings.edits and subset else ("edits",)  # a nudged point keeps a cell's value
    judged = judgement_panel(run) | {"importance": importance_panel(run)}
    if "threshold" in judged["titles"]:
        judged["threshold"] = threshold_panel(predict_test_rows(run), are_test_rows=True, held=run.held_out)
    return TEMPLATES.get_template("report.html").render(
        run=run,
        version=__version__,
        features=counted(len(run.dataset.feature_names), "feature"),
        held_rows=len(subset.rows) if subset else 0,
        has_path=has_path(run),
        stage=stage_html(subset, view) if subset else import_map(),
        judgement=judged,
        judgement_style=(SCRIPTS / "judgement.css").read_text(encoding="utf-8"),
        cost=model_cost(as_model(run, probabilities=False)).sentence(),
        recipe=recipe_sentence(run),
        notices=run_notices(run) if subset else fit_warnings(run),
        settings={name: spelt(value) for name, value in run.record().items() if name not in unused},
    )
