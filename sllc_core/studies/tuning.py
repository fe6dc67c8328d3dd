"""Choosing settings from training rows alone: `SLLCClassifierCV` for a run."""

from dataclasses import dataclass, replace
from typing import Any

from sllc_core.arrays import Indices, Rows
from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.preparation import Preparation
from sllc_core.datasets.split import split_rows
from sllc_core.estimators.tuned import FIXED, SLLCClassifierCV
from sllc_core.evaluation.scores import measure_name
from sllc_core.messages import counted
from sllc_core.progress import Progress, silent
from sllc_core.run.data import chosen_rows
from sllc_core.run.settings import SEARCHED, SETTINGS, Settings, as_shown


@dataclass(frozen=True)
class Tuning:
    settings: Settings
    """The settings with which `fit_run` gives exactly the tuned model."""
    accuracy: float
    """Cross-validated on the training rows; balanced when the settings are."""
    chose_prototypes: bool = False

    @property
    def chosen(self) -> dict[str, Any]:
        """The fields that the search decided."""
        names = (name for name in SEARCHED if self.chose_prototypes or name != "n_prototypes")
        return {name: getattr(self.settings, name) for name in (*names, "tuned")}

    def describe(self) -> str:
        chosen = self.settings
        score = f"Cross-validated {measure_name(chosen.balanced)} on the training rows: {self.accuracy:.1%}."
        if not chosen.tuned:
            return f"Nothing that was tried clearly beat the automatic settings, so they stay. {score}"
        kernel = "" if chosen.sigma is None else f"σ = {chosen.sigma:g}, {chosen.n_components} components, "
        if chosen.n_prototypes:
            kernel = f"{counted(chosen.n_prototypes, 'prototype')}, "
        scaling, ball = (
            f"{SETTINGS[name].label} {as_shown(name, getattr(chosen, name))}"
            for name in ("scaling", "normalization")
        )
        return f"Chose β = {chosen.beta:g} at γ = {chosen.gamma:g}, {kernel}{scaling} and {ball}. {score}"


def training_rows(dataset: Dataset, settings: Settings) -> tuple[Rows, Indices]:
    """The features and labels of a run's training rows, prepared as `fit_run` prepares them."""
    train = split_rows(dataset, settings.test_share, settings.seed, settings.recipe).train
    features = dataset.take(train)
    prepared = Preparation.fit(features, dataset.layout, settings.recipe).transform(features)
    return prepared, dataset.labels[train]


def tune(
    dataset: Dataset, settings: Settings, progress: Progress = silent, *, fewest_prototypes: bool = False
) -> Tuning:
    """Search on the run's training rows. Settings that the search does not choose stay as they are.

    The number of prototypes is one of those, unless `fewest_prototypes` asks for it to be chosen.
    """
    fixed = {name: getattr(settings, name) for name in FIXED}
    count = "auto" if fewest_prototypes else settings.n_prototypes
    search = SLLCClassifierCV(settings.seed, **fixed, n_prototypes=count)
    search.fit(*training_rows(chosen_rows(dataset, settings), settings), progress=progress)
    names = [name for name in SEARCHED if fewest_prototypes or name != "n_prototypes"]
    chosen = replace(settings, tuned=tuple(names), **{name: search.best_params_[name] for name in names})
    if search.kept_default_:
        chosen = chosen.untuned()
    return Tuning(chosen, search.best_score_, fewest_prototypes)
