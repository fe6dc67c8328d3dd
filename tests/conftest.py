import sys
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from sllc_core.run.data import builtin_dataset
from sllc_core.run.fit import fit_run
from sllc_core.run.stage_cache import StageCache
from sllc_core.studies.theory.problem import Problem
from tests.model.samples import as_source, hostile_source, mixed_frame, run_on

SHARED = Path(__file__).resolve().parents[2] / "shared"
MAIN = sys.modules["__main__"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=30)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def one_blas_thread():
    with threadpool_limits(1):
        yield


@pytest.fixture(autouse=True)
def own_main_module():
    """AppTest leaves the page as `__main__`, which any process spawned by a later test would run."""
    sys.modules["__main__"] = MAIN


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's data, which is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("../shared, which holds the public data files, is absent")
    return SHARED


@pytest.fixture
def downloaded_sets(shared, monkeypatch):
    """Makes Splice, Svmguide1 and Cod-RNA available without a network."""
    monkeypatch.setenv("SLLC_DATA_DIR", str(shared / "datasets"))


@pytest.fixture(scope="session")
def trees():
    return run_on(as_source(mixed_frame()))


@pytest.fixture(scope="session")
def hostile():
    return run_on(hostile_source(), kernel="none")


@pytest.fixture(scope="session")
def fitted():
    """Gives the problem for some settings on a built-in set."""
    stages = StageCache()

    @cache
    def fit(settings):
        return Problem(fit_run(builtin_dataset(settings), settings, stages))

    return fit
