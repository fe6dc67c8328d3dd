import pytest

from sllc_core.datasets.catalogue import load_builtin
from sllc_core.studies.comparison.protocol import Protocol
from sllc_core.studies.comparison.sweep import compare


@pytest.fixture(scope="session")
def brief():
    """The protocol with next to nothing to tune."""
    return Protocol(
        normalizations=("unit",), l1_penalties=(0.1,), sllc_costs=(10.0,), linear_svm_costs=(1.0,)
    )


@pytest.fixture(scope="session")
def breast(brief):
    *_, last = compare(load_builtin("breast"), brief, methods=("cosine", "sllc", "linear-svm"), runs=2)
    return last
