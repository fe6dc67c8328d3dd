"""The live stage on a page. The page only gives its address: it asks the routes for all that it draws."""

from sllc_core.figures.stage.subset import model_key
from sllc_core.model.file import rows_warning
from sllc_core.run.baselines import ready_baselines
from sllc_core.run.fit import Run
from sllc_ui.components import downloads, scripts, shell
from sllc_ui.session import tuning


def show(run: Run) -> None:
    """Show the stage and its judgement."""
    ready = {"cosine": run.cosine_key in run.stages, "baselines": bool(ready_baselines(run))}
    data = {
        "address": scripts.run_address(run.settings),
        "model": model_key(run),
        "ready": [part for part, is_ready in ready.items() if is_ready],
        "tunings": tuning.APPLIED.get(),
        "files": downloads.run_files(run),
        "rowsWarning": rows_warning(run.fitted),
    }
    if scripts.mount("scripts/stage", "stage", data, on_course_change=lambda: None).course:
        shell.switch_to("Lessons", lesson="picture", route="1")
