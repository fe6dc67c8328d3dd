"""`SLLCClassifierCV` for a run: settings in, tuned settings out."""

from dataclasses import dataclass, replace

from sllc_core.datasets.dataset import Dataset
from sllc_core.estimators.tuned import FIXED, SLLCClassifierCV
from sllc_core.evaluation.scores import measure_name
from sllc_core.progress import Progress, silent
from sllc_core.run.data import chosen_classes
from sllc_core.run.settings import FIELDS, Settings
from sllc_core.studies.tuning.rows import training_rows


@dataclass(frozen=True)
class Tuning:
    settings: Settings
    accuracy: float
    """Cross-validated on the training rows; balanced when the settings are."""

    def describe(self) -> str:
        chosen = self.settings
        kernel = "" if chosen.sigma is None else f"σ = {chosen.sigma:g}, {chosen.n_components} components, "
        return (
            f"Chose β = {chosen.beta:g} at γ = {chosen.gamma:g}, {kernel}"
            f"{chosen.scaling} scaling and {chosen.normalization} normalisation. Cross-validated "
            f"{measure_name(chosen.balanced)} on the training rows: {self.accuracy:.1%}."
        )


def tune(dataset: Dataset, settings: Settings, progress: Progress = silent) -> Tuning:
    """Search on the run's training rows. Settings that the search does not choose stay as they are."""
    search = SLLCClassifierCV(settings.seed, **{name: getattr(settings, name) for name in FIXED})
    search.fit(*training_rows(chosen_classes(dataset, settings), settings), progress=progress)
    chosen = replace(
        settings, **{name: value for name, value in search.best_params_.items() if name in FIELDS}
    )
    return Tuning(chosen, search.best_score_)


def tune_settings(dataset: Dataset, settings: Settings, progress: Progress = silent) -> Settings:
    """The settings with which `fit_run` gives exactly the tuned model."""
    return tune(dataset, settings, progress).settings
