import pytest

from sllc_core.datasets.catalogue import load_builtin
from sllc_core.studies.comparison.protocol import Protocol


@pytest.fixture(scope="session")
def quick():
    """The protocol with grids of two values, so that there is still something to choose."""
    return Protocol(
        l1_penalties=(1.0, 0.01),
        sllc_costs=(1.0, 100.0),
        itml_slack_costs=(0.01, 1.0),
        lmnn_steps=(2, 20),
        linear_svm_costs=(0.01, 1.0),
        rbf_svm_costs=(1.0, 30.0),
        rbf_svm_widths=(1.0, 0.5),
    )


@pytest.fixture(scope="session")
def moons():
    return load_builtin("moons", n_samples=100, noise=0.2)


@pytest.fixture(scope="session")
def untimed():
    def scores(comparison):
        return [
            (outcome.run, vars(score) | {"learn_seconds": 0, "fit_seconds": 0})
            for outcome in comparison.outcomes
            for score in outcome.scores
        ]

    return scores
