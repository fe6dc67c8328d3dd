from functools import cache

import pytest

from sllc_core.data.catalogue import load_builtin
from sllc_core.experiments.run import fit_run
from sllc_core.experiments.stage_cache import StageCache
from sllc_core.experiments.theory.problem import Problem


@pytest.fixture(scope="session")
def fitted():
    """Gives the problem for some settings on a built-in set."""
    stages = StageCache()

    @cache
    def fit(settings):
        dataset = load_builtin(
            settings.dataset, n_samples=settings.n_samples, noise=settings.noise, seed=settings.seed
        )
        return Problem(fit_run(dataset, settings, stages))

    return fit
