"""A dataset in the playground: its steps of σ, the components and λ, and the stage's answers at each."""

import json
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Self

from sllc_core.datasets.dataset import Dataset
from sllc_core.datasets.entries import CATALOGUE
from sllc_core.errors import DataError
from sllc_core.figures.figure import Spec
from sllc_core.figures.stage.fits import fit_json, path_json
from sllc_core.figures.stage.scene import scene_json
from sllc_core.figures.stage.subset import is_plane, subset_of
from sllc_core.figures.stage.view import DEFAULT_VIEW
from sllc_core.messages import quoted
from sllc_core.run.fit import fit_run, fit_sllc
from sllc_core.run.settings import Settings
from sllc_core.run.slider_path import has_path
from sllc_core.run.stage_cache import StageCache
from sllc_core.site.data_files import DataFile
from sllc_core.site.parts import Parts


@dataclass(frozen=True)
class Steps:
    """The stops of the three sliders. The recipe's own values are added to them."""

    sigma_factors: tuple[float, ...]
    """Multiples of the recipe's σ."""
    components: tuple[int, ...]
    penalties: tuple[float, ...]


_FOR_A_PLANE = Steps(
    (0.15, 0.25, 0.4, 0.65, 1.6, 2.5, 4, 6.5), (2, 4, 8, 16, 32, 64), (0.01, 1.0, 10.0, 100.0)
)
_FOR_A_TABLE = replace(_FOR_A_PLANE, sigma_factors=(0.25, 0.5, 2, 4))
_FOR_LARGE_DATA = Steps((0.5, 2), (8, 32), (1.0, 10.0))
_LARGE = 2000
"""Training rows, counted once for each A."""


@dataclass(frozen=True, eq=False)
class Playground:
    dataset: Dataset
    settings: Settings
    """Those of the first picture, which leave to the recipe what they can."""
    start: dict[str, Any]
    """The β, σ and components that it chose. Every step is fitted at this β."""
    stops: dict[str, list[Any]]
    """With no kernel, σ and the components have None as their only stop."""

    @classmethod
    def plan(cls, dataset: Dataset, settings: Settings) -> Self:
        """Fit the first picture, and lay the steps around it."""
        run = fit_sllc(dataset, settings)
        if not has_path(run):
            raise DataError(
                f"{quoted(dataset.name)} is too large for sliders that move without the app. "
                "Use a sample of its rows, or fewer classes."
            )
        sigma, count, rows = run.data.steps.sigma, run.data.steps.n_components, len(run.data.train_labels)
        is_large = rows * len(run.similarities) > _LARGE
        steps = _FOR_LARGE_DATA if is_large else _FOR_A_PLANE if is_plane(run) else _FOR_A_TABLE
        stops: dict[str, list[Any]] = {"sigma": [None], "n_components": [None]}
        if sigma and count:
            stops["sigma"] = sorted({sigma, *(float(f"{sigma * each:.2g}") for each in steps.sigma_factors)})
            stops["n_components"] = sorted({count, *(each for each in steps.components if each < rows)})
        stops["l1_penalty"] = sorted({settings.l1_penalty, *steps.penalties})
        start = {"beta": run.resolved.beta, "sigma": sigma, "n_components": count}
        return cls(dataset, run.settings, start, stops)

    @property
    def title(self) -> str:
        known = CATALOGUE.get(self.settings.dataset)
        return known.title if known else self.dataset.name

    def settings_at(self, sigma: float | None, n_components: int | None, l1_penalty: float) -> Settings:
        given: dict[str, Any] = self.start | {"sigma": sigma, "n_components": n_components}
        return replace(self.settings, l1_penalty=l1_penalty, **({} if given == self.start else given))

    def saved(self, sigma: float | None) -> DataFile:
        """Fit and pack every step at one σ. Each is under its places among the components and the λs."""
        cache, parts, steps = StageCache(), Parts(), {}
        counts, penalties = (list(enumerate(self.stops[name])) for name in ("n_components", "l1_penalty"))
        for (row, count), (column, penalty) in product(reversed(counts), penalties):
            run = fit_run(self.dataset, self.settings_at(sigma, count, penalty), cache)
            subset = subset_of(run, DEFAULT_VIEW)
            answers = {"scene": scene_json(subset), "fit": fit_json(subset), "path": path_json(subset)}
            steps[f"{row},{column}"] = parts.add({name: json.loads(text) for name, text in answers.items()})
        return DataFile.of({"steps": steps, "parts": parts.values})

    def entry(self, files: list[DataFile]) -> Spec:
        """Describe it for the page, as a `SavedSet` of `types.d.ts`. `files` has one for each σ."""
        known, settings = CATALOGUE.get(self.settings.dataset), self.settings
        fixed = {name: getattr(settings, name) for name in ("gamma", "reasonable_fraction", "l1_penalty")}
        return {
            "name": settings.dataset,
            "title": self.title,
            "about": known.description if known else "",
            "start": self.start | fixed,
            "stops": self.stops,
            "files": [file.name for file in files],
        }
