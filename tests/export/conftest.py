import pytest

from tests.export.samples import as_source, hostile_source, mixed_frame, run_on


@pytest.fixture(scope="session")
def trees():
    return run_on(as_source(mixed_frame()))


@pytest.fixture(scope="session")
def hostile():
    return run_on(hostile_source(), kernel="none")
