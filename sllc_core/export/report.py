"""One self-contained HTML page about a run. The template escapes all text, and loads nothing."""

from pathlib import Path

import jinja2
from plotly.offline import get_plotlyjs

from sllc_core import __version__
from sllc_core.data.wording import counted
from sllc_core.experiments.explanation import regime_sentence, run_notices
from sllc_core.experiments.link import to_query
from sllc_core.experiments.run import Run
from sllc_core.export.capture import as_model
from sllc_core.export.cost import prediction_cost
from sllc_core.export.tables import landmark_table
from sllc_core.figures import style
from sllc_core.figures.accuracy import accuracy_chart, confusion_matrix
from sllc_core.figures.maps import similarity_map
from sllc_core.figures.matrix import matrix_heatmap
from sllc_core.figures.surface import decision_surface

_MOST_LANDMARKS = 100
_MOST_COLUMNS = 40
_MOST_MATRICES = 10


def report_html(run: Run, problem: int = 0, anchors: tuple[int, int] | None = None) -> str:
    """`problem` and `anchors` choose the view of the maps, as on screen."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "report_page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    problems = range(len(run.similarities))
    unused = ("v",) if run.settings.explicit().n_samples else ("v", "n_samples", "noise")
    landmarks = landmark_table(run)
    shown = landmarks.groupby("method").head(_MOST_LANDMARKS).iloc[:, :_MOST_COLUMNS]
    return environment.get_template("report.html").render(
        run=run,
        version=__version__,
        features=counted(len(run.dataset.feature_names), "feature"),
        regime=regime_sentence(run, problem),
        regime_class=run.dataset.classes[problem] if len(problems) > 1 else None,
        cost=prediction_cost(as_model(run)).sentence(),
        notices=run_notices(run),
        surfaces=[decision_surface(run, each, problem) for each in run.outcomes],
        maps=[similarity_map(run, each, problem, anchors) for each in run.outcomes],
        matrices=[
            matrix_heatmap(run, each) for each in (problems if len(problems) <= _MOST_MATRICES else [problem])
        ],
        scores=[accuracy_chart(run), *(confusion_matrix(run, each) for each in run.outcomes)],
        landmark_columns=list(shown.columns),
        landmarks=[list(map(_written, row)) for row in shown.to_numpy(object, na_value=None).tolist()],
        landmarks_are_cut=shown.shape != landmarks.shape,
        settings={name: value for name, value in to_query(run.settings).items() if name not in unused},
        ink=style.INK,
        paper=style.PAPER,
        plotly=get_plotlyjs().replace("</script", r"<\/script"),
    )


def _written(cell: object) -> str:
    if cell is None:
        return "missing"
    text = f"{cell:.6g}" if isinstance(cell, float) else str(cell)
    return text if len(text) <= 80 else f"{text[:79]}…"
