"""What the recipe chose for a run: β, σ, the components, and how much each source column counts."""

from typing import Any

import numpy as np

from sllc_core.arrays import dense
from sllc_core.estimators.scaling import RobustScaling
from sllc_core.messages import counted, named
from sllc_core.run.fit import Run
from sllc_core.run.settings import RECIPE_NAMES

WEIGHTED_DOWN = 0.5
"""A column is called weighted down below this share of the heaviest one's weight."""
SHARED_GAIN = "The recipe helps cosine too, and the paper's bound does not cover it."


def column_weights(run: Run) -> dict[str, float]:
    """Give each source column's weight as a share of the heaviest, in order. Empty if none were learned.

    A column of categories has a weight for each, which count here by how much they vary.
    """
    data = run.data
    if not isinstance(data.steps.scaling, RobustScaling) or not data.steps.kernel_map:
        return {}

    def compute() -> dict[str, float]:
        weights, sources = data.steps.scaling.column_weights, data.preparation.sources
        rows = data.prepared(data.split.train[:: len(data.split.train) // 1000 + 1])
        variances = dense(data.steps.scaling(rows)).var(axis=0) / weights**2 + 1e-12
        pooled = np.sqrt(np.bincount(sources, variances * weights**2) / np.bincount(sources, variances))
        names, order = data.preparation.input_names, np.argsort(-pooled, kind="stable")
        return {names[at]: round(float(pooled[at] / pooled.max()), 3) for at in order}

    return run.stages.get("column weights", compute)


def chosen_values(run: Run) -> dict[str, Any]:
    """The values in force, whether they were given or automatic."""
    steps = run.data.steps
    values = {"beta": run.resolved.beta, "sigma": steps.sigma, "n_components": steps.n_components}
    return values | {"column_weights": column_weights(run)}


def recipe_sentence(run: Run) -> str:
    """Which recipe the figures come from, and what it filled in."""
    settings, steps = run.settings, run.data.steps
    parts = [f"β = {run.resolved.beta:g}"] * (settings.beta is None)
    if steps.kernel_map and not steps.kernel_map.learned:
        parts += [f"σ = {steps.sigma:.3g}"] * (settings.sigma is None)
        parts += [counted(steps.n_components or 0, "component")] * (settings.n_components is None)
    sentence = f"These figures use {RECIPE_NAMES[settings.recipe]}"
    sentence += f", which chose {', '.join(parts)}." if parts else "."
    if light := [name for name, weight in column_weights(run).items() if weight < WEIGHTED_DOWN]:
        sentence += f" It weighted down {named(light[::-1])}."
    return f"{sentence} {SHARED_GAIN}" if settings.recipe == "auto" else sentence
