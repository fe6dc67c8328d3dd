"""Untuned logistic regression and gradient boosting on a run's own split, for its verdict."""

from dataclasses import dataclass

from sllc_core.arrays import Indices
from sllc_core.evaluation.methods import UNTUNED
from sllc_core.progress import Progress, silent
from sllc_core.run.fit import Run, Stages
from sllc_core.run.setting import Stage

KEY = "baselines"


@dataclass(frozen=True, eq=False)
class Baseline:
    method: str
    """A key of `UNTUNED`."""
    predictions: Indices
    """For the run's test rows."""
    notes: tuple[str, ...]


def baseline_stages(run: Run) -> Stages:
    """Give the part of the run's cache that depends on the split and the class weights alone."""
    settings = run.settings
    return Stages(run.stages.cache, (run.dataset.fingerprint, settings.key(Stage.SPLIT), settings.balanced))


def fit_baselines(run: Run, progress: Progress = silent) -> tuple[Baseline, ...]:
    """Fit both baselines, unless they are cached. From then on, `verdict(run)` speaks of them."""

    def fit() -> tuple[Baseline, ...]:
        from sllc_core.baselines.untuned import fit_untuned  # slow to import

        data, settings, found = run.data, run.settings, []
        train, test = data.prepared(data.split.train), data.prepared(data.split.test)
        for method, name in UNTUNED.items():
            progress(0.8, f"Fitting {name}")
            model = fit_untuned(method, train, data.train_labels, settings.class_weight, settings.seed)
            found.append(Baseline(method, model.predict(test), model.notes))
        return tuple(found)

    return baseline_stages(run).get(KEY, fit)


def ready_baselines(run: Run) -> tuple[Baseline, ...]:
    """Give both baselines if they are fitted, and otherwise none."""
    return fit_baselines(run) if KEY in baseline_stages(run) else ()
